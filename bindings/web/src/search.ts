/** A worker's searches, one at a time, with their progress and a button that stops them. */

import { make } from "./dom";
import { type Engine, Stopped } from "./engine";
import type { Progress } from "./protocol";
import { counted, duration } from "./words";

/** Progress is shown after so many milliseconds, and as often. Sooner, it would only flicker. */
const QUIET_TIME = 250;

/** A search that the visitor has stopped has no cause of failure. */
export type Outcome<Answer> = { answer: Answer } | { failure: string | undefined };

export class Search {
  /** What the search that is running does. */
  doing: string | undefined;
  private readonly bar = make("progress", { ariaLabel: "Progress" });
  private readonly words = make("span", {});
  /** The number of the latest search. */
  private turn = 0;
  private clock: number | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly row: HTMLElement,
  ) {
    const stop = make("button", { className: "stop", onclick: () => engine.stop() }, "Stop");
    row.append(stop, make("div", {}, this.bar, this.words));
  }

  /** It has no outcome if it is cancelled, or replaced by another. */
  async run<Answer>(doing: string, call: () => Promise<Answer>): Promise<Outcome<Answer> | undefined> {
    this.cancel();
    const [turn, start] = [this.turn, performance.now()];
    const seconds = (): number => (performance.now() - start) / 1000;
    let latest: [Progress, number] | undefined;
    this.doing = doing;
    this.engine.onProgress = (progress): void => void (latest = [progress, seconds()]);
    this.clock = setInterval(() => this.show(seconds(), latest), QUIET_TIME);
    const outcome = await call().then(
      (answer) => ({ answer }),
      (error: Error) => ({ failure: error instanceof Stopped ? undefined : error.message }),
    );
    if (turn !== this.turn) return undefined;
    this.cancel();
    return outcome;
  }

  cancel(): void {
    this.turn++;
    this.engine.stop();
    clearInterval(this.clock);
    this.doing = undefined;
    this.row.hidden = true;
  }

  /** The engine has no clock, so the time left is worked out here, from the time at which it gave its share. */
  private show(seconds: number, latest: [Progress, number] | undefined): void {
    const [{ share, solutions }, reported] = latest ?? [{ share: undefined, solutions: "0" }, 0];
    const parts = [`${this.doing ?? ""}: ${duration(seconds)}`];
    if (solutions !== "0" && solutions.length < 16)
      parts.push(`${counted(BigInt(solutions), "solution")} so far`);
    if (share) {
      const left = reported / share - seconds;
      this.bar.value = Math.min(seconds / (seconds + left), 0.99);
      if (left > 0) parts.push(`about ${duration(left)} left`);
    } else {
      this.bar.removeAttribute("value");
    }
    this.words.textContent = parts.join(", ");
    this.row.hidden = false;
  }
}
