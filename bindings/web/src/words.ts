/** Numbers, times and the library's messages as the page says them. */

/** The library's messages have a clause on each line, with names in backticks. */
export function sentences(clauses: string): string {
  const sentence = (clause: string): string =>
    clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?!]$/.test(clause) ? "" : ".");
  return clauses
    .replace(/`([^`]*)`/g, "“$1”")
    .split("\n")
    .map(sentence)
    .join(" ");
}

export function counted(count: number | bigint, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

export function listed(words: string[]): string {
  return new Intl.ListFormat("en-GB").format(words);
}

const UNITS = { year: 31_557_600, day: 86_400, hour: 3600, minute: 60 };

/** In the largest unit of which it has two. */
export function duration(seconds: number): string {
  if (seconds > 1000 * UNITS.year) return "a thousand years or more";
  const [unit, length] = Object.entries(UNITS).find(([, own]) => seconds >= 2 * own) ?? ["second", 1];
  return counted(Math.max(Math.round(seconds / length), 1), unit);
}
