/**
 * Work in the browser's storage. Each puzzle that the visitor has changed has its own key in `localStorage`, so opening
 * another replaces nothing. `sessionStorage` has what this tab shows, changed or not.
 */

import { asStored, type Stored } from "./stored";

const PREFIX = "polycover.puzzle.";
const TAB = "polycover.tab";

/** A text, its key among the kept puzzles if it is one, and the player's position. */
export interface Opened {
  id: string | null;
  stored: Stored;
  position?: string;
}

export interface Kept extends Opened {
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  changed: number;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** A record that is damaged, or of a later version, is left where it is. */
function read(storage: () => Storage, key: string): Record<string, unknown> | null {
  try {
    return JSON.parse(storage().getItem(key) ?? "null") as Record<string, unknown> | null;
  } catch {
    return null;
  }
}

export function asKept(id: string, record: unknown): Kept | undefined {
  const [stored, { title, changed }] = [asStored(record), (record ?? {}) as Record<string, unknown>];
  return stored && { id, stored, title: String(title), changed: new Date(Number(changed)).getTime() || 0 };
}

export function recordOf({ stored, title, changed }: Kept): object {
  return { ...stored, title, changed };
}

export function kept(id: string): Kept | undefined {
  return asKept(
    id,
    read(() => localStorage, PREFIX + id),
  );
}

/** The latest first. */
export function allKept(): Kept[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => kept(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.changed - a.changed);
  } catch {
    // The visitor has turned storage off.
    return [];
  }
}

let hasAskedToPersist = false;

/** The first time, this also asks the browser never to clear the storage unasked. Only a secure page can. */
export function keep(puzzle: Kept): void {
  localStorage.setItem(PREFIX + puzzle.id, JSON.stringify(recordOf(puzzle)));
  if (isSecureContext && !hasAskedToPersist) void navigator.storage.persist().catch(() => false);
  hasAskedToPersist = true;
}

export function forget(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

export function keepInTab({ id, stored, position }: Opened): void {
  sessionStorage.setItem(TAB, JSON.stringify({ ...stored, id, position }));
}

export function inTab(): Opened | undefined {
  const record = read(() => sessionStorage, TAB);
  const [stored, { id, position }] = [asStored(record), record ?? {}];
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return stored && { id: text(id) ?? null, stored, position: text(position) };
}
