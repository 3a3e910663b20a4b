/** Keeps the editor's work in storage, and lists what is kept. */

import { button, counted, fillMenu, menu, notify, select } from "./dom";
import type { Editor } from "./editor";
import type { Work } from "./protocol";
import * as storage from "./storage";
import { isSame } from "./work";

export class Keeper {
  /** The kept puzzle that is being edited, with its work as this tab last read or wrote it. */
  private own: storage.Opened = { id: null, work: { text: "", leave: [] } };

  constructor(private readonly editor: Editor) {
    editor.on(["change"], () => this.save());
    editor.on(["view"], () => this.retitle());
    addEventListener("storage", () => this.showList());
    menu(select("kept"), (id) => {
      const kept = storage.kept(id);
      if (kept) this.open(kept.work, id);
    });
    button("forget").onclick = (): void => this.forget();
  }

  /** Opens what the tab had, or else the latest kept puzzle. Says whether there was either. */
  restore(): boolean {
    const opened = storage.inTab() ?? storage.allKept()[0];
    if (opened) this.open(opened.work, opened.id);
    return !!opened;
  }

  open(work: Work, id: string | null = null): void {
    this.visit(work);
    this.own.id = id;
    this.write(() => undefined);
  }

  /** Opens a link's puzzle. The address holds it, so nothing is stored until it is changed. */
  visit(work: Work): void {
    this.own = { id: null, work };
    notify();
    this.editor.open(work);
    this.showList();
  }

  /** The record that this tab may overwrite: none if another tab has changed it. */
  private record(): storage.Kept | undefined {
    const kept = this.own.id === null ? undefined : storage.kept(this.own.id);
    return kept && isSame(kept.work, this.own.work) ? kept : undefined;
  }

  private save(): void {
    const fresh = { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), title: "Puzzle" };
    const { id, title } = this.record() ?? fresh;
    const { work } = this.editor;
    this.own = { id, work };
    notify();
    this.write(() => storage.keep({ id, work, title, changed: Date.now() }));
  }

  private retitle(): void {
    const [kept, { drawing }] = [this.record(), this.editor.view];
    if (!kept || !drawing) return;
    const title =
      drawing.name || `${counted(drawing.boardCells, "cell")}, ${counted(drawing.pieces.length, "piece")}`;
    if (title !== kept.title) this.write(() => storage.keep({ ...kept, title }));
  }

  private forget(): void {
    const kept = this.record();
    if (!kept || !confirm(`Remove “${kept.title}” from your puzzles?`)) return;
    this.own.id = null;
    this.write(() => storage.forget(kept.id));
  }

  private write(change: () => void): void {
    // A link in the address would win over the stored work at the next reload.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    try {
      storage.keepInTab(this.own);
      change();
    } catch {
      notify("This browser's storage is full or turned off. Save the puzzle as a file to keep it.");
    }
    this.showList();
  }

  private showList(): void {
    const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    const label = (kept: storage.Kept): string =>
      `${kept.title.slice(0, 60)} (${when.format(kept.changed || 0)})`;
    fillMenu(
      select("kept"),
      storage.allKept().map((kept) => [label(kept), kept.id]),
    );
    button("forget").hidden = !this.record();
  }
}
