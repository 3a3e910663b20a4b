/** A puzzle as links and the browser's storage hold it. */

import type { Content } from "./editor";
import type { Engine } from "./engine";
import type { Reading } from "./protocol";

export const VERSION = 3;

/** A text with more is too slow to type in, and too large to store. */
export const MOST_CHARACTERS = 1_000_000;

export interface Stored {
  version: number;
  text: string;
  /** Versions 1 and 2 read every text by its content. */
  reading: Reading;
  /** Version 1 has the labels of the cells that stay uncovered here, and not in the text. */
  leave?: string[];
}

const READING_TYPES = { file: "string", format: "string", header: "boolean", problem: "number" };

export function toStored({ text, reading }: Content): Stored {
  return { version: VERSION, text, reading: asReading(reading) };
}

/** Checks a value that comes from outside. */
export function asStored(value: unknown): Stored | undefined {
  const { version, text, reading, leave } = (value ?? {}) as Partial<Record<keyof Stored, unknown>>;
  if (typeof text !== "string") return undefined;
  if (version === 2 || version === VERSION) return { version, text, reading: asReading(reading) };
  const isList = Array.isArray(leave) && leave.every((label) => typeof label === "string");
  return version === 1 && isList ? { version, text, reading: {}, leave } : undefined;
}

function asReading(value: unknown): Reading {
  const fields = (value ?? {}) as Record<string, unknown>;
  const valid = Object.entries(READING_TYPES).filter(([field, type]) => typeof fields[field] === type);
  return Object.fromEntries(valid.map(([field]) => [field, fields[field]]));
}

export async function contentOf({ text, reading, leave }: Stored, engine: Engine): Promise<Content> {
  return { text: leave ? await engine.call("migrated", text, leave) : text, reading };
}
