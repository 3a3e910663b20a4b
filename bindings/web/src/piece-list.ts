/** Rows of buttons with pictures: the pieces, and the orientations of the chosen one. */

import { buttons, imageSource, make } from "./dom";
import type { Editor } from "./editor";
import type { Piece } from "./protocol";

function picture(svg: string | null | undefined): HTMLElement | string {
  return svg ? make("img", { src: imageSource(svg), alt: "", draggable: false }) : "";
}

/** `copies` words a piece's number of copies, and is `undefined` where none is left. */
export function showPieces(
  list: HTMLElement,
  editor: Editor,
  copies: (piece: Piece, number: number) => string | undefined,
): void {
  const pieces = editor.view.drawing?.pieces ?? [];
  const choose = (number: number): void =>
    editor.choose(number, number === editor.piece ? editor.orientation : 0);
  buttons(list, pieces.length, choose).forEach((entry, number) => {
    const piece = pieces[number] as Piece;
    const count = copies(piece, number);
    const label = piece.name + (count && count !== "1" ? ` ×${count}` : "");
    const price =
      editor.view.hasCosts && piece.cost ? make("span", { className: "quiet" }, `cost ${piece.cost}`) : "";
    entry.ariaPressed = String(number === editor.piece);
    entry.ariaLabel = `Piece ${label}${count ? "" : ", placed"}`;
    entry.classList.toggle("used", !count);
    entry.replaceChildren(picture(piece.icon), make("span", {}, label), price);
  });
}

export function showPoses(list: HTMLElement, editor: Editor): void {
  const poses = editor.view.drawing?.poses ?? [];
  buttons(list, poses.length, (number) => editor.choose(editor.piece, number)).forEach((entry, number) => {
    entry.ariaPressed = String(number === editor.orientation);
    entry.ariaLabel = `Way round ${number + 1}`;
    entry.replaceChildren(picture(poses[number]));
  });
}
