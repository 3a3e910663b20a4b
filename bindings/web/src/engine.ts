/** The page's side of a worker. */

import wasm from "../generated/engine.bin";
import script from "../generated/worker.txt";
import type { Calls, Fault, Progress, Reply, Request } from "./protocol";

const TOO_LARGE =
  "this puzzle is too large for a browser; save it, and give the file to the polycover command";

const WORKER = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/** Fetches the engine, which is gzipped. Workers are then made with no network. */
export async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL(wasm, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const bytes = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/** Something that the visitor should be told. */
export class Failure extends Error implements Fault {
  constructor(
    message: string,
    readonly line: number | null = null,
  ) {
    super(message);
  }
}

/** How a call ends that `stop` has cut short. */
export class Stopped extends Error {}

interface Pending {
  request: Request;
  resolve: (answer: never) => void;
  reject: (error: Error) => void;
}

export class Engine {
  onProgress: (progress: Progress) => void = () => undefined;
  private worker: Worker | undefined;
  /** The worker has the first. */
  private queue: Pending[] = [];
  private timer: number | undefined;

  /** The worker starts with the first call. A call that takes more than `patience` milliseconds fails. */
  constructor(
    private readonly module: WebAssembly.Module,
    private readonly patience?: number,
  ) {}

  call<Name extends keyof Calls>(
    call: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<ReturnType<Calls[Name]>> {
    return new Promise((resolve, reject) => {
      if (this.queue.push({ request: { call, args }, resolve, reject }) === 1) this.send();
    });
  }

  /** Ends every call at once. A worker that is searching reads no messages, so it is replaced. */
  stop(): void {
    if (this.queue.length === 0) return;
    this.discard();
    for (const pending of this.queue.splice(0)) pending.reject(new Stopped());
  }

  private start(): Worker {
    const worker = new Worker(WORKER, { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => this.hear(data);
    worker.onerror = (): void => this.fail("the solver could not be started; reload the page");
    worker.postMessage({ module: this.module } satisfies Request);
    return (this.worker = worker);
  }

  private discard(): void {
    clearTimeout(this.timer);
    if (!this.worker) return;
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.worker = undefined;
  }

  private send(): void {
    clearTimeout(this.timer);
    if (!this.queue[0]) return;
    (this.worker ?? this.start()).postMessage(this.queue[0].request);
    if (this.patience) this.timer = setTimeout(() => this.fail(TOO_LARGE), this.patience);
  }

  private hear(reply: Reply): void {
    if ("progress" in reply) {
      this.onProgress(reply.progress);
    } else if ("crash" in reply) {
      // WebAssembly traps when it cannot get memory.
      console.error(reply.crash);
      this.fail(TOO_LARGE);
    } else {
      const answer = JSON.parse(reply.answer) as { value?: never; fault?: Fault };
      const pending = this.queue.shift();
      if (answer.fault) pending?.reject(new Failure(answer.fault.message, answer.fault.line));
      else pending?.resolve(answer.value as never);
      this.send();
    }
  }

  private fail(message: string): void {
    this.discard();
    this.queue.shift()?.reject(new Failure(message));
    this.send();
  }
}
