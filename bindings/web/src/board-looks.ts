/** How a board's places look, in drawing and in play. */

import type { Look } from "./grid-picture";
import type { Drawing, Piece, Place } from "./protocol";

/** A place as if no piece were on it. */
export function bareLook({ mark, words: [label, letter] }: Place, drawing: Drawing): Look {
  const caption = (label === "-" ? null : label) ?? letter ?? "";
  if (mark === null) return { kind: "absent", caption: "", description: "no cell" };
  if (label !== null && drawing.leave.includes(label))
    return { kind: "left", caption, description: `${label}, left uncovered` };
  if (mark === "?")
    return { kind: "optional", caption: caption || "?", description: `optional cell ${caption}` };
  return { kind: "open", caption, description: `cell ${caption}` };
}

export function pieceLook(piece: Piece | undefined, copy: Look["copy"], kind = "filled"): Look {
  return { kind, colour: piece?.colour, caption: "", description: `piece ${piece?.name ?? ""}`, copy };
}

/** Whether the puzzle comes with a piece on a place. */
export function isGiven(place: Place | undefined): boolean {
  return !".?".includes(place?.mark ?? ".");
}
