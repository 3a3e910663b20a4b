/** All kept puzzles in one file: `{"polycover": "puzzles", "version": 1, "puzzles": [...]}`, with records as in storage. */

import { Failure } from "./engine";
import * as storage from "./storage";

const VERSION = 1;

export function backup(): string {
  const puzzles = storage.allKept().map(storage.recordOf);
  return JSON.stringify({ polycover: "puzzles", version: VERSION, puzzles }, null, 1);
}

/** Adds the puzzles that are not kept already, and replaces none. Gives their number. A file is taken whole or refused. */
export async function restore(file: File): Promise<number> {
  const refusal = (cause: string): Failure => new Failure(`could not restore ${file.name}: ${cause}`);
  const fields = (await new Response(file).json().catch(() => null)) as Record<string, unknown> | null;
  if (fields?.polycover !== "puzzles" || !Array.isArray(fields.puzzles))
    throw refusal("it is cut short, or is no file that Save all wrote");
  if (fields.version !== VERSION) throw refusal("it was written by a later version of the page");
  const puzzles = fields.puzzles.map((record, index) => {
    const kept = storage.asKept(storage.newId(), record);
    if (!kept) throw refusal(`puzzle ${index + 1} is damaged, or is of a later version of the page`);
    return kept;
  });
  const known = new Set(storage.allKept().map((kept) => JSON.stringify(kept.stored)));
  const missing = puzzles.filter((kept) => !known.has(JSON.stringify(kept.stored)));
  try {
    missing.forEach(storage.keep);
  } catch {
    throw refusal("this browser's storage is full or turned off, so some puzzles are missing");
  }
  return missing.length;
}
