/** A grid to draw or play on with a mouse, a finger or the keyboard. */

import { make } from "./dom";
import { drawGrid, type Look, makeSvg } from "./grid-picture";
import type { Grid, Place, Totals } from "./protocol";

/** A finger that moves further, in pixels, is scrolling. */
const TAP_RADIUS = 10;

export class GridView {
  /** Turns the piece that is being placed. */
  onTurn: ((steps: number) => void) | undefined;
  private grid: Grid = { size: [1, 1, 1], places: [] };
  private looks: Look[] = [];
  private polygons: SVGPolygonElement[] = [];
  private readonly ring = makeSvg("polygon", { class: "cursor" });
  private readonly speech = make("span", { className: "unseen", ariaLive: "polite" });
  private cursor = 0;
  /** The place under the mouse, or under the cursor while keys move that. */
  private pointed: number | undefined;
  private previews: (number[] | null)[] = [];
  /** The places under the stroke that is being drawn, in order, and where the pointer last was. */
  private stroke: { places: Set<number>; x: number; y: number } | undefined;

  /** Unless the grid `hasLines`, a stroke is only its last place. A finger's is always one place. */
  constructor(
    private readonly area: HTMLElement,
    private readonly onStroke: (places: [Place, ...Place[]]) => void,
    private readonly hasLines = true,
  ) {
    area.after(this.speech);
    area.onpointerdown = (event): void => this.press(event);
    area.onpointermove = (event): void => this.drag(event);
    area.onpointerup = (): void => this.finish();
    area.onpointercancel = (): void => void this.lift();
    area.onpointerleave = (): void => this.point(undefined);
    area.onkeydown = (event): void => this.key(event);
    area.onkeyup = (event): void => void (event.key === "Shift" && this.finish());
    area.onblur = (): void => this.finish();
    area.oncontextmenu = (event): void => {
      if (!this.onTurn) return;
      event.preventDefault();
      this.onTurn(1);
    };
  }

  show(grid: Grid, looks: Look[], totals: Totals = [null, null]): void {
    // The size may change under a stroke, as when a click ends the typing of one.
    const moved = (index: number): number => indexOf(grid, ...(this.grid.places[index]?.at ?? [0, 0, 0]));
    const isKept = (index: number): boolean =>
      String(grid.places[moved(index)]?.at) === String(this.grid.places[index]?.at);
    this.cursor = moved(this.cursor);
    if (this.stroke) this.stroke.places = new Set([...this.stroke.places].filter(isKept).map(moved));
    [this.grid, this.looks] = [grid, looks];
    this.area.replaceChildren(...drawGrid(grid, looks, totals));
    this.polygons = [...this.area.querySelectorAll("polygon")];
    for (const index of [...(this.stroke?.places ?? [])]) this.extend(index);
    this.moveCursor(this.cursor);
  }

  /** For each place, those that are tinted while it is pointed at. */
  preview(previews: (number[] | null)[], colour = ""): void {
    this.previews = previews;
    this.area.style.setProperty("--held", colour);
    this.point(this.pointed);
  }

  /** Lets the mouse carry a piece from a list of buttons, and drop it on the grid. */
  carryFrom(list: HTMLElement): void {
    list.onpointerdown = ({ target, pointerType, button }): void => {
      if (pointerType === "touch" || button !== 0 || !(target instanceof HTMLButtonElement)) return;
      target.click();
      const drop = ({ clientX, clientY }: PointerEvent): void => {
        const place = this.grid.places[this.placeAt(clientX, clientY) ?? -1];
        if (place) this.onStroke([place]);
      };
      addEventListener("pointerup", drop, { once: true });
    };
  }

  private point(index: number | undefined): void {
    this.pointed = index;
    for (const polygon of this.area.querySelectorAll(".previewed")) polygon.classList.remove("previewed");
    for (const own of this.previews[index ?? -1] ?? []) this.polygons[own]?.classList.add("previewed");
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
    if (this.hasLines) this.polygons[index]?.classList.add("stroked");
    else this.stroke?.places.clear();
    this.stroke?.places.add(index);
  }

  private placeAt(x: number, y: number): number | undefined {
    const under = document.elementFromPoint(x, y);
    const isPlace = under instanceof SVGElement && this.area.contains(under) && under.dataset.place;
    return isPlace ? Number(under.dataset.place) : undefined;
  }

  private touch(x: number, y: number): void {
    const index = this.placeAt(x, y);
    if (index === undefined) return;
    this.extend(index);
    this.moveCursor(index);
  }

  private press(event: PointerEvent): void {
    // A second finger begins a pinch.
    if (!event.isPrimary) return void this.lift();
    if (event.button !== 0 || !(event.target instanceof SVGPolygonElement)) return;
    this.area.setPointerCapture(event.pointerId);
    this.stroke = { places: new Set(), x: event.clientX, y: event.clientY };
    this.extend(Number(event.target.dataset.place));
    this.moveCursor(Number(event.target.dataset.place));
  }

  /** A quick pointer skips cells, so the line between its positions is followed. */
  private drag(event: PointerEvent): void {
    const isFinger = event.pointerType === "touch";
    if (!isFinger) this.point(this.placeAt(event.clientX, event.clientY));
    if (!this.stroke || !this.area.hasPointerCapture(event.pointerId)) return;
    const { x, y } = this.stroke;
    const [across, down] = [event.clientX - x, event.clientY - y];
    if (isFinger) return void (Math.hypot(across, down) > TAP_RADIUS && this.lift());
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
      this.point(this.cursor);
    } else if (event.key.toLowerCase() === "r" && this.onTurn) {
      this.onTurn(event.shiftKey ? -1 : 1);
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
