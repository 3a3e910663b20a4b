/** The two tabs, the text with its line numbers, and what is wrong with it. */

import { block, button, byId, make, notify, sentence } from "./dom";
import type { Editor } from "./editor";
import { MOST_CHARACTERS } from "./stored";

export function setUpText(editor: Editor): void {
  const area = byId("text", HTMLTextAreaElement);
  let isFresh = false;
  // Whoever replaces most of the text has another puzzle in mind, and the old one stays among the kept ones.
  let isAnother = false;

  area.onbeforeinput = (): void => {
    isAnother = 2 * (area.selectionEnd - area.selectionStart) > area.value.length;
  };
  area.oninput = (): void => {
    if (area.value.length > Math.max(MOST_CHARACTERS, editor.work.text.length)) {
      area.value = editor.work.text;
      notify(
        "That text is too large for a browser, so the puzzle is unchanged. Give it to the polycover command.",
      );
    } else {
      editor.type(area.value, isAnother);
    }
  };
  area.onscroll = (): void => void (block("lines").scrollTop = area.scrollTop);
  button("draw-tab").onclick = (): void => showTab("draw");
  button("text-tab").onclick = (): void => showTab("text");
  button("go-to-line").onclick = (): void => goToLine(area, editor.view.mistake?.line ?? 1);

  editor.on(["open"], () => (isFresh = true));
  editor.on(["open", "change"], () => {
    if (area.value !== editor.work.text) area.value = editor.work.text;
  });
  editor.on(["view"], () => {
    const { isPuzzle, drawing, obstacle, mistake } = editor.view;
    if (isFresh) showTab(drawing ? "draw" : "text");
    isFresh = false;
    block("drawing").hidden = !drawing;
    block("no-drawing").hidden = !!drawing;
    block("no-drawing").textContent = isPuzzle
      ? `This text cannot be drawn. ${obstacle?.message === mistake?.message ? "" : sentence(obstacle?.message ?? "")}`
      : "This is an exact-cover problem with no board, so there is nothing to draw. It can be solved and edited as text.";
    showLines(area.value.split("\n").length, mistake?.line ?? null);
    // A puzzle that is being drawn has no pieces at first, and that is no mistake yet.
    const isBegun = drawing?.pieces.length === 0 && !mistake?.line;
    block("mistake").hidden = !mistake || isBegun;
    block("mistake-text").textContent = mistake && sentence(mistake.message);
    button("go-to-line").hidden = !mistake?.line;
    button("go-to-line").textContent = `Go to line ${mistake?.line ?? ""}`;
    area.ariaInvalid = String(!block("mistake").hidden);
  });
}

function showTab(tab: "draw" | "text"): void {
  for (const name of ["draw", "text"]) {
    button(`${name}-tab`).ariaPressed = String(name === tab);
    block(`${name}-panel`).hidden = name !== tab;
  }
}

function showLines(count: number, marked: number | null): void {
  const numbers = (from: number, to: number): string =>
    Array.from({ length: to - from + 1 }, (_, offset) => `${from + offset}\n`).join("");
  if (marked === null) block("lines").replaceChildren(numbers(1, count));
  else
    block("lines").replaceChildren(
      numbers(1, marked - 1),
      make("mark", {}, `${marked}\n`),
      numbers(marked + 1, count),
    );
}

function goToLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, own) => sum + own.length + 1, 0);
  showTab("text");
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * line) / lines.length - area.clientHeight / 2;
}
