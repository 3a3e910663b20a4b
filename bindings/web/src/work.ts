/** Checks on work that comes from outside. */

import type { Work } from "./protocol";

/** A text box with more is too slow to type in. */
export const MOST_BYTES = 1_000_000;

export function asWork(value: unknown): Work | undefined {
  const { text, leave } = (value ?? {}) as Partial<Record<keyof Work, unknown>>;
  if (typeof text !== "string" || text.length > MOST_BYTES || !Array.isArray(leave)) return undefined;
  return leave.every((label) => typeof label === "string") ? { text, leave } : undefined;
}

export function isSame(one: Work, other: Work): boolean {
  return one.text === other.text && JSON.stringify(one.leave) === JSON.stringify(other.leave);
}
