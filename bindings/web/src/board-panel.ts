/** The board's drawing, its size and its tools. */

import { block, button, byId, imageSource, input, make, notify } from "./dom";
import type { Editor } from "./editor";
import { GridView, type Look } from "./grid";
import type { Drawing, Place, Position } from "./protocol";

const HINTS = {
  cells: "Click or drag to take cells off the board, or to put them back.",
  optional: "Click or drag to mark cells that may stay empty.",
  put: "Choose a piece below, then click where it goes. Click it again to lift it.",
  leave: "Click a labelled cell to leave it uncovered.",
};

type Tool = keyof typeof HINTS;

export function setUpBoard(editor: Editor): void {
  const sides = ["columns", "rows", "layers"].map(input);
  const tools = Object.keys(HINTS) as Tool[];
  const tool = (): Tool => tools.find((name) => input(`tool-${name}`).checked) ?? "cells";
  const grid = new GridView(block("board"), (places) => use(editor, tool(), places));

  let isFresh = false;

  const show = (): void => {
    const { drawing } = editor.view;
    if (isFresh) input(drawing?.leave.length ? "tool-leave" : "tool-cells").checked = true;
    isFresh = false;
    showLeft(editor, drawing?.leave ?? []);
    if (!drawing) return;
    block("board-editor").hidden = !drawing.board;
    block("board-absent").hidden = !!drawing.board;
    if (!drawing.board) return;
    const { size, places } = drawing.board;
    const hasLabels = places.some((place) => place.words[0] !== null);
    block("leave-tool").hidden = !hasLabels;
    if (!hasLabels && tool() === "leave") input("tool-cells").checked = true;
    sides.forEach((side, axis) => (side.value = String(size[axis])));
    block("layers-field").hidden = !drawing.isSolid;
    input("gaps").checked = drawing.gaps;
    block("tool-hint").textContent = HINTS[tool()];
    block("pose").hidden = tool() !== "put" || !drawing.pose;
    if (drawing.pose) byId("pose-picture", HTMLImageElement).src = imageSource(drawing.pose);
    grid.show(drawing.board, (place) => look(place, drawing));
  };
  const turn = (): void => editor.choose(editor.piece, editor.orientation + 1);

  editor.on(["view"], show);
  editor.on(["open"], () => (isFresh = true));
  block("tools").onchange = show;
  button("turn").onclick = turn;
  block("board").addEventListener("keydown", (event) => {
    if (event.key === "r" && !event.ctrlKey && !event.metaKey && tool() === "put") turn();
  });
  input("gaps").onchange = (): void => void editor.edit({ action: "setGaps", gaps: input("gaps").checked });
  for (const side of sides) {
    side.onchange = (): void => {
      const size = sides.map((own) => own.valueAsNumber) as Position;
      const isCut = ({ at }: Place): boolean => at.some((index, axis) => index >= (size[axis] ?? 0));
      const cut = editor.view.drawing?.board?.places.filter(isCut) ?? [];
      if (sides.every((own) => own.reportValidity()))
        void editor.edit({ action: "resize", size }).then(() => warnOfWords(cut));
    };
  }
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
      .then(() => warnOfWords(erased));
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

/** A label stays in the list when its cell is erased, and can be taken out here. */
function showLeft(editor: Editor, leave: string[]): void {
  const chip = (label: string): HTMLElement =>
    make(
      "button",
      { ariaLabel: `Cover ${label} again`, onclick: () => toggleLeft(editor, label) },
      `${label} ×`,
    );
  block("left").hidden = leave.length === 0;
  block("left").replaceChildren("Left uncovered:", ...leave.map(chip));
}

function look({ mark, words: [label, letter] }: Place, drawing: Drawing): Look {
  const caption = label ?? letter ?? "";
  if (mark === null) return { kind: "absent", caption: "", description: "no cell" };
  if (label !== null && drawing.leave.includes(label))
    return { kind: "left", caption, description: `${label}, left uncovered` };
  if (mark === ".") return { kind: "open", caption, description: `cell ${caption}` };
  if (mark === "?")
    return { kind: "optional", caption: caption || "?", description: `optional cell ${caption}` };
  const piece = drawing.pieces.find((own) => own.letters.includes(mark));
  return {
    kind: "filled",
    colour: piece?.colour,
    caption: mark,
    description: `piece ${piece?.name ?? mark}`,
  };
}
