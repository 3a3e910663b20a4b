/** The dialog of examples. */

import { block, button, dialog, imageSource, make } from "./dom";
import type { Engine } from "./engine";
import { datedText, type Example, sections } from "./examples";
import { sudokuTable } from "./sudoku";

/** The date on a calendar's thumbnail. It is in no year, so it spoils no day's puzzle. */
const NO_DATE = ["Feb", "31", "Sun"];

/** Thumbnails are drawn when the dialog first opens, by a worker of their own. */
export function setUpGallery(engine: Engine, open: (example: Example) => void): void {
  const card = (example: Example): HTMLElement => {
    const frame = make("span", { className: "thumbnail", ariaHidden: "true" });
    thumbnail(engine, example).then((made) => frame.append(made), console.error);
    const onclick = (): void => {
      dialog("gallery").close();
      open(example);
    };
    const words = [make("strong", {}, example.title), make("span", { className: "quiet" }, example.about)];
    return make("button", { onclick }, frame, ...words);
  };
  button("examples").onclick = (): void => {
    if (!block("cards").hasChildNodes()) {
      for (const [heading, examples] of sections)
        block("cards").append(make("h3", {}, heading), make("div", {}, ...examples.map(card)));
    }
    dialog("gallery").showModal();
  };
}

async function thumbnail(engine: Engine, example: Example): Promise<HTMLElement> {
  const text = datedText(example, NO_DATE);
  const { format, sudoku } = await engine.call("view", text, {}, 0);
  if (sudoku) return sudokuTable(sudoku);
  const svg = format === "puzzle" && (await engine.call("thumbnail", text));
  if (svg) return make("img", { src: imageSource(svg), alt: "" });
  return make("code", {}, text.trimEnd().split("\n").slice(-7).join("\n"));
}
