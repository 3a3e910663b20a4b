/** The board's drawing, its size and its tools. */

import { bareLook, isGiven, pieceLook, withPattern } from "./board-looks";
import { block, input, make, notify } from "./dom";
import type { Editor } from "./editor";
import { Field } from "./fields";
import { GridView } from "./grid";
import type { Look } from "./grid-picture";
import { showPoses } from "./piece-list";
import type { Drawing, Place } from "./protocol";

const HINTS = {
  cells: "Choose cells to take them off the board, or to put them back.",
  optional: "Choose the cells that may stay empty.",
  put: "Choose a piece below, then a cell. The piece becomes part of the puzzle; choose it again to lift it.",
  leave: "Choose a labelled cell to leave it uncovered.",
};

type Tool = keyof typeof HINTS;

export function setUpBoard(editor: Editor): void {
  const sides = ["columns", "rows", "layers"].map((id, axis) => {
    return new Field(editor, input(id), (side) => {
      return { action: "resize", size: [0, 1, 2].map((own) => (own === axis ? Number(side) : null)) };
    });
  });
  const tools = Object.keys(HINTS) as Tool[];
  const tool = (): Tool => tools.find((name) => input(`tool-${name}`).checked) ?? "cells";
  const grid = new GridView(block("board"), (places) => use(editor, tool(), places));
  let isFresh = false;

  const show = (): void => {
    const { drawing } = editor.view;
    if (isFresh) input(drawing?.leave.length ? "tool-leave" : "tool-cells").checked = true;
    isFresh = false;
    showLost(editor, drawing);
    if (!drawing) return;
    block("board-editor").hidden = !drawing.board;
    block("board-absent").hidden = !!drawing.board;
    if (!drawing.board) return;
    const { size, places } = drawing.board;
    const hasLabels = places.some((place) => place.words[0] !== null);
    block("leave-tool").hidden = !hasLabels;
    if (!hasLabels && tool() === "leave") input("tool-cells").checked = true;
    sides.forEach((side, axis) => side.show(String(size[axis])));
    block("layers-field").hidden = !drawing.isSolid;
    block("tool-hint").textContent = HINTS[tool()];
    block("given-poses").hidden = tool() !== "put";
    showPoses(block("given-poses"), editor);
    grid.onTurn = tool() === "put" ? (steps): void => editor.turn(steps) : undefined;
    grid.show(
      drawing.board,
      withPattern(
        places.map((place) => look(place, drawing)),
        places,
      ),
      drawing.totals,
    );
  };

  editor.on(["view"], show);
  editor.on(["open"], () => (isFresh = true));
  block("tools").onchange = show;
}

/** The first place of a stroke decides whether it draws or erases. */
function use(editor: Editor, tool: Tool, stroke: [Place, ...Place[]]): void {
  const [first] = stroke;
  const places = stroke.map((place) => place.at);
  const label = first.words[0];
  if (tool === "cells") {
    const erased = first.mark === null ? [] : stroke;
    void editor
      .edit({ action: "paintBoard", places, mark: first.mark === null ? "." : "#" })
      .then((isMade) => isMade && warnOfWords(erased));
  } else if (tool === "optional") {
    void editor.edit({ action: "paintBoard", places, mark: first.mark === "?" ? "." : "?" });
  } else if (tool === "put") {
    void editor.edit({
      action: "put",
      piece: editor.piece,
      orientation: editor.orientation,
      place: first.at,
    });
  } else if (label === null || label === "-") {
    notify("That cell has no label.");
  } else {
    toggleLeft(editor, label);
  }
}

function warnOfWords(erased: Place[]): void {
  if (erased.some((place) => place.words.some(Boolean)))
    notify("A cell's label or pattern goes with it. Undo brings both back.");
}

function toggleLeft(editor: Editor, label: string): void {
  void editor.edit({ action: "toggleLeft", label });
}

/** A label stays in the key `leave` when its cell is erased, and can be taken out here. */
function showLost(editor: Editor, drawing: Drawing | null | undefined): void {
  const labels = drawing?.board?.places.map((place) => place.words[0]);
  const lost = drawing?.leave.filter((label) => labels && !labels.includes(label)) ?? [];
  const chip = (label: string): HTMLElement =>
    make("button", { ariaLabel: `Forget ${label}`, onclick: () => toggleLeft(editor, label) }, `${label} ×`);
  block("lost").hidden = lost.length === 0;
  block("lost").replaceChildren("Left uncovered, but not on the board:", ...lost.map(chip));
}

function look(place: Place, drawing: Drawing): Look {
  const mark = place.mark ?? "";
  const piece = (): Look =>
    pieceLook(
      drawing.pieces.find((own) => own.letters.includes(mark)),
      mark,
    );
  return isGiven(place) ? piece() : bareLook(place, drawing);
}
