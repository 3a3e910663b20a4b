/**
 * Work in the browser's storage. Each puzzle that the visitor has changed has its own key in `localStorage`, so opening
 * another replaces nothing. `sessionStorage` has what this tab shows, changed or not.
 */

import { asStored, type Stored } from "./stored";

const PREFIX = "polycover.puzzle.";
const TAB = "polycover.tab";

/** A text, and its key among the kept puzzles if it is one. */
export interface Opened {
  id: string | null;
  stored: Stored;
}

export interface Kept extends Opened {
  id: string;
  title: string;
  /** Milliseconds since 1970. */
  changed: number;
}

/** A record that is damaged, or of a later version, is left where it is. */
function read(
  storage: () => Storage,
  key: string,
): (Record<string, unknown> & { stored: Stored }) | undefined {
  try {
    const record = JSON.parse(storage().getItem(key) ?? "{}") as Record<string, unknown>;
    const stored = asStored(record);
    return stored && { ...record, stored };
  } catch {
    return undefined;
  }
}

export function kept(id: string): Kept | undefined {
  const record = read(() => localStorage, PREFIX + id);
  return (
    record && { id, stored: record.stored, title: String(record.title), changed: Number(record.changed) }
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

export function keep({ id, stored, title, changed }: Kept): void {
  localStorage.setItem(PREFIX + id, JSON.stringify({ ...stored, title, changed }));
}

export function forget(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

export function keepInTab({ id, stored }: Opened): void {
  sessionStorage.setItem(TAB, JSON.stringify({ ...stored, id }));
}

export function inTab(): Opened | undefined {
  const record = read(() => sessionStorage, TAB);
  return record && { id: typeof record.id === "string" ? record.id : null, stored: record.stored };
}
