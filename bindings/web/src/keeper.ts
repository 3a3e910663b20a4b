/** Keeps the editor's work in storage, and lists what is kept. */

import { Claim } from "./claim";
import { button, counted, fillMenu, menu, notify, report, select } from "./dom";
import type { Editor } from "./editor";
import type { Engine } from "./engine";
import * as storage from "./storage";
import { textOf, VERSION } from "./stored";

export class Keeper {
  /** The kept puzzle of each of the editor's lineages that has one. */
  private readonly claims = new Map<number, Claim>();

  constructor(
    private readonly editor: Editor,
    private readonly engine: Engine,
  ) {
    editor.on(["change"], () => this.save());
    editor.on(["view"], () => this.retitle());
    addEventListener("storage", () => this.showList());
    menu(select("kept"), (id) => {
      const kept = storage.kept(id);
      if (kept) this.reopen(kept).catch(report);
    });
    button("forget").onclick = (): void => this.forget();
  }

  /** Opens what the tab had, or else the latest kept puzzle. Says whether there was either. */
  async restore(): Promise<boolean> {
    const opened = storage.inTab() ?? storage.allKept()[0];
    if (opened) await this.reopen(opened);
    return !!opened;
  }

  open(text: string): void {
    this.visit(text);
    this.write(() => undefined);
  }

  /** Opens a link's puzzle. The address holds it, so nothing is stored until it is changed. */
  visit(text: string, claim?: Claim): void {
    for (const own of this.claims.values()) if (own !== claim) own.release();
    this.claims.clear();
    notify();
    this.editor.open(text);
    if (claim) this.claims.set(this.editor.work.lineage, claim);
    this.showList();
  }

  private async reopen({ id, stored }: storage.Opened): Promise<void> {
    const text = await textOf(stored, this.engine);
    const held = [...this.claims.values()].find(
      (own) => own.isHeld && own.id === id && own.seen === stored.text,
    );
    this.visit(text, id === null ? undefined : (held ?? new Claim(id, stored.text)));
    this.write(() => undefined);
  }

  private get claim(): Claim | undefined {
    return this.claims.get(this.editor.work.lineage);
  }

  /** The kept puzzle that is being edited, unless another tab has changed it. */
  private record(): storage.Kept | undefined {
    const kept = this.claim && storage.kept(this.claim.id);
    return kept?.stored.text === this.claim?.seen ? kept : undefined;
  }

  private save(): void {
    const { text, lineage } = this.editor.work;
    let [claim, kept] = [this.claim, this.record()];
    notify();
    if (text.trim() === "" || text === kept?.stored.text) return this.write(() => undefined);
    if (!claim?.isHeld || !kept) {
      claim?.release();
      [claim, kept] = [new Claim(crypto.getRandomValues(new Uint32Array(2)).join("-"), null), undefined];
      this.claims.set(lineage, claim);
    }
    const [own, title] = [claim, kept?.title ?? "Puzzle"];
    this.write(() => {
      storage.keep({ id: own.id, stored: { version: VERSION, text }, title, changed: Date.now() });
      own.seen = text;
    });
  }

  private retitle(): void {
    const [kept, { drawing }] = [this.record(), this.editor.view];
    if (!kept || !drawing || !this.claim?.isHeld) return;
    const title =
      drawing.name || `${counted(drawing.boardCells, "cell")}, ${counted(drawing.pieces.length, "piece")}`;
    if (title !== kept.title) this.write(() => storage.keep({ ...kept, title }));
  }

  private forget(): void {
    const kept = this.record();
    if (!kept || !confirm(`Remove “${kept.title}” from your puzzles?`)) return;
    this.write(() => storage.forget(kept.id));
  }

  private write(change: () => void): void {
    // A link in the address would win over the stored work at the next reload.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    const stored = { version: VERSION, text: this.editor.work.text };
    for (const step of [(): void => storage.keepInTab({ id: this.claim?.id ?? null, stored }), change]) {
      try {
        step();
      } catch {
        notify("This browser's storage is full or turned off. Save the puzzle as a file to keep it.");
      }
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
