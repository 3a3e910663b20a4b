/** What a puzzle is called, on the page and among the kept ones. */

import type { Content } from "./editor";
import { exampleOf } from "./examples";
import type { View } from "./protocol";
import { counted } from "./words";

export function titleOf({ text, reading }: Content, { drawing, sudoku, size }: View): string {
  const example = exampleOf(text)?.title;
  if (drawing) {
    const left = drawing.leave.length > 0 ? `: ${drawing.leave.join(" ")}` : "";
    return (example ?? (drawing.name || drawing.title)) + left;
  }
  const clues = sudoku?.cells.filter(Boolean).length ?? 0;
  const grid = sudoku && `${sudoku.side}×${sudoku.side} sudoku, ${counted(clues, "clue")}`;
  const model = size && `${counted(size[0], "item")}, ${counted(size[1], "option")}`;
  const opening = text.trimStart().slice(0, 40).split("\n")[0];
  return example ?? reading.file ?? grid ?? model ?? (opening || "Empty text");
}
