/** Searching, and its answers. Any change to the puzzle stops the search and clears them. */

import { block, button, byId, counted, download, imageSource, make, notify, sentence } from "./dom";
import type { Editor } from "./editor";
import { type Engine, Stopped } from "./engine";
import type { Found, Solution } from "./protocol";

/** A search that ends sooner, in milliseconds, shows no progress, which would only flicker. */
const QUIET_TIME = 150;

export class Results {
  private solutions: Solution[] = [];
  private shown = 0;
  private isListed = false;
  /** A puzzle that has just been opened is solved unasked. */
  private isFresh = false;
  /** That of the latest search. The answers of earlier ones are dropped. */
  private turn = 0;
  private share: number | null = null;
  private clock: number | undefined;

  constructor(
    private readonly editor: Editor,
    private readonly engine: Engine,
  ) {
    engine.onProgress = ({ share }): void => void (this.share = share);
    button("solve").onclick = (): void => void this.find("next");
    block("results").addEventListener("click", () => notify());
    button("solve-below").onclick = (): void => {
      block("results").scrollIntoView();
      void this.find("next");
    };
    button("cheapest").onclick = (): void => void this.find("best");
    button("count").onclick = (): void => void this.count(false);
    button("count-distinct").onclick = (): void => void this.count(true);
    button("stop").onclick = (): void => engine.stop();
    button("previous").onclick = (): void => this.show(this.shown - 1);
    button("next").onclick = (): void => void this.next();
    button("enlarge").onclick = (): void => {
      byId("enlarged", HTMLImageElement).src = imageSource(this.solutions[this.shown]?.svg ?? "");
      byId("viewer", HTMLDialogElement).showModal();
    };
    button("save-picture").onclick = (): void =>
      download("solution.svg", "image/svg+xml", this.solutions[this.shown]?.svg ?? "");
    editor.on(["open", "change"], () => this.clear());
    editor.on(["open", "change"], (occasion) => (this.isFresh = occasion === "open"));
    editor.on(["view"], () => {
      button("cheapest").hidden = !editor.view.hasCosts;
      this.showSteps();
      if (editor.view.hasFailed) {
        this.interrupt();
        this.explain("No answer", [editor.view.mistake?.message ?? ""]);
      }
      if (this.isFresh && !editor.view.mistake) void this.find("next");
    });
  }

  private clear(): void {
    this.interrupt();
    this.say("");
    block("all-count").textContent = block("distinct-count").textContent = "";
    this.list([]);
    block("stage").replaceChildren(
      make("p", { className: "quiet" }, "Press Solve when the puzzle is ready."),
    );
  }

  private interrupt(): void {
    this.turn++;
    this.engine.stop();
    clearInterval(this.clock);
    block("progress").hidden = true;
  }

  private say(status: string): void {
    block("status").textContent = status;
  }

  /** Gives `undefined` unless the search ends with an answer to the present puzzle. */
  private async run<Answer>(
    doing: string,
    ifStopped: string,
    search: () => Promise<Answer>,
  ): Promise<Answer | undefined> {
    this.isFresh = false;
    await this.editor.edited();
    this.interrupt();
    const [turn, start] = [this.turn, performance.now()];
    this.share = null;
    this.say("");
    this.clock = setInterval(() => this.showProgress(doing, performance.now() - start), QUIET_TIME);
    try {
      const answer = await search();
      return turn === this.turn ? answer : undefined;
    } catch (error) {
      if (turn === this.turn && error instanceof Stopped) this.say(ifStopped);
      else if (turn === this.turn) this.showFailure(error as Error);
      return undefined;
    } finally {
      if (turn === this.turn) this.interrupt();
    }
  }

  private showProgress(doing: string, milliseconds: number): void {
    const bar = byId("bar", HTMLProgressElement);
    const share = this.share === null ? "" : `, about ${Math.min(Math.floor(100 * this.share), 99)}%`;
    if (this.share === null) bar.removeAttribute("value");
    else bar.value = this.share;
    block("doing").textContent = `${doing}: ${Math.floor(milliseconds / 1000)} s${share}`;
    block("progress").hidden = false;
  }

  private async find(call: "next" | "best"): Promise<void> {
    const found = await this.run("Searching", "Stopped before the search was finished.", () => {
      this.list([]);
      block("stage").replaceChildren();
      const { text } = this.editor.work;
      return call === "next" ? this.engine.call(call, text, []) : this.engine.call(call, text);
    });
    if (!found) return;
    if (!found.solution) return this.showNone(found);
    this.list([found.solution]);
    if (call === "best") this.say(`The least cost is ${found.solution.cost}.`);
  }

  private async next(): Promise<void> {
    if (this.shown + 1 < this.solutions.length) return this.show(this.shown + 1);
    const seen = this.solutions.map((solution) => solution.key);
    const found = await this.run("Searching", "Stopped. There may be more solutions.", () =>
      this.engine.call("next", this.editor.work.text, seen),
    );
    if (!found) return;
    if (found.solution) return this.show(this.solutions.push(found.solution) - 1);
    this.isListed = true;
    this.say("There are no more solutions.");
    this.showSteps();
  }

  private async count(isDistinct: boolean): Promise<void> {
    const answer = await this.run("Counting", "Stopped. The count was not finished.", () =>
      this.engine.call("count", this.editor.work.text, isDistinct),
    );
    if (!answer) return;
    const total = counted(BigInt(answer.count), isDistinct ? "distinct solution" : "solution");
    block(isDistinct ? "distinct-count" : "all-count").textContent = total;
    if (answer.count === "0") this.showNone({ solution: null, reason: answer.reason ?? undefined });
  }

  private list(solutions: Solution[]): void {
    this.solutions = solutions;
    this.isListed = false;
    this.show(0);
  }

  private show(index: number): void {
    const solution = this.solutions[index];
    this.shown = index;
    this.showSteps();
    if (!solution) return;
    this.say("");
    const { svg, text } = solution;
    const picture = svg && make("img", { src: imageSource(svg), alt: `Solution ${index + 1}:\n${text}` });
    block("stage").replaceChildren(picture ?? make("pre", { tabIndex: 0 }, text));
  }

  private showSteps(): void {
    const solution = this.solutions[this.shown];
    const total = this.isListed ? ` of ${this.solutions.length}` : "";
    const cost = this.editor.view.hasCosts ? `, cost ${solution?.cost ?? ""}` : "";
    block("position").textContent = solution ? `Solution ${this.shown + 1}${total}${cost}` : "";
    button("previous").disabled = this.shown === 0;
    button("next").disabled = !solution || (this.isListed && this.shown + 1 === this.solutions.length);
    button("save-picture").disabled = button("enlarge").disabled = !solution?.svg;
  }

  private showNone({ reason, hints = [] }: Found): void {
    this.explain("No solution", [reason ?? "every way was tried", ...hints]);
  }

  private showFailure({ message }: Error): void {
    const { drawing, mistake } = this.editor.view;
    const isEmpty = drawing?.pieces.length === 0 && !mistake?.line;
    this.explain("No answer", [isEmpty ? "draw a piece first, or add built-in ones" : message]);
  }

  private explain(title: string, clauses: string[]): void {
    const lines = clauses.map((clause) => make("p", {}, sentence(clause)));
    block("stage").replaceChildren(make("div", { role: "status" }, make("h3", {}, title), ...lines));
  }
}
