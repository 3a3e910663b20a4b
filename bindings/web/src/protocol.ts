/** What the page and its workers say to each other. The answers are the JSON of `engine/src`. */

/** A column, a row and a layer, from 0. */
export type Position = [number, number, number];

export interface Place {
  at: Position;
  corners: [number, number][];
  centre: [number, number];
  /** As in a file's drawing; `null` for a wall, or outside a shape. */
  mark: string | null;
  /** A board's label and letter, or a piece's two letters. */
  words: [string | null, string | null];
}

export interface Grid {
  size: Position;
  /** In reading order. */
  places: Place[];
}

export interface Piece {
  name: string;
  count: string;
  rotate: boolean;
  flip: boolean;
  /** Those that mark its copies on the board. */
  letters: string;
  icon: string | null;
  colour: string;
}

export interface Drawing {
  name: string;
  isSolid: boolean;
  board: Grid | null;
  /** The chosen piece's cells, and its picture in the chosen orientation. */
  shape: Grid | null;
  pose: string | null;
  pieces: Piece[];
  builtIn: string[];
  /** The labels of the cells that stay uncovered. */
  leave: string[];
  gaps: boolean;
  overlap: boolean;
  boardCells: number;
  optionalCells: number;
  leastArea: number;
  mostArea: number | null;
}

export interface Fault {
  message: string;
  line: number | null;
}

export interface View {
  isPuzzle: boolean;
  hasCosts: boolean;
  drawing: Drawing | null;
  /** Why there is no drawing. */
  obstacle: Fault | null;
  mistake: Fault | null;
  /** The worker gave up on the text. */
  hasFailed?: true;
}

export type Edit =
  | { action: "paintBoard"; places: Position[]; mark: "." | "#" | "?" }
  | { action: "resize"; size: Position }
  | { action: "put"; piece: number; orientation: number; place: Position }
  | { action: "toggleLeft"; label: string }
  | { action: "setGaps"; gaps: boolean }
  | { action: "paintPiece"; piece: number; places: Position[]; fills: boolean }
  | { action: "addPiece" }
  | { action: "addBuiltIn"; name: string }
  | { action: "removePiece"; piece: number }
  | { action: "setName"; piece: number; name: string }
  | { action: "setCount"; piece: number; count: string }
  | { action: "setRotate"; piece: number; rotate: boolean }
  | { action: "setFlip"; piece: number; flip: boolean };

export interface Solution {
  key: string;
  text: string;
  svg: string | null;
  /** In digits, as is a count, since a number could round it. */
  cost: string;
}

export interface Found {
  solution: Solution | null;
  reason?: string;
  hints?: string[];
}

export interface Progress {
  share: number | null;
}

export interface Calls {
  examples: () => { examples: { name: string; text: string }[] };
  versioned: (text: string) => { text: string };
  migrated: (text: string, leave: string[]) => { text: string };
  view: (text: string, piece: number, orientation: number) => View;
  edit: (text: string, edit: Edit) => { text: string };
  next: (text: string, seen: string[]) => Found;
  best: (text: string) => Found;
  count: (text: string, isDistinct: boolean) => { count: string; reason: string | null };
}

export type Request = { module: WebAssembly.Module } | { call: keyof Calls; args: unknown[] };

/** After a crash the worker is of no more use. */
export type Reply = { answer: string } | { progress: string } | { crash: string };
