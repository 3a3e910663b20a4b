/** The bundled examples as the page presents them. Their texts come from the library. */

import { today } from "./dates";
import type { Engine } from "./engine";

export interface Example {
  name: string;
  title: string;
  about: string;
  text: string;
  /** How many of a month, a day and a weekday stay uncovered. */
  dateParts: number;
}

/** Under each heading, an example's name in the library, its title, and a sentence. */
const CATALOGUE: Record<string, [string, string, string][]> = {
  "Start here": [
    ["calendar", "Calendar", "Cover every cell but a month and a day: a new puzzle for each date."],
    ["weekdays", "Calendar with weekdays", "Ten pieces leave a month, a day and a weekday in sight."],
    ["packing", "Tetromino tray", "Five pieces of four squares go into a tray, with one cell to spare."],
    ["pentominoes", "Pentominoes", "The twelve shapes of five squares fill a 6×10 rectangle."],
    [
      "battleship",
      "Battleship",
      "Hide ten ships so that none touches another and the totals come out right.",
    ],
    ["soma", "Soma cube", "Piet Hein's seven pieces make a cube."],
  ],
  "Flat puzzles": [
    ["scott", "Scott's chessboard", "The pentominoes cover a chessboard that has a hole in the middle."],
    ["y-pentominoes", "Ten Ys", "Copies of one piece fill the smallest rectangle that they can."],
    [
      "chequered",
      "Broken chessboard",
      "The pieces are painted on one face, and their colours must match the board's.",
    ],
    ["tetrahexes", "Tetrahexes", "The seven shapes of four hexagons fill a parallelogram."],
    ["hexiamonds", "Hexiamonds", "The twelve shapes of six triangles fill a rhombus."],
    ["tatami", "Tatami room", "Lay the mats so that four never meet at a point."],
    ["fleet", "Ships among dominoes", "No two ships of a kind may touch, even at a corner."],
    ["torus", "Torus", "A piece may leave by one edge and come back by the other."],
    ["aztec-diamond", "Aztec diamond", "Dominoes cover this diamond in exactly 32,768 ways."],
    [
      "inventory",
      "Backpack",
      "Pack the most valuable load. Cheapest finds it, since values are costs below zero.",
    ],
  ],
  Solids: [
    ["lock", "Lock", "Four pieces interlock in a cube, and the first comes out only with the fifth move."],
    ["bricks", "Slothouber–Graatsma", "Six bricks and three small cubes make a cube in just one way."],
    ["solid-pentominoes", "Solid pentominoes", "The twelve pentominoes, one cube thick, fill a 3×4×5 box."],
    ["ball-pyramid", "Ball pyramid", "Twelve flat pieces of balls make a pyramid."],
  ],
  "Beyond tiling": [
    ["sudoku", "Sudoku", "Every row, column and box has each digit once."],
    [
      "queens",
      "Eight queens",
      "No queen attacks another. Each line of the text is a square that one could take.",
    ],
    ["crews", "Flight crews", "Cheapest chooses the duties that crew eight flights for least."],
    ["roster", "Weekly roster", "Cheapest shares the shifts among five people, within each one's hours."],
  ],
};

const DATE_PARTS: Partial<Record<string, number>> = { calendar: 2, weekdays: 3 };

/** Each heading with its examples. It is empty until they are loaded. */
export const sections = new Map<string, Example[]>();

export async function loadExamples(engine: Engine): Promise<void> {
  const texts = await engine.call("examples");
  // The library's sudoku is in DLX, with its grid in the comments.
  texts.sudoku = [...(texts.sudoku?.match(/(?<=^\| {3}).*\n/gm) ?? [])].join("");
  for (const [heading, entries] of Object.entries(CATALOGUE)) {
    const example = ([name, title, about]: [string, string, string]): Example => {
      return { name, title, about, text: texts[name] ?? "", dateParts: DATE_PARTS[name] ?? 0 };
    };
    sections.set(heading, entries.map(example));
  }
}

export function allExamples(): Example[] {
  return [...sections.values()].flat();
}

/** The example that a text still is. A calendar is that on any date. */
export function exampleOf(text: string): Example | undefined {
  const undated = text.replace(/^leave = \[.*\]\n/m, "");
  return allExamples().find((example) => example.text === (example.dateParts > 0 ? undated : text));
}

/** A calendar has no solution until a date is left uncovered. */
export function datedText({ text, dateParts }: Example, date = today()): string {
  const labels = date.slice(0, dateParts).map((label) => `"${label}"`);
  return dateParts > 0 ? `leave = [${labels.join(", ")}]\n${text}` : text;
}
