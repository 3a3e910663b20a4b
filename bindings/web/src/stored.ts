/** A puzzle's text as links and the browser's storage hold it. */

import type { Engine } from "./engine";

export const VERSION = 2;

/** A text box with more is too slow to type in. */
export const MOST_CHARACTERS = 1_000_000;

export interface Stored {
  version: number;
  text: string;
  /** Version 1 has the labels of the cells that stay uncovered here, and not in the text. */
  leave?: string[];
}

/** Checks a value that comes from outside. */
export function asStored(value: unknown): Stored | undefined {
  const { version, text, leave } = (value ?? {}) as Partial<Record<keyof Stored, unknown>>;
  if (typeof text !== "string") return undefined;
  if (version === VERSION) return { version, text };
  const isList = Array.isArray(leave) && leave.every((label) => typeof label === "string");
  return version === 1 && isList ? { version, text, leave } : undefined;
}

export async function textOf({ version, text, leave }: Stored, engine: Engine): Promise<string> {
  return version === VERSION ? text : (await engine.call("migrated", text, leave ?? [])).text;
}
