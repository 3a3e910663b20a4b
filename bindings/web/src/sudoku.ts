/** A sudoku as a table. */

import { make } from "./dom";
import type { Sudoku } from "./protocol";

/** The cells that `clues` has too are marked. */
export function sudokuTable({ side, boxHeight, cells }: Sudoku, clues = cells): HTMLElement {
  const cell = (row: number, column: number): HTMLElement => {
    const made = make("td", {}, cells[row * side + column] ?? "");
    made.classList.toggle("clue", !!clues[row * side + column]);
    made.classList.toggle("box-top", row % boxHeight === 0);
    made.classList.toggle("box-left", column % (side / boxHeight) === 0);
    return made;
  };
  const lines = [...Array(side).keys()];
  const rows = lines.map((row) => make("tr", {}, ...lines.map((column) => cell(row, column))));
  const table = make("table", { ariaLabel: "Sudoku" }, ...rows);
  table.style.setProperty("--side", String(side));
  return make("div", { className: "sudoku" }, table);
}
