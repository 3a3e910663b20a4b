/** What the page and its workers say to each other. The answers are the JSON of `engine/src`. */

/** A column, a row and a layer, from 0. */
export type Coordinates = [number, number, number];

export interface Place {
  at: Coordinates;
  corners: [number, number][];
  centre: [number, number];
  /** As in a file's drawing; `null` for a wall, or outside a shape. */
  mark: string | null;
  /** A board's label and letter, or a piece's two letters. */
  words: [string | null, string | null];
}

export interface Grid {
  size: Coordinates;
  /** In reading order. */
  places: Place[];
}

export interface Piece {
  name: string;
  count: string;
  /** The most copies. */
  most: number;
  cost: number;
  rotate: boolean;
  flip: boolean;
  /** Those that mark its copies on the board. */
  letters: string;
  icon: string | null;
  colour: string;
}

export interface Group {
  pieces: string[];
  count: string;
}

/** The covered cells that each column, and each row, must have. In a list, `null` is any number. */
export type Totals = [(number | null)[] | null, (number | null)[] | null];

export interface Drawing {
  /** The key `name`, and a title made from the board and the pieces. */
  name: string;
  title: string;
  lattice: string;
  isSolid: boolean;
  board: Grid | null;
  /** The chosen piece's cells, and its picture in each orientation. */
  shape: Grid | null;
  poses: string[];
  pieces: Piece[];
  builtIn: string[];
  /** The labels of the cells that stay uncovered, and the sets of labels of which just one does. */
  leave: string[];
  choices: string[][];
  /** Those that differ from a plain tray of pieces, a sentence each. */
  rules: string[];
  gaps: boolean;
  overlap: boolean;
  spacing: string | null;
  /** The puzzle's own, and all that its lattice has. */
  symmetry: string[];
  symmetries: string[];
  totals: Totals;
  groups: Group[];
  boardCells: number;
  optionalCells: number;
  leastArea: number;
  mostArea: number | null;
}

/** A piece on the board. Its places are numbers in the board's grid. */
export interface Copy {
  piece: number;
  orientation: number;
  places: number[];
}

export interface Game {
  placed: Copy[];
  /** For each place, those that the chosen piece would cover if it were put there. */
  previews: (number[] | null)[];
  /** If the pieces are a solution, its cost. */
  cost: string | null;
}

/** It has copies to lift, or else at most one to place. */
export interface Hint {
  lift: Copy[];
  place: Copy[];
  /** The position after that step. */
  position: string;
}

export interface Sudoku {
  side: number;
  boxHeight: number;
  /** In reading order. A blank is empty. */
  cells: string[];
}

export interface Fault {
  /** It has a line for each clause. */
  message: string;
  line: number | null;
}

/** What the command would learn from a file's name and from its flags. */
export interface Reading {
  file?: string;
  format?: string;
  header?: boolean;
  /** From 1. */
  problem?: number;
}

export interface View {
  format?: string;
  lattice?: string | null;
  hasCosts?: boolean;
  /** Whether the text has other problems. */
  hasOthers?: boolean;
  /** The numbers of items and of options. */
  size?: [number, number];
  drawing?: Drawing | null;
  sudoku?: Sudoku | null;
  /** Why there is no drawing. */
  obstacle?: Fault | null;
  mistake?: Fault | null;
  warning?: string | null;
  /** The worker gave up on the text. */
  hasFailed?: true;
}

/** `null` removes a key. */
export type KeyValue = boolean | string | (number | string)[] | null;

export type Edit =
  | { action: "paintBoard"; places: Coordinates[]; mark: "." | "#" | "?" }
  /** A side that is `null` stays. */
  | { action: "resize"; size: (number | null)[] }
  /** Puts a copy over a place, or lifts the one that is there. */
  | { action: "put"; piece: number; orientation: number; place: Coordinates }
  /** Leaves a label's cell uncovered, in place of any other of its choice, or covers it again. */
  | { action: "toggleLeft"; label: string }
  | { action: "setKey"; key: string; value: KeyValue }
  /** The number after the last adds a group, and a group with no pieces is removed. */
  | ({ action: "setGroup"; group: number } & Group)
  /** The number after the last adds a piece. */
  | { action: "paintPiece"; piece: number; places: Coordinates[]; fills: boolean }
  | { action: "addBuiltIn"; name: string }
  | { action: "removePiece"; piece: number }
  | { action: "setName"; piece: number; name: string }
  | { action: "setCount"; piece: number; count: string }
  | { action: "setPieceKey"; piece: number; key: string; value: KeyValue };

/** An SVG document. */
export interface Part {
  svg: string;
  caption: string;
}

export interface Picture {
  views: Part[];
  legend: Part[];
  steps: Part[];
  whyNoSteps: string | null;
  /** All parts in one document, to save. */
  sheet: string;
}

export interface Solution {
  key: string;
  text: string;
  picture: Picture | null;
  sudoku: Sudoku | null;
  /** In digits, as is a count, since a number could round it. */
  cost: string;
}

export interface Found {
  solution?: Solution;
  /** Why there is none. */
  reasons?: string[];
}

export interface Odds {
  count: string;
  maps: { name: string; views: Part[] }[];
  sheet: string;
}

export interface Question {
  text: string;
  reading: Reading;
  isSeparable: boolean;
}

export interface Progress {
  share: number | undefined;
  solutions: string;
}

/** A *position* is a puzzle's text with the player's pieces on its board. */
export interface Calls {
  examples: () => Record<string, string>;
  thumbnail: (text: string) => string | null;
  versioned: (text: string) => string;
  migrated: (text: string, leave: string[]) => string;
  view: (text: string, reading: Reading, piece: number) => View;
  edit: (text: string, edit: Edit) => string;
  move: (text: string, position: string, edit: Edit) => string;
  game: (position: string, piece: number, orientation: number) => Game;
  hint: (text: string, position: string) => Hint | null;
  next: (question: Question, seen: string[]) => Found;
  best: (question: Question) => Found;
  count: (question: Question, isDistinct: boolean) => string;
  odds: (question: Question) => Odds;
}

export type Request = { module: WebAssembly.Module } | { call: keyof Calls; args: unknown[] };

/** After a crash the worker is of no more use. */
export type Reply = { answer: string } | { progress: Progress } | { crash: string };
