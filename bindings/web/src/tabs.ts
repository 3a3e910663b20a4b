/** The puzzle's heading, and the tabs that apply to it. */

import { block, button } from "./dom";
import type { Editor } from "./editor";
import { exampleOf } from "./examples";
import { sudokuTable } from "./sudoku";
import { titleOf } from "./title";
import { sentences } from "./words";

const TABS = ["play", "grid", "draw", "text"] as const;

export function showTab(tab: (typeof TABS)[number]): void {
  for (const name of TABS) {
    button(`${name}-tab`).ariaPressed = String(name === tab);
    block(`${name}-panel`).hidden = name !== tab;
  }
}

export function setUpTabs(editor: Editor): void {
  let isFresh = false;
  for (const tab of TABS) button(`${tab}-tab`).onclick = (): void => showTab(tab);
  editor.on(["open"], () => (isFresh = true));
  editor.on(["view"], () => {
    const { game, view, work } = editor;
    const { format, drawing, sudoku, obstacle, mistake } = view;
    block("title").textContent = titleOf(work, view);
    document.title = `${titleOf(work, view)} · polycover`;
    block("about").textContent = exampleOf(work.text)?.about ?? "";
    button("play-tab").hidden = button("draw-tab").hidden = format !== "puzzle";
    button("grid-tab").hidden = !sudoku;
    const isGone = TABS.some((tab) => button(`${tab}-tab`).hidden && !block(`${tab}-panel`).hidden);
    if (isFresh || isGone) showTab(game ? "play" : sudoku ? "grid" : drawing ? "draw" : "text");
    isFresh = false;

    block("grid-panel").replaceChildren(sudoku ? sudokuTable(sudoku) : "");
    block("drawing").hidden = !drawing;
    block("no-drawing").hidden = !!drawing;
    const cause = obstacle && obstacle.message !== mistake?.message ? sentences(obstacle.message) : "";
    block("no-drawing").textContent = `This text cannot be drawn. ${cause}`;
    block("no-game").hidden = !!game;
    block("no-game").textContent = drawing?.overlap
      ? "Pieces that overlap cannot be placed by hand. Solve shows them."
      : drawing?.pieces.length === 0
        ? "This puzzle has no pieces yet. Draw adds them."
        : mistake
          ? "This puzzle can be played once its mistake is mended."
          : "This puzzle is too large to play here.";
  });
}
