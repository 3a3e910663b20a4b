/** Playing a puzzle: placing its pieces by hand, with hints. */

import { bareLook, isGiven, pieceLook } from "./board-looks";
import { block, button } from "./dom";
import type { Editor } from "./editor";
import type { Engine } from "./engine";
import { GridView } from "./grid";
import { showPieces, showPoses } from "./piece-list";
import type { Copy, Drawing, Game, Hint, Place } from "./protocol";
import { Search } from "./search";
import { listed, sentences } from "./words";

export class Player {
  private readonly grid: GridView;
  private readonly search: Search;
  private hint: Hint | undefined;
  /** What is said of the last move, in place of the usual advice. */
  private remark = "";
  /** After a move, the next piece is chosen if the chosen one is used up. */
  private hasMoved = false;

  constructor(
    private readonly editor: Editor,
    private readonly engine: Engine,
  ) {
    this.grid = new GridView(block("play-board"), ([place]) => void this.move(place), false);
    this.grid.onTurn = (steps): void => editor.turn(steps);
    this.grid.carryFrom(block("tray"));
    this.search = new Search(engine, block("hint-progress"));
    button("hint").onclick = (): void => void this.ask();
    button("take-hint").onclick = (): void => {
      button("hint").focus();
      editor.moveTo(this.hint?.position);
    };
    button("start-over").onclick = (): void => editor.moveTo();
    editor.on(["open", "change"], () => {
      this.search.cancel();
      [this.hint, this.remark, this.hasMoved] = [undefined, "", true];
    });
    editor.on(["view"], () => this.show());
  }

  /** Puts the chosen piece on a place, or takes up the one that is there. */
  private async move(place: Place): Promise<void> {
    const { editor } = this;
    await editor.settled();
    if (place.mark === null) return;
    if (isGiven(place)) return this.say("That piece is part of the puzzle, and stays where it is.");
    const index = editor.view.drawing?.board?.places.findIndex(({ at }) => String(at) === String(place.at));
    const lifted = editor.game?.placed.find((copy) => copy.places.includes(index ?? -1));
    const { piece, orientation } = editor;
    const refusal = await editor.attempt({ action: "put", piece, orientation, place: place.at }, "position");
    if (refusal) this.say(sentences(refusal));
    else if (lifted) editor.choose(lifted.piece, lifted.orientation);
  }

  private async ask(): Promise<void> {
    const { editor } = this;
    await editor.settled();
    const outcome = await this.search.run("Looking for a hint", () =>
      this.engine.call("hint", editor.work.text, editor.position),
    );
    if (!outcome) return;
    if ("failure" in outcome) return this.say(sentences(outcome.failure ?? "stopped, with no hint"));
    if (!outcome.answer) return this.say("This puzzle has no solution, wherever the pieces go.");
    const { lift, place } = (this.hint = outcome.answer);
    const names = (copies: Copy[]): string =>
      listed(copies.map(({ piece }) => editor.view.drawing?.pieces[piece]?.name ?? ""));
    if (lift.length > 0) this.say(`No solution goes on from here. Lift ${names(lift)}, and one does.`);
    else this.say(place[0] ? `${names(place)} can go where it is outlined.` : "These pieces are a solution.");
    if (place[0]) editor.choose(place[0].piece, place[0].orientation);
  }

  private say(remark: string): void {
    this.remark = remark;
    if (this.editor.isSettled) this.show();
  }

  private show(): void {
    const { editor, hint } = this;
    const { game, view } = editor;
    const { drawing } = view;
    block("game").hidden = !game;
    if (!game || !drawing?.board) return;
    const left = drawing.pieces.map(
      ({ most }, piece) => most - game.placed.filter((own) => own.piece === piece).length,
    );
    const next = left.findIndex((copies) => copies > 0);
    // The same choice serves for drawing, where it must stay.
    const isPlaying = !block("play-panel").hidden;
    if (isPlaying && this.hasMoved && !left[editor.piece] && next >= 0) return editor.choose(next);
    this.hasMoved = false;

    const looks = drawing.board.places.map((place) => bareLook(place, drawing));
    const draw = ({ piece, places }: Copy, kind: string): void => {
      for (const place of places) looks[place] = pieceLook(drawing.pieces[piece], places[0], kind);
    };
    for (const copy of game.placed) draw(copy, isPlayed(copy, drawing) ? "filled" : "filled given");
    for (const copy of hint?.lift ?? []) draw(copy, "filled wrong");
    for (const copy of hint?.place ?? []) draw(copy, "hinted");
    this.grid.show(drawing.board, looks, drawing.totals);
    this.grid.preview(game.previews, drawing.pieces[editor.piece]?.colour);

    showPieces(block("tray"), editor, ({ most }, piece) =>
      most > 1e9 ? "any" : left[piece] ? String(left[piece]) : undefined,
    );
    showPoses(block("poses"), editor);
    const isSolved = game.isSolved && hasPlayed(editor);
    block("game").classList.toggle("solved", isSolved);
    block("play-status").textContent =
      this.remark || (isSolved ? "Solved. Well done!" : advice(drawing, game));
    button("take-hint").hidden = !hint?.lift[0] && !hint?.place[0];
    button("take-hint").textContent = hint?.lift[0] ? "Lift" : "Place it";
    button("start-over").disabled = !hasPlayed(editor);
  }
}

function isPlayed(copy: Copy, drawing: Drawing): boolean {
  return !isGiven(drawing.board?.places[copy.places[0] ?? 0]);
}

/** Whether the player has a piece on the board. */
export function hasPlayed({ game, view: { drawing } }: Editor): boolean {
  return !!drawing && !!game?.placed.some((copy) => isPlayed(copy, drawing));
}

function advice(drawing: Drawing, game: Game): string {
  const covered = game.placed.reduce((sum, copy) => sum + copy.places.length, 0);
  if (covered === drawing.boardCells - drawing.leave.length && !game.isSolved)
    return "The board is full, but a rule is broken. Hint shows what to lift.";
  return "Choose a piece and its way round, then a cell. Choose a placed piece to lift it.";
}
