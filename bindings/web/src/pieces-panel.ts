/** The list of pieces, the chosen one's drawing and settings, and the totals of cells. */

import { block, button, input, make, menu, select } from "./dom";
import type { Editor } from "./editor";
import { Field } from "./fields";
import { GridView } from "./grid";
import type { Look } from "./grid-picture";
import { showPieces } from "./piece-list";
import type { Drawing, Place } from "./protocol";
import { counted } from "./words";

export function setUpPieces(editor: Editor): void {
  const grid = new GridView(block("shape"), (stroke) => {
    const places = stroke.map((place) => place.at);
    void editor.edit({ action: "paintPiece", piece: editor.piece, places, fills: stroke[0].mark === null });
  });
  const name = new Field(editor, input("piece-name"), (name) => ({
    action: "setName",
    piece: editor.piece,
    name,
  }));
  const count = new Field(editor, input("piece-count"), (count) => ({
    action: "setCount",
    piece: editor.piece,
    count,
  }));
  for (const key of ["rotate", "flip"]) {
    const box = input(`piece-${key}`);
    box.onchange = (): void =>
      void editor.edit({ action: "setPieceKey", piece: editor.piece, key, value: box.checked });
  }
  button("remove-piece").onclick = (event): void => {
    // The second click of a double one would remove the next piece.
    if (event.detail > 1) return;
    const { piece } = editor;
    void editor.edit({ action: "removePiece", piece }).then(() => editor.choose(Math.max(piece - 1, 0)));
  };
  button("add-piece").onclick = (): void => {
    void editor.settled().then(() => editor.choose(editor.view.drawing?.pieces.length ?? 0));
  };
  const builtIn = select("built-in");
  menu(builtIn, (name) => void editor.edit({ action: "addBuiltIn", name }));

  editor.on(["view"], () => {
    const { drawing } = editor.view;
    if (!drawing) return;
    showTotals(drawing);
    if (String(drawing.builtIn) !== String([...builtIn.options].slice(1).map((option) => option.value))) {
      builtIn.length = 1;
      builtIn.append(...drawing.builtIn.map((name) => new Option(name, name)));
    }
    showPieces(block("pieces"), editor, (piece) => piece.count);
    const piece = drawing.pieces[editor.piece];
    button("add-piece").ariaPressed = String(!piece);
    block("piece-settings").hidden = !piece;
    block("new-piece").hidden = !!piece;
    name.show(piece?.name ?? "", editor.piece);
    count.show(piece?.count ?? "", editor.piece);
    input("piece-rotate").checked = !!piece?.rotate;
    input("piece-flip").checked = !!piece?.flip;
    block("shape").hidden = !drawing.shape;
    const look = ({ mark, words }: Place): Look =>
      mark === null
        ? { kind: "absent", caption: "", description: "no cell" }
        : { kind: "filled", colour: piece?.colour, caption: words[0] ?? "", description: "cell", copy: 0 };
    if (drawing.shape) grid.show(drawing.shape, drawing.shape.places.map(look));
  });
}

function showTotals(drawing: Drawing): void {
  const totals = block("totals");
  totals.replaceChildren();
  const { optionalCells, leastArea, mostArea, gaps } = drawing;
  const cells = drawing.boardCells - drawing.leave.length;
  const optional = optionalCells > 0 ? ` (${optionalCells} optional)` : "";
  const area =
    mostArea === leastArea
      ? counted(leastArea, "cell")
      : mostArea === null
        ? `${counted(leastArea, "cell")} or more`
        : `${leastArea} to ${counted(mostArea, "cell")}`;
  totals.append(`Board: ${counted(cells, "cell")}${optional}. Pieces: ${area}. `);
  const lack = gaps ? 0 : cells - optionalCells - (mostArea ?? Infinity);
  if (leastArea > cells && !drawing.overlap)
    totals.append(make("strong", {}, `${leastArea - cells} too many.`));
  else if (lack > 0) totals.append(make("strong", {}, `${lack} too few.`));
}
