/** Runs the engine, one call at a time. */

import { Engine, initSync } from "../generated/engine.js";
import type { Reply, Request } from "./protocol";

let engine: Engine;

function reply(message: Reply): void {
  postMessage(message);
}

Object.assign(globalThis, {
  reportProgress: (share: number | undefined, solutions: string) => reply({ progress: { share, solutions } }),
});

onmessage = ({ data }: MessageEvent<Request>): void => {
  try {
    if ("module" in data) {
      initSync({ module: data.module });
      engine = new Engine();
    } else {
      reply({ answer: engine.call(data.call, JSON.stringify(data.args, wellFormed)) });
    }
  } catch (error) {
    reply({ crash: String(error) });
  }
};

/** Half of a surrogate pair is no text to Rust. */
function wellFormed(_: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
