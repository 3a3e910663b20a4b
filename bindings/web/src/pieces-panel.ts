/** The list of pieces, the chosen one's drawing and settings, and the totals of cells. */

import { block, button, counted, fillMenu, imageSource, input, make, menu, select } from "./dom";
import type { Editor } from "./editor";
import { GridView } from "./grid";
import type { Drawing, Edit, Piece } from "./protocol";

export function setUpPieces(editor: Editor): void {
  const grid = new GridView(block("shape"), (stroke) => {
    const places = stroke.map((place) => place.at);
    void editor.edit({ action: "paintPiece", piece: editor.piece, places, fills: stroke[0].mark === null });
  });
  const setting = (id: string, edit: (field: HTMLInputElement, piece: number) => Edit): void => {
    input(id).onchange = (): void => void editor.edit(edit(input(id), editor.piece));
  };
  setting("piece-name", (field, piece) => ({ action: "setName", piece, name: field.value }));
  setting("piece-count", (field, piece) => ({ action: "setCount", piece, count: field.value }));
  setting("piece-rotate", (field, piece) => ({ action: "setRotate", piece, rotate: field.checked }));
  setting("piece-flip", (field, piece) => ({ action: "setFlip", piece, flip: field.checked }));
  button("remove-piece").onclick = (event): void => {
    // The second click of a double one would remove the next piece.
    if (event.detail < 2) void editor.edit({ action: "removePiece", piece: editor.piece });
  };
  // A new piece is the last, and the editor takes any later number for the last.
  button("add-piece").onclick = (): void =>
    void editor.edit({ action: "addPiece" }).then(() => editor.choose(1e6));
  menu(select("built-in"), (name) => void editor.edit({ action: "addBuiltIn", name }));

  editor.on(["view"], () => {
    const { drawing } = editor.view;
    showTotals(drawing, drawing?.leave.length ?? 0);
    if (!drawing) return;
    fillMenu(
      select("built-in"),
      drawing.builtIn.map((name) => [name, name]),
    );
    showList(editor, drawing.pieces);
    const piece = drawing.pieces[editor.piece];
    block("piece-editor").hidden = !piece;
    if (!piece) return;
    showText("piece-name", piece.name);
    showText("piece-count", piece.count);
    input("piece-rotate").checked = piece.rotate;
    input("piece-flip").checked = piece.flip;
    block("shape").hidden = !drawing.shape;
    if (!drawing.shape) return;
    grid.show(drawing.shape, ({ mark, words }) =>
      mark === null
        ? { kind: "absent", caption: "", description: "no cell" }
        : { kind: "filled", colour: piece.colour, caption: words[0] ?? "", description: "cell" },
    );
  });
}

/** What the visitor is typing is not overwritten by a view that says nothing new of that field. */
function showText(id: string, text: string): void {
  const field = input(id);
  if (document.activeElement !== field || field.defaultValue !== text)
    field.value = field.defaultValue = text;
}

/** Buttons are reused, so that the focus and a click that is under way survive. */
function showList(editor: Editor, pieces: Piece[]): void {
  const list = block("pieces");
  while (list.children.length > pieces.length) list.lastElementChild?.remove();
  pieces.forEach(({ name, count, icon }, number) => {
    const entry =
      list.children[number] ?? list.appendChild(make("button", { onclick: () => editor.choose(number) }));
    const copies = count === "1" ? "" : ` ×${count}`;
    entry.ariaPressed = String(number === editor.piece);
    entry.ariaLabel = `Piece ${name}${copies}`;
    entry.replaceChildren(
      icon ? make("img", { src: imageSource(icon), alt: "" }) : "",
      make("span", {}, name + copies),
    );
  });
}

function showTotals(drawing: Drawing | null, left: number): void {
  const totals = block("totals");
  totals.replaceChildren();
  if (!drawing) return;
  const { optionalCells, leastArea, mostArea, gaps } = drawing;
  const cells = drawing.boardCells - left;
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
