/** The text with its line numbers, how it is read, and what is wrong with it. */

import { block, button, byId, input, make, notify, select } from "./dom";
import type { Editor } from "./editor";
import { MOST_CHARACTERS } from "./stored";
import { showTab } from "./tabs";
import { sentences } from "./words";

/** Of a text that is too large to edit, so many characters are shown. */
const EXCERPT = 20_000;

export function setUpText(editor: Editor): void {
  const area = byId("text", HTMLTextAreaElement);
  // Whoever replaces most of the text has another puzzle in mind, and the old one stays among the kept ones.
  let isAnother = false;

  area.onbeforeinput = (): void => {
    isAnother = 2 * (area.selectionEnd - area.selectionStart) > area.value.length;
  };
  area.oninput = (): void => {
    const wasAnother = isAnother;
    isAnother = false;
    if (area.value.length <= MOST_CHARACTERS) return editor.type(area.value, wasAnother);
    area.value = editor.work.text;
    notify("That text is too large to edit here, so the puzzle is unchanged. Open it as a file.");
  };
  area.onscroll = (): void => void (block("lines").scrollTop = area.scrollTop);
  button("go-to-line").onclick = (): void => goToLine(area, editor.view.mistake?.line ?? 1);
  setUpReading(editor);

  editor.on(["open", "change"], (occasion) => {
    const { text } = editor.work;
    area.readOnly = text.length > MOST_CHARACTERS;
    block("excerpt").hidden = !area.readOnly;
    replaceText(area, area.readOnly ? text.slice(0, EXCERPT) : text);
    if (occasion === "change") return;
    area.setSelectionRange(0, 0);
    area.scrollTo(0, 0);
  });
  editor.on(["view"], () => {
    const { drawing, mistake, warning } = editor.view;
    const lines = area.value.split("\n").length;
    const line = mistake?.line && mistake.line <= lines ? mistake.line : null;
    showLines(lines, line);
    block("lines").scrollTop = area.scrollTop;
    // A puzzle that is being drawn has no pieces at first, and that is no mistake yet.
    const isBegun = drawing?.pieces.length === 0 && !mistake?.line;
    const message = isBegun ? undefined : (mistake?.message ?? warning);
    block("mistake").hidden = !message;
    block("mistake-text").textContent = sentences(message ?? "");
    button("go-to-line").hidden = !line;
    button("go-to-line").textContent = `Go to line ${line ?? ""}`;
    area.ariaInvalid = String(!!mistake && !isBegun);
  });
}

/** An entry of the list is a format, and for a matrix perhaps whether it has a header. */
function setUpReading(editor: Editor): void {
  const [list, number] = [select("format"), input("problem")];
  list.onchange = (): void => {
    const [format, header] = list.value.split(" ");
    const { file } = editor.work.reading;
    editor.readAs({ file, format: format || undefined, header: header ? header === "true" : undefined });
  };
  number.onchange = (): void => {
    if (number.reportValidity()) editor.readAs({ ...editor.work.reading, problem: number.valueAsNumber });
  };
  editor.on(["view"], () => {
    const { format, header, problem } = editor.work.reading;
    list.value = [format, header].join(" ").trim();
    block("problem-field").hidden = !editor.view.hasOthers && !problem;
    if (document.activeElement !== number) number.valueAsNumber = problem ?? 1;
  });
}

/** Only the part that differs is replaced, so after an undo the caret is at the change. */
function replaceText(area: HTMLTextAreaElement, text: string): void {
  const old = area.value;
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  // Where a letter is doubled, the change is taken to end at the caret.
  const afterCaret = Math.min(old.length - area.selectionEnd, shorter);
  const sameTail = (): boolean => old.at(-1 - tail) === text.at(-1 - tail);
  while (tail < afterCaret && sameTail()) tail++;
  while (start + tail < shorter && old[start] === text[start]) start++;
  while (start + tail < shorter && sameTail()) tail++;
  area.setRangeText(text.slice(start, text.length - tail), start, old.length - tail, "end");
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
