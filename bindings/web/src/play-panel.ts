/** Playing a puzzle: placing its pieces by hand, with hints. */

import { bareLook, isGiven, NOTHING, pieceLook, withPattern } from "./board-looks";
import { block, button } from "./dom";
import type { Editor } from "./editor";
import type { Engine } from "./engine";
import { refusal } from "./fields";
import { GridView } from "./grid";
import { showPieces, showPoses } from "./piece-list";
import type { Copy, Drawing, Hint, Place } from "./protocol";
import { Search } from "./search";
import { counted, sentences } from "./words";

const ADVICE = {
  usual: "Choose a piece and its way round, then a cell. Choose a placed piece to lift it.",
  stuck: "This is no solution. Hint shows what to lift.",
};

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
      if (this.hint) editor.moveTo(this.hint.position);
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
    const cause = await editor.attempt({ action: "put", piece, orientation, place: place.at }, "position");
    if (cause) this.say(sentences(cause));
    else if (lifted) editor.choose(lifted.piece, lifted.orientation);
  }

  private async ask(): Promise<void> {
    const { editor } = this;
    await editor.settled();
    const obstacle = refusal();
    if (obstacle) return this.say(`First mend this under Draw. ${obstacle}`);
    const outcome = await this.search.run("Looking for a hint", () =>
      this.engine.call("hint", editor.work.text, editor.position),
    );
    if (!outcome) return;
    if ("failure" in outcome) return this.say(sentences(outcome.failure ?? "stopped, with no hint"));
    if (!outcome.answer) return this.say("This puzzle has no solution, wherever the pieces go.");
    const { lift, place } = (this.hint = outcome.answer);
    const name = (copy: Copy | undefined): string =>
      editor.view.drawing?.pieces[copy?.piece ?? 0]?.name ?? "";
    const wrong = lift.length === 1 ? name(lift[0]) : `the ${counted(lift.length, "marked piece")}`;
    if (lift[0]) this.say(`No solution goes on from here. Lift ${wrong}, and one does.`);
    else this.say(place[0] ? `${name(place[0])} can go where it is outlined.` : verdict(editor));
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

    const { places } = drawing.board;
    const looks = places.map((place) => (place.mark === null ? NOTHING : bareLook(place, drawing)));
    const draw = (copy: Copy, kind: string): void => {
      for (const index of copy.places)
        looks[index] = pieceLook(drawing.pieces[copy.piece], copy.places[0], kind);
    };
    for (const copy of game.placed) draw(copy, isPlayed(copy, drawing) ? "filled" : "filled given");
    for (const copy of hint?.lift ?? []) draw(copy, "filled wrong");
    for (const copy of hint?.place ?? []) draw(copy, "hinted");
    this.grid.show(drawing.board, withPattern(looks, places), drawing.totals);
    this.grid.preview(game.previews, drawing.pieces[editor.piece]?.colour);

    showPieces(block("tray"), editor, ({ most }, piece) =>
      most > 1e9 ? "any" : left[piece] ? String(left[piece]) : undefined,
    );
    showPoses(block("poses"), editor);
    const isSolution = game.cost !== null && hasPlayed(editor);
    block("game").classList.toggle("solved", isSolution && !view.hasCosts);
    const isStuck = next < 0 || !looks.some((look) => look.kind === "open" || look.kind === "optional");
    block("play-status").textContent =
      this.remark || (isSolution ? verdict(editor) : ADVICE[isStuck ? "stuck" : "usual"]);
    block("play-rules").textContent = drawing.rules.join(" ");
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

/** Where costs differ, a solution need not be the goal. */
function verdict({ game, view }: Editor): string {
  if (!view.hasCosts) return "Solved. Well done!";
  return `This is a solution, at a cost of ${game?.cost ?? ""}. Cheapest finds the least.`;
}
