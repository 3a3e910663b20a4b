/** The dialog of kept puzzles. */

import { backup, restore } from "./backup";
import { block, button, dialog, download, make, pickFile, report } from "./dom";
import type { Keeper } from "./keeper";
import * as storage from "./storage";
import { counted, sentences } from "./words";

export function setUpKept(keeper: Keeper): void {
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const say = (words: string): void => void (block("kept-status").textContent = words);

  const row = (kept: storage.Kept): HTMLElement => {
    const open = (): void => {
      dialog("shelf").close();
      keeper.reopen(kept).catch(report);
    };
    const remove = (): void => {
      if (confirm(`Remove “${kept.title}” from your puzzles?`)) storage.forget(kept.id);
      show();
    };
    const words = [
      make("strong", {}, kept.title),
      make("span", { className: "quiet" }, when.format(kept.changed)),
    ];
    const remover = make("button", { ariaLabel: `Remove ${kept.title}`, onclick: remove }, "Remove");
    return make("li", {}, make("button", { onclick: open }, ...words), remover);
  };
  const show = (): void => {
    const all = storage.allKept();
    block("kept-list").replaceChildren(...all.map(row));
    block("none-kept").hidden = all.length > 0;
    button("save-all").disabled = all.length === 0;
  };

  addEventListener("storage", show);
  button("kept").onclick = (): void => {
    say("");
    show();
    dialog("shelf").showModal();
  };
  button("save-all").onclick = (): void => download("polycover-puzzles.json", "application/json", backup());
  pickFile("restore", (file) => {
    void restore(file)
      .then(
        (added) => say(added > 0 ? `${counted(added, "puzzle")} restored.` : "They are all here already."),
        (error: Error) => say(sentences(error.message)),
      )
      .then(show);
  });
}
