/** How a board's places look, in drawing and in play. */

import type { Look } from "./grid-picture";
import type { Drawing, Piece, Place } from "./protocol";

/** A wall, where it need not be seen. */
export const NOTHING: Look = { kind: "nothing", caption: "", description: "no cell" };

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

/** A pattern's letters show through the pieces. If there are two, the first is shaded, as in the library's pictures. */
export function withPattern(looks: Look[], places: Place[]): Look[] {
  const letters = [...new Set(places.flatMap((place) => place.words[1] ?? []))].sort();
  return looks.map((look, index) => {
    const letter = places[index]?.words[1] ?? "";
    return {
      ...look,
      caption: look.caption || letter,
      isShaded: letters.length === 2 && letter === letters[0],
    };
  });
}

/** Whether the puzzle comes with a piece on a place. */
export function isGiven(place: Place | undefined): boolean {
  return !".?".includes(place?.mark ?? ".");
}
