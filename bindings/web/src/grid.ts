/** A grid to draw on with a mouse, a finger or the keyboard. Layers stand side by side. */

import { make } from "./dom";
import type { Grid, Place } from "./protocol";

/** A cell's side in pixels, where there is room, and at the least. */
const CELL_SIZE = 40;
const LEAST_CELL_SIZE = 20;

export interface Look {
  /** A class of `style.css`. */
  kind: string;
  colour?: string;
  caption: string;
  /** For a screen reader. */
  description: string;
}

function makeSvg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

export class GridView {
  private grid: Grid = { size: [1, 1, 1], places: [] };
  private looks: Look[] = [];
  private polygons: SVGPolygonElement[] = [];
  private readonly ring = makeSvg("polygon", { class: "cursor" });
  private readonly speech = make("span", { className: "unseen", ariaLive: "polite" });
  private cursor = 0;
  /** The places under the stroke that is being drawn, in order, and where the pointer last was. */
  private stroke: { places: Set<number>; x: number; y: number } | undefined;

  constructor(
    private readonly area: HTMLElement,
    private readonly onStroke: (places: [Place, ...Place[]]) => void,
  ) {
    area.after(this.speech);
    area.onpointerdown = (event): void => this.press(event);
    area.onpointermove = (event): void => this.drag(event);
    area.onpointerup = (): void => this.finish();
    area.onpointercancel = (): void => void this.lift();
    area.onkeydown = (event): void => this.key(event);
    area.onkeyup = (event): void => void (event.key === "Shift" && this.finish());
    area.onblur = (): void => this.finish();
  }

  show(grid: Grid, look: (place: Place) => Look): void {
    // The size may change under a stroke, as when a click ends the typing of one.
    const moved = (index: number): number => indexOf(grid, ...(this.grid.places[index]?.at ?? [0, 0, 0]));
    const isKept = (index: number): boolean =>
      String(grid.places[moved(index)]?.at) === String(this.grid.places[index]?.at);
    const scrolled = this.area.firstElementChild?.scrollLeft ?? 0;
    this.cursor = moved(this.cursor);
    if (this.stroke) this.stroke.places = new Set([...this.stroke.places].filter(isKept).map(moved));
    this.grid = grid;
    this.looks = grid.places.map(look);
    this.polygons = [];
    const [columns, rows, layers] = grid.size;
    const figures = Array.from({ length: layers }, (_, layer) => {
      const picture = this.layer(layer * columns * rows, (layer + 1) * columns * rows);
      return make("figure", {}, picture, layers > 1 ? make("figcaption", {}, `z = ${layer}`) : "");
    });
    this.area.replaceChildren(...figures);
    for (const figure of figures) figure.scrollLeft = scrolled;
    for (const index of this.stroke?.places ?? []) this.extend(index);
    this.moveCursor(this.cursor);
  }

  private layer(start: number, end: number): SVGSVGElement {
    const places = this.grid.places.slice(start, end);
    const [[left, width], [top, height]] = [span(places, 0), span(places, 1)];
    const picture = makeSvg("svg", { viewBox: `${left} ${top} ${width} ${height}`, "aria-hidden": "true" });
    picture.style.width = `${width * CELL_SIZE}px`;
    picture.style.minWidth = `${width * LEAST_CELL_SIZE}px`;
    places.forEach(({ corners, centre: [x, y] }, offset) => {
      const { kind, colour, caption } = this.looks[start + offset] ?? {};
      const polygon = makeSvg("polygon", {
        points: corners.join(" "),
        class: kind ?? "",
        "data-place": start + offset,
      });
      polygon.style.fill = colour ?? "";
      this.polygons.push(polygon);
      picture.append(polygon);
      if (!caption) return;
      const size = Math.min(corners.length === 3 ? 0.3 : 0.4, 1.3 / caption.length);
      picture.appendChild(makeSvg("text", { x, y, "font-size": size, class: kind ?? "" })).append(caption);
    });
    return picture;
  }

  private moveCursor(index: number): void {
    const [place, polygon] = [this.grid.places[index], this.polygons[index]];
    if (!place || !polygon) return;
    this.cursor = index;
    this.ring.setAttribute("points", place.corners.join(" "));
    polygon.parentNode?.append(this.ring);
    if (document.activeElement !== this.area) return;
    const [column, row, layer] = place.at;
    const where = `${this.grid.size[2] > 1 ? `layer ${layer + 1}, ` : ""}row ${row + 1}, column ${column + 1}`;
    this.speech.textContent = `${where}: ${this.looks[index]?.description ?? ""}`;
  }

  private extend(index: number): void {
    this.stroke?.places.add(index);
    this.polygons[index]?.classList.add("stroked");
  }

  private touch(x: number, y: number): void {
    const under = document.elementFromPoint(x, y);
    if (!(under instanceof SVGElement && this.area.contains(under) && under.dataset.place)) return;
    this.extend(Number(under.dataset.place));
    this.moveCursor(Number(under.dataset.place));
  }

  private press(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary || !(event.target instanceof SVGPolygonElement)) return;
    this.area.setPointerCapture(event.pointerId);
    this.stroke = { places: new Set(), x: event.clientX, y: event.clientY };
    this.extend(Number(event.target.dataset.place));
    this.moveCursor(Number(event.target.dataset.place));
  }

  /** A quick pointer skips cells, so the line between its positions is followed. */
  private drag(event: PointerEvent): void {
    if (!this.stroke || !this.area.hasPointerCapture(event.pointerId)) return;
    const { x, y } = this.stroke;
    const [across, down] = [event.clientX - x, event.clientY - y];
    const steps = Math.ceil(Math.hypot(across, down) / 4);
    for (let step = 1; step <= steps; step++)
      this.touch(x + (across * step) / steps, y + (down * step) / steps);
    Object.assign(this.stroke, { x: event.clientX, y: event.clientY });
  }

  private lift(): Place[] {
    const indices = [...(this.stroke?.places ?? [])];
    this.stroke = undefined;
    for (const index of indices) this.polygons[index]?.classList.remove("stroked");
    return indices.flatMap((index) => this.grid.places[index] ?? []);
  }

  private finish(): void {
    const [first, ...rest] = this.lift();
    if (first) this.onStroke([first, ...rest]);
  }

  private key(event: KeyboardEvent): void {
    const place = this.grid.places[this.cursor];
    const step = STEPS[event.key];
    if (!place || event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) {
      if (event.shiftKey) this.stroke ??= { places: new Set(), x: 0, y: 0 };
      if (event.shiftKey) this.extend(this.cursor);
      const [column, row, layer] = place.at;
      this.moveCursor(indexOf(this.grid, column + step[0], row + step[1], layer + step[2]));
      if (event.shiftKey) this.extend(this.cursor);
    } else if (event.key === " " || event.key === "Enter") {
      this.onStroke([place]);
    } else {
      return;
    }
    event.preventDefault();
  }
}

const STEPS: Partial<Record<string, [number, number, number]>> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, -1, 0],
  ArrowDown: [0, 1, 0],
  PageUp: [0, 0, -1],
  PageDown: [0, 0, 1],
};

/** That of the nearest place in the grid. */
function indexOf(
  { size: [columns, rows, layers] }: Grid,
  column: number,
  row: number,
  layer: number,
): number {
  const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
  return (within(layer, layers) * rows + within(row, rows)) * columns + within(column, columns);
}

/** Where some places begin along an axis, and their length, with room for the outline. */
function span(places: Place[], axis: 0 | 1): [number, number] {
  const values = places.flatMap((place) => place.corners.map((corner) => corner[axis]));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [low - 0.08, high - low + 0.16];
}
