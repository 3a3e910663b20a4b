/** The puzzle on the page: its text, the player's position, their history, and the view that the library makes of them. */

import { report } from "./dom";
import { type Engine, Failure } from "./engine";
import type { Edit, Game, Reading, View } from "./protocol";

/** Keys that follow each other within so many milliseconds are undone together. */
const TYPING_PAUSE = 1000;
const MOST_UNDOS = 500;

/**
 * `open` brings another puzzle. `change` is an edit or a move, or the undoing or redoing of one. `view` follows either,
 * and a choice of piece.
 */
type Occasion = "open" | "change" | "view";

export interface Content {
  text: string;
  reading: Reading;
  /** The text with the player's pieces on its board, if any was placed. A change of the text clears it. */
  position?: string;
}

export interface Work extends Content {
  /** The versions of one puzzle share this number. A text that replaces the puzzle gets a new one. */
  lineage: number;
}

export class Editor {
  work: Work = { text: "", reading: {}, lineage: 0 };
  view: View = {};
  /** There is none if the puzzle cannot be played. */
  game: Game | undefined;
  /** The number after the last piece's stands for a new piece, which has no cell yet. */
  piece = 0;
  orientation = 0;
  private past: Work[] = [];
  private future: Work[] = [];
  private lineages = 0;
  private lastTyped = 0;
  private edits: Promise<unknown> = Promise.resolve();
  private viewing: Promise<void> | undefined;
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

  /** Whether the view is that of the present work. */
  get isSettled(): boolean {
    return !this.viewing;
  }

  get position(): string {
    return this.work.position ?? this.work.text;
  }

  open(content: Content): void {
    this.past = [];
    this.future = [];
    this.piece = this.orientation = this.lastTyped = 0;
    this.show({ ...content, lineage: ++this.lineages }, "open");
  }

  /** Another puzzle is read by its content, whatever file the last one came from. */
  type(text: string, isAnother: boolean): void {
    if (text === this.text) return;
    const { reading, lineage } = isAnother ? { reading: {}, lineage: ++this.lineages } : this.work;
    const work = { text, reading, lineage };
    if (!isAnother && Date.now() - this.lastTyped < TYPING_PAUSE) this.show(work, "change");
    else this.change(work);
    this.lastTyped = Date.now();
  }

  readAs(reading: Reading): void {
    this.change({ text: this.work.text, reading, lineage: this.work.lineage });
  }

  /** Edits the puzzle, and reports a refusal. Says whether the edit was made. */
  async edit(edit: Edit): Promise<boolean> {
    const refusal = await this.attempt(edit);
    if (refusal) report(refusal);
    return !refusal;
  }

  /**
   * Edits the text or the position, and gives the cause of a refusal. Edits are made in order, and one is dropped if
   * the work has changed in another way meanwhile.
   */
  attempt(edit: Edit, target: "text" | "position" = "text"): Promise<string | undefined> {
    const apply = async (): Promise<undefined> => {
      const before = this.work;
      const after = await (target === "text"
        ? this.engine.call("edit", this.text, edit)
        : this.engine.call("move", this.text, this.position, edit));
      if (this.work !== before || after === this[target]) return;
      this.change({ ...before, position: undefined, [target]: after });
    };
    const refuse = (error: Error): string => {
      // A control may show what the text does not say.
      this.refresh();
      // Its line would be of a text that the visitor has not seen.
      return error.message.replace(/^line \d+: /, "");
    };
    const outcome = this.edits.then(apply).catch(refuse);
    this.edits = outcome;
    return outcome;
  }

  /** With no position, the player's pieces are all lifted. */
  moveTo(position?: string): void {
    this.change({ ...this.work, position });
  }

  /** Waits for the edits that are under way, and for their view. */
  async settled(): Promise<void> {
    await this.edits;
    await this.viewing;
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
    this.refresh();
  }

  turn(steps = 1): void {
    const poses = this.view.drawing?.poses.length || 1;
    this.choose(this.piece, (this.orientation + poses + steps) % poses);
  }

  private get text(): string {
    return this.work.text;
  }

  private change(work: Work): void {
    const { text, reading, position } = this.work;
    if (work.text === text && work.position === position && work.reading === reading) return;
    this.past = [...this.past.slice(1 - MOST_UNDOS), this.work];
    this.future = [];
    this.lastTyped = 0;
    this.show(work, "change");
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
    this.refresh();
    this.events.dispatchEvent(new Event(occasion));
  }

  private refresh(): void {
    this.isViewOld = true;
    this.viewing ??= this.makeView();
  }

  /** Only the view of the latest work and choice is shown. */
  private async makeView(): Promise<void> {
    let [view, game] = [this.view, this.game];
    while (this.isViewOld) {
      this.isViewOld = false;
      view = await this.engine.call("view", this.text, this.work.reading, this.piece).catch(failedView);
      const { drawing, mistake } = view;
      if (drawing && this.piece > drawing.pieces.length) this.choose(0);
      const isPlayable = drawing?.board && !drawing.overlap && !mistake;
      game = isPlayable
        ? await this.engine.call("game", this.position, this.piece, this.orientation).catch(() => undefined)
        : undefined;
    }
    [this.view, this.game, this.viewing] = [view, game, undefined];
    this.events.dispatchEvent(new Event("view"));
  }
}

function failedView(error: unknown): View {
  const fault = error instanceof Failure ? error : new Failure(String(error));
  return { obstacle: fault, mistake: fault, hasFailed: true };
}
