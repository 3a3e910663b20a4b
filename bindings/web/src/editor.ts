/** The puzzle on the page: its text, its history, and the view that the library makes of it. */

import { report } from "./dom";
import { type Engine, Failure } from "./engine";
import type { Edit, View } from "./protocol";

/** Keys that follow each other within so many milliseconds are undone together. */
const TYPING_PAUSE = 1000;
const MOST_UNDOS = 500;

/** `open` brings another puzzle; `change` is an edit, an undo or a redo; `view` follows either, and a choice of piece. */
type Occasion = "open" | "change" | "view";

export interface Work {
  text: string;
  /** The versions of one puzzle share this number. A text that replaces the puzzle gets a new one. */
  lineage: number;
}

export class Editor {
  work: Work = { text: "", lineage: 0 };
  view: View = { isPuzzle: true, hasCosts: false, drawing: null, obstacle: null, mistake: null };
  piece = 0;
  orientation = 0;
  private past: Work[] = [];
  private future: Work[] = [];
  private lineages = 0;
  private lastTyped = 0;
  private edits: Promise<unknown> = Promise.resolve();
  private isViewing = false;
  private isViewOld = false;
  private readonly events = new EventTarget();

  constructor(private readonly engine: Engine) {}

  on(occasions: Occasion[], listener: (occasion: Occasion) => void): void {
    for (const occasion of occasions) this.events.addEventListener(occasion, () => listener(occasion));
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Whether the view is that of the present text. */
  get isSettled(): boolean {
    return !this.isViewing;
  }

  open(text: string): void {
    this.past = [];
    this.future = [];
    this.piece = this.orientation = this.lastTyped = 0;
    this.show({ text, lineage: ++this.lineages }, "open");
  }

  private change(work: Work): void {
    if (work.text === this.work.text) return;
    this.past = [...this.past.slice(1 - MOST_UNDOS), this.work];
    this.future = [];
    this.lastTyped = 0;
    this.show(work, "change");
  }

  type(text: string, isAnother: boolean): void {
    const work = { text, lineage: isAnother ? ++this.lineages : this.work.lineage };
    if (!isAnother && Date.now() - this.lastTyped < TYPING_PAUSE) this.show(work, "change");
    else this.change(work);
    this.lastTyped = Date.now();
  }

  /** Edits are made in order. One is dropped if the text has changed in another way meanwhile. */
  edit(edit: Edit): Promise<void> {
    const apply = async (): Promise<void> => {
      const before = this.work;
      const { text } = await this.engine.call("edit", before.text, edit);
      if (this.work === before) this.change({ ...before, text });
    };
    const refuse = (error: Error): void => {
      // Its line would be of a text that the visitor has not seen.
      report(error.message.replace(/^line \d+: /, ""));
      // A control may show what the text does not say.
      void this.refresh();
    };
    return (this.edits = this.edits.then(apply).catch(refuse));
  }

  /** Waits for the edits that are under way. */
  async edited(): Promise<void> {
    await this.edits;
  }

  undo(): void {
    this.travel(this.past, this.future);
  }

  redo(): void {
    this.travel(this.future, this.past);
  }

  choose(piece: number, orientation = 0): void {
    this.piece = piece;
    this.orientation = orientation;
    void this.refresh();
  }

  private travel(from: Work[], to: Work[]): void {
    const work = from.pop();
    if (!work) return;
    to.push(this.work);
    this.lastTyped = 0;
    this.show(work, "change");
  }

  private show(work: Work, occasion: Occasion): void {
    this.work = work;
    void this.refresh();
    this.events.dispatchEvent(new Event(occasion));
  }

  /** Only the view of the latest text and choice is shown. */
  private async refresh(): Promise<void> {
    this.isViewOld = true;
    if (this.isViewing) return;
    this.isViewing = true;
    let view = this.view;
    while (this.isViewOld) {
      this.isViewOld = false;
      view = await this.engine.call("view", this.work.text, this.piece, this.orientation).catch(failedView);
      const last = Math.max((view.drawing?.pieces.length ?? Infinity) - 1, 0);
      if (this.piece > last) this.choose(last);
    }
    this.view = view;
    this.isViewing = false;
    this.events.dispatchEvent(new Event("view"));
  }
}

function failedView(error: unknown): View {
  const fault = error instanceof Failure ? error : new Failure(String(error));
  return { isPuzzle: true, hasCosts: false, drawing: null, obstacle: fault, mistake: fault, hasFailed: true };
}
