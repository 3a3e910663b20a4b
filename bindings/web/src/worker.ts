/** Runs the engine, one call at a time. */

import * as engine from "../generated/engine.js";
import type { Calls, Reply, Request } from "./protocol";

let open: { text: string; session: engine.Session } | undefined;

function reply(message: Reply): void {
  postMessage(message);
}

/** A puzzle's model, and its listing, are kept until another puzzle comes. */
function session(text: string): engine.Session {
  if (open?.text !== text) {
    open?.session.free();
    open = { text, session: new engine.Session(text) };
  }
  return open.session;
}

const calls: { [Name in keyof Calls]: (...args: Parameters<Calls[Name]>) => string } = {
  examples: engine.examples,
  versioned: engine.versioned,
  migrated: engine.migrated,
  view: engine.view,
  edit: (text, { action, ...fields }) => engine.edit(text, JSON.stringify({ [action]: fields })),
  next: (text, seen) => session(text).next(seen),
  best: (text) => session(text).best(),
  count: (text, isDistinct) => session(text).count(isDistinct),
};

Object.assign(globalThis, { reportProgress: (progress: string) => reply({ progress }) });

onmessage = ({ data }: MessageEvent<Request>): void => {
  try {
    if ("module" in data) {
      engine.initSync({ module: data.module });
    } else {
      reply({ answer: (calls[data.call] as (...args: unknown[]) => string)(...data.args) });
    }
  } catch (error) {
    reply({ crash: String(error) });
  }
};
