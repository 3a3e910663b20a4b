/** Questions about the puzzle, and their answers. A change of the question stops every search and clears them. */

import { block, button, input, notify } from "./dom";
import type { Editor } from "./editor";
import type { Engine } from "./engine";
import { refusal } from "./fields";
import { hasPlayed } from "./play-panel";
import type { Question, Solution } from "./protocol";
import { type Outcome, Search } from "./search";
import { showMessage, showOdds, showSolution } from "./stage";
import { counted } from "./words";

export class Results {
  private question: Question | undefined;
  private solutions: Solution[] = [];
  /** The solution that is shown, if one is, and the one that the visitor has stepped to. */
  private shown: number | undefined;
  private wanted = 0;
  /** The number of solutions, once it is known. */
  private total: bigint | undefined;
  private readonly finding: Search;
  private readonly counting: Search;

  /** Each engine has its own worker, so that a count goes on while solutions are looked at. */
  constructor(
    private readonly editor: Editor,
    private readonly finder: Engine,
    private readonly counter: Engine,
  ) {
    this.finding = new Search(finder, block("find-progress"));
    this.counting = new Search(counter, block("count-progress"));
    const ask = (id: string, answer: (question: Question) => Promise<void>): void => {
      button(id).onclick = (): void => void this.ask(answer);
    };
    ask("solve", (question) => this.find(question, "next"));
    ask("cheapest", (question) => this.find(question, "best"));
    ask("count", (question) => this.count(question, false));
    ask("count-distinct", (question) => this.count(question, true));
    ask("odds", (question) => this.odds(question));
    button("previous").onclick = (): void => void this.step((this.shown ?? 0) - 1);
    button("next").onclick = (): void => void this.step(this.wanted + 1);
    block("conditions").onchange = (): void => this.follow();
    editor.on(["open"], () => {
      input("keep-mine").checked = input("separable").checked = false;
      this.question = undefined;
    });
    editor.on(["open", "change"], () => this.follow());
    editor.on(["view"], () => this.showOffers());
  }

  /** Offers only what applies to the puzzle. */
  private showOffers(): void {
    const { format, lattice, hasCosts, drawing, hasFailed, mistake } = this.editor.view;
    const hasBoard = format === "puzzle" || !!lattice;
    block("keep-mine-field").hidden = !hasPlayed(this.editor) && !input("keep-mine").checked;
    block("separable-field").hidden = (drawing?.lattice ?? lattice) !== "cube" && !input("separable").checked;
    const isSeparable = input("separable").checked;
    button("cheapest").hidden = !hasCosts || isSeparable;
    button("count-distinct").hidden = !hasBoard;
    button("odds").hidden = !hasBoard || !!drawing?.overlap || isSeparable;
    if (hasFailed) {
      this.clear();
      showMessage("No answer", [mistake?.message ?? ""]);
    }
  }

  /** Clears the answers if they are not to the present question. */
  private follow(): void {
    const { work, position } = this.editor;
    const text = input("keep-mine").checked ? position : work.text;
    const question = { text, reading: work.reading, isSeparable: input("separable").checked };
    if (JSON.stringify(question) === JSON.stringify(this.question)) return;
    this.question = question;
    this.clear();
    if (this.editor.isSettled) this.showOffers();
  }

  private clear(): void {
    this.finding.cancel();
    this.counting.cancel();
    this.total = undefined;
    for (const id of ["all-count", "distinct-count", "status"]) block(id).textContent = "";
    this.solutions = [];
    this.show(undefined);
    showMessage("No spoilers", ["a solution appears here only when you ask for one"]);
  }

  private async ask(answer: (question: Question) => Promise<void>): Promise<void> {
    await this.editor.settled();
    notify();
    block("status").textContent = "";
    const { drawing, mistake } = this.editor.view;
    const isEmpty = drawing?.pieces.length === 0 && !mistake?.line;
    const obstacle = refusal() ?? (isEmpty ? "draw a piece first, or add built-in ones" : undefined);
    if (obstacle) {
      this.clear();
      showMessage("No answer", [obstacle]);
    } else if (this.question) {
      await answer(this.question);
    }
  }

