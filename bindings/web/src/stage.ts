/** The place where an answer is shown: a solution, heat maps, or the reason why there is none. */

import { block, button, dialog, download, imageSource, make } from "./dom";
import type { Odds, Part, Picture, Solution, Sudoku } from "./protocol";
import { sudokuTable } from "./sudoku";
import { counted, sentences } from "./words";

const MOST_LEGEND_ENTRIES = 60;

export function setUpStage(): void {
  button("enlarge").onclick = (): void => {
    block("enlarged").replaceChildren(block("stage").querySelector(".views")?.cloneNode(true) ?? "");
    dialog("viewer").showModal();
  };
}

/** `sheet` is the SVG document that can be saved. */
function show(sheet: string | undefined, ...children: (Node | string)[]): void {
  block("stage").replaceChildren(...children);
  button("enlarge").hidden = button("save-picture").hidden = !sheet;
  button("save-picture").onclick = (): void => download("picture.svg", "image/svg+xml", sheet ?? "");
}

export function showMessage(title: string, clauses: string[]): void {
  // A proof has its table or its board on indented lines.
  const parts = clauses.flatMap((clause) => clause.split(/((?:\n {2}.*|\n(?=\n))+)\n?/).filter(Boolean));
  const lines = parts.map((part) =>
    part.startsWith("\n") ? make("pre", {}, part.slice(1)) : make("p", {}, sentences(part)),
  );
  show(undefined, make("div", { className: "message", role: "status" }, make("h3", {}, title), ...lines));
}

export function showSolution({ picture, sudoku, text }: Solution, clues: Sudoku | null | undefined): void {
  if (sudoku) return show(undefined, sudokuTable(sudoku, clues?.cells));
  if (!picture) return show(undefined, make("pre", { tabIndex: 0, ariaLabel: "Solution" }, text));
  const views = make("div", { className: "views", role: "img", ariaLabel: `Solution:\n${text}` });
  fill(views, picture.views);
  const entry = ({ svg, caption }: Part): HTMLElement => make("li", {}, image(svg), caption);
  const entries = picture.legend.length > MOST_LEGEND_ENTRIES ? [] : picture.legend.map(entry);
  show(picture.sheet, assembly(picture, views), views, make("ul", { className: "legend" }, ...entries));
}

export function showOdds({ count, maps, sheet }: Odds): void {
  const views = make("div", { className: "views", role: "img" });
  const words = make("p", { className: "quiet", ariaLive: "polite" });
  const all = count.length > 15 ? "the solutions" : `the ${counted(BigInt(count), "solution")}`;
  const chips = maps.map(({ name, views: parts }) => {
    const chip = make("button", {}, name);
    chip.onclick = (): void => {
      for (const other of chips) other.ariaPressed = String(other === chip);
      views.ariaLabel = words.textContent = `The percentage of ${all} in which ${name} covers each cell.`;
      fill(views, parts);
    };
    return chip;
  });
  chips[0]?.click();
  show(
    sheet,
    make("div", { className: "chips", role: "group", ariaLabel: "Heat maps" }, ...chips),
    views,
    words,
  );
}

function image(svg: string): HTMLElement {
  return make("img", { src: imageSource(svg), alt: "" });
}

/** A part with no caption is the whole, which is shown large. */
function fill(views: HTMLElement, parts: Part[]): void {
  const figure = ({ svg, caption }: Part): HTMLElement => {
    const layer = caption.replace(/z = (\d+)$/, (_, z: string) => `layer ${Number(z) + 1}`);
    const className = caption ? "part" : "whole";
    return make("figure", { className }, image(svg), caption && make("figcaption", {}, layer));
  };
  views.replaceChildren(...parts.map(figure));
}

/** Controls that go through the steps of a solid's assembly. Before the first step comes the whole solution. */
function assembly({ views: whole, steps, whyNoSteps }: Picture, views: HTMLElement): HTMLElement | string {
  if (whyNoSteps) return make("p", { className: "quiet" }, `No steps of assembly: ${whyNoSteps}.`);
  if (steps.length === 0) return "";
  const slider = make("input", { type: "range", max: String(steps.length), value: "0", ariaLabel: "Step" });
  const words = make("p", { ariaLive: "polite" });
  const go = (number: number): void => {
    slider.valueAsNumber = number;
    const step = steps[slider.valueAsNumber - 1];
    fill(views, step ? [{ ...step, caption: "" }] : whole);
    words.textContent = step
      ? `Step ${slider.value} of ${steps.length}: ${step.caption}`
      : `It goes together in ${counted(steps.length, "step")}.`;
  };
  const stepper = (label: string, sign: string, by: number): HTMLElement =>
    make("button", { ariaLabel: label, onclick: () => go(slider.valueAsNumber + by) }, sign);
  slider.oninput = (): void => go(slider.valueAsNumber);
  go(0);
  const controls = [stepper("Previous step", "‹", -1), slider, stepper("Next step", "›", 1)];
  return make("div", { className: "assembly" }, ...controls, words);
}
