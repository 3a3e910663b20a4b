/** A grid as SVG: a figure for each layer. */

import { make } from "./dom";
import type { Grid, Place, Totals } from "./protocol";

/** A cell's side in pixels, where there is room. A larger grid shrinks to fit. */
const CELL_SIZE = { flat: 52, layered: 38 };

export interface Look {
  /** Classes of the style sheet. */
  kind: string;
  colour?: string;
  isShaded?: boolean;
  caption: string;
  /** For a screen reader. */
  description: string;
  /** The places of one copy of a piece share this, and an outline. */
  copy?: number | string;
}

export function makeSvg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  text = "",
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/** Each place is a polygon, with its number in `data-place`. */
export function drawGrid(grid: Grid, looks: Look[], totals: Totals): HTMLElement[] {
  const [columns, rows, layers] = grid.size;
  return Array.from({ length: layers }, (_, layer) => {
    const start = layer * columns * rows;
    const [places, own] = [grid.places.slice(start, start + columns * rows), looks.slice(start)];
    // A pyramid's layers take only the room that they need.
    const seen = places.filter((_, offset) => own[offset]?.kind !== "nothing");
    const framed = layers > 1 && seen.length > 0 ? seen : places;
    const [[left, width], [top, height]] = [span(framed, 0, totals[1]), span(framed, 1, totals[0])];
    const picture = makeSvg("svg", { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": "true" });
    const full = width * CELL_SIZE[layers > 1 ? "layered" : "flat"];
    picture.style.width = `min(${full}px, var(--tallest) * ${width / height})`;
    places.forEach(({ corners }, offset) => {
      const { kind = "", colour = "", isShaded } = own[offset] ?? {};
      const attributes = {
        points: corners.join(" "),
        class: kind + (isShaded ? " shaded" : ""),
        "data-place": start + offset,
      };
      picture.appendChild(makeSvg("polygon", attributes)).style.setProperty("--colour", colour);
    });
    picture.append(...outlines(places, own), ...captions(places, own));
    if (layer === 0) picture.append(...margins(grid, looks, totals));
    return make("figure", {}, picture, layers > 1 ? make("figcaption", {}, `Layer ${layer + 1}`) : "");
  });
}

/** A copy's outline has the sides that only one of its cells has. */
function outlines(places: Place[], looks: Look[]): SVGElement[] {
  const copies = new Map<Look["copy"], { kind: string; sides: Set<string> }>();
  places.forEach(({ corners }, offset) => {
    const { copy, kind = "" } = looks[offset] ?? {};
    if (copy === undefined) return;
    const outline = copies.get(copy) ?? { kind, sides: new Set() };
    copies.set(copy, outline);
    const points = corners.map((corner) => corner.map((axis) => Math.round(axis * 100) / 100).join(" "));
    points.forEach((point, index) => {
      const side = `M${[point, points.at(index - 1)].sort().join("L")}`;
      if (!outline.sides.delete(side)) outline.sides.add(side);
    });
  });
  return [...copies.values()].map(({ kind, sides }) =>
    makeSvg("path", { d: [...sides].join(""), class: kind }),
  );
}

function captions(places: Place[], looks: Look[]): SVGElement[] {
  return places.flatMap(({ corners, centre: [x, y] }, offset) => {
    const { kind = "", caption } = looks[offset] ?? {};
    if (!caption) return [];
    const size = Math.min(corners.length === 3 ? 0.3 : 0.36, 1.05 / caption.length);
    return word([x, y], size, kind, caption);
  });
}

/** The totals below the grid and to its right. They end with its last column and row. */
function margins({ size, places }: Grid, looks: Look[], totals: Totals): SVGElement[] {
  return ([0, 1] as const).flatMap((axis) =>
    (totals[axis] ?? []).map((total, index, all) => {
      const line = size[axis] - all.length + index;
      const covered = places.filter(
        ({ at }, place) => at[axis] === line && looks[place]?.kind.includes("filled"),
      );
      const state = total === covered.length ? "met" : covered.length > (total ?? Infinity) ? "over" : "";
      const centre: [number, number] =
        axis === 0 ? [line + 0.5, size[1] + 0.45] : [size[0] + 0.45, line + 0.5];
      return word(centre, 0.45, `total ${state}`, String(total ?? "?"));
    }),
  );
}

/** It is set large and scaled down, since browsers round or enlarge very small fonts. */
function word([x, y]: [number, number], size: number, kind: string, text: string): SVGElement {
  const transform = `translate(${x} ${y}) scale(${size / 100})`;
  return makeSvg("text", { transform, "font-size": 100, class: kind }, text);
}

/** Where some places begin along an axis, and their length, with room for the outline and for any totals. */
function span(places: Place[], axis: 0 | 1, totals: unknown): [number, number] {
  const values = places.flatMap((place) => place.corners.map((corner) => corner[axis]));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [low - 0.08, high - low + (totals ? 0.9 : 0.16)];
}
