/** Keeps the editor's work in storage. */

import { Claim } from "./claim";
import { notify } from "./dom";
import type { Content, Editor } from "./editor";
import type { Engine } from "./engine";
import { exampleOf } from "./examples";
import * as storage from "./storage";
import { contentOf, MOST_CHARACTERS, toStored } from "./stored";
import { titleOf } from "./title";

const LONGEST_TITLE = 80;

export class Keeper {
  /** The kept puzzle of each of the editor's lineages that has one. */
  private readonly claims = new Map<number, Claim>();
  /** The puzzle as it was after the last change, in JSON. A player's move leaves it the same. */
  private latest = "";

  constructor(
    private readonly editor: Editor,
    private readonly engine: Engine,
  ) {
    editor.on(["change"], () => this.save());
    editor.on(["view"], () => this.retitle());
  }

  /** Opens what the tab had, or else the latest kept puzzle. Says whether there was either. */
  async restore(): Promise<boolean> {
    const opened = storage.inTab() ?? storage.allKept()[0];
    if (opened) await this.reopen(opened);
    return !!opened;
  }

  open(content: Content): void {
    this.visit(content);
    this.write();
  }

  /** Opens a link's puzzle. The address holds it, so nothing is stored until it is changed. */
  visit(content: Content, claim?: Claim): void {
    for (const own of this.claims.values()) if (own !== claim) own.release();
    this.claims.clear();
    notify();
    this.editor.open(content);
    this.latest = JSON.stringify(toStored(content));
    if (claim) this.claims.set(this.editor.work.lineage, claim);
  }

  async reopen({ id, stored, position }: storage.Opened): Promise<void> {
    const content = { ...(await contentOf(stored, this.engine)), position };
    const held = [...this.claims.values()].find(
      (own) => own.isHeld && own.id === id && own.seen === stored.text,
    );
    this.visit(content, id === null ? undefined : (held ?? new Claim(id, stored.text)));
    this.write();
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
    const { work } = this.editor;
    const [stored, before] = [toStored(work), this.latest];
    let [claim, kept] = [this.claim, this.record()];
    this.latest = JSON.stringify(stored);
    notify();
    const isKnown = [before, JSON.stringify(kept?.stored)].includes(this.latest);
    if (isKnown || work.text.trim() === "" || (!kept && exampleOf(work.text))) return this.write();
    if (!claim?.isHeld || !kept) {
      claim?.release();
      [claim, kept] = [new Claim(storage.newId(), null), undefined];
      this.claims.set(work.lineage, claim);
    }
    const [own, title] = [claim, kept?.title ?? titleOf(work, {})];
    this.write(() => {
      storage.keep({ id: own.id, stored, title, changed: Date.now() });
      own.seen = work.text;
    });
  }

  private retitle(): void {
    const kept = this.record();
    const title = titleOf(this.editor.work, this.editor.view).slice(0, LONGEST_TITLE);
    if (kept && this.claim?.isHeld && title !== kept.title)
      this.write(() => storage.keep({ ...kept, title }));
  }

  /** Stores the tab's work, and makes a change to the kept puzzles. */
  private write(change?: () => void): void {
    // A link in the address would win over the stored work at the next reload.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    const { work } = this.editor;
    // So large a text cannot be edited, so its file still has all of it.
    if (work.text.length > MOST_CHARACTERS) return;
    const opened = { id: this.claim?.id ?? null, stored: toStored(work), position: work.position };
    for (const step of [(): void => storage.keepInTab(opened), change]) {
      try {
        step?.();
      } catch {
        notify("This browser's storage is full or turned off. Save the puzzle as a file to keep it.");
      }
    }
  }
}
