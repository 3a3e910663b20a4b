/** Runs the engine, one call at a time. */

import * as engine from "../generated/engine.js";
import type { Calls, Reply, Request, Work } from "./protocol";

let open: { work: string; session: engine.Session } | undefined;

function reply(message: Reply): void {
  postMessage(message);
}

/** A puzzle's model, and its listing, are kept until another puzzle comes. */
function session(work: Work): engine.Session {
  if (open?.work !== JSON.stringify(work)) {
    open?.session.free();
    open = { work: JSON.stringify(work), session: new engine.Session(work.text, work.leave) };
  }
  return open.session;
}

const calls: { [Name in keyof Calls]: (...args: Parameters<Calls[Name]>) => string } = {
  examples: engine.examples,
  versioned: engine.versioned,
  view: engine.view,
  edit: (text, edit) => engine.edit(text, JSON.stringify(edit)),
  next: (work, seen) => session(work).next(seen),
  best: (work) => session(work).best(),
  count: (work, isDistinct) => session(work).count(isDistinct),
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