  /** The answer, if there is one. Otherwise the visitor is told why not. */
  private answerOf<Answer>(outcome: Outcome<Answer> | undefined, ifStopped: string): Answer | undefined {
    if (!outcome || "answer" in outcome) return outcome?.answer;
    if (outcome.failure === undefined) block("status").textContent = `Stopped. ${ifStopped}`;
    else this.explain("No answer", [outcome.failure]);
    return undefined;
  }

  private async find(question: Question, call: "next" | "best"): Promise<void> {
    const outcome = await this.finding.run("Searching", () =>
      call === "next" ? this.finder.call(call, question, []) : this.finder.call(call, question),
    );
    const found = this.answerOf(outcome, "The answer is not known.");
    if (!found) return;
    if (!found.solution) {
      const isMine = question.text !== this.editor.work.text;
      return this.explain(isMine ? "No solution with your pieces" : "No solution", found.reasons ?? []);
    }
    this.solutions = [found.solution];
    this.show(0);
    if (call === "best") block("status").textContent = `The least cost is ${found.solution.cost}.`;
  }

  /** Presses that come during a search only move its goal. */
  private async step(wanted: number): Promise<void> {
    const { question } = this;
    this.wanted = Math.max(this.total === undefined ? wanted : Math.min(wanted, Number(this.total) - 1), 0);
    if (this.wanted < this.solutions.length) return this.show(this.wanted);
    while (question && !this.finding.doing && this.wanted >= this.solutions.length) {
      const seen = this.solutions.map((solution) => solution.key);
      const outcome = await this.finding.run("Searching", () => this.finder.call("next", question, seen));
      if (!outcome) return;
      const found = this.answerOf(outcome, "There may be more solutions.");
      if (found?.solution) this.solutions.push(found.solution);
      else this.wanted = this.solutions.length - 1;
      if (found && !found.solution) this.total = BigInt(this.solutions.length);
      if (this.shown !== undefined) this.show(Math.min(this.wanted, this.solutions.length - 1), this.wanted);
    }
  }

  private async count(question: Question, isDistinct: boolean): Promise<void> {
    const doing = isDistinct ? "Counting distinct solutions" : "Counting";
    if (this.counting.doing === doing) return;
    const outcome = await this.counting.run(doing, () => this.counter.call("count", question, isDistinct));
    const count = this.answerOf(outcome, "The count was not finished.");
    if (count !== undefined) await this.showCount(question, BigInt(count), isDistinct);
  }

  private async odds(question: Question): Promise<void> {
    const doing = "Working out the odds";
    if (this.counting.doing === doing) return;
    const outcome = await this.counting.run(doing, () => this.counter.call("odds", question));
    const odds = this.answerOf(outcome, "The odds were not finished.");
    if (!odds) return;
    this.show(undefined);
    if (odds.count !== "0") showOdds(odds);
    await this.showCount(question, BigInt(odds.count), false);
  }

  /** A count of 0 comes with the reason that a search gives. */
  private async showCount(question: Question, count: bigint, isDistinct: boolean): Promise<void> {
    const noun = isDistinct ? "distinct solution" : "solution";
    block(isDistinct ? "distinct-count" : "all-count").textContent = counted(count, noun);
    if (!isDistinct) this.total = count;
    this.showPosition();
    if (count === 0n) await this.find(question, "next");
  }

  private explain(title: string, clauses: string[]): void {
    this.show(undefined);
    showMessage(title, clauses);
  }

  private show(index: number | undefined, wanted = index ?? 0): void {
    const solution = index === undefined ? undefined : this.solutions[index];
    [this.shown, this.wanted] = [index, wanted];
    if (solution) showSolution(solution, this.editor.view.sudoku);
    this.showPosition();
  }

  private showPosition(): void {
    const { shown, total } = this;
    block("stepper").hidden = shown === undefined;
    if (shown === undefined) return;
    const all = total === undefined ? "" : ` of ${total < 1e15 ? total.toLocaleString("en") : "very many"}`;
    const cost = this.editor.view.hasCosts ? `, cost ${this.solutions[shown]?.cost ?? ""}` : "";
    block("position").textContent = `Solution ${shown + 1}${all}${cost}`;
    button("previous").disabled = shown === 0;
    button("next").disabled = BigInt(shown + 1) === total;
  }
}
