/** The puzzle's name and rules, as controls. */

import { block, button, buttons, input, make, select } from "./dom";
import type { Editor } from "./editor";
import { Field } from "./fields";
import type { Drawing, Edit, Group, KeyValue } from "./protocol";

const TOTALS = ["column_totals", "row_totals"] as const;

function setKey(key: string, value: KeyValue): Edit {
  return { action: "setKey", key, value };
}

export function setUpRules(editor: Editor): void {
  const name = new Field(editor, input("puzzle-name"), (text) => setKey("name", text.trim() || null));
  const totals = TOTALS.map((key) => new Field(editor, input(key), (text) => setKey(key, readTotals(text))));
  for (const key of ["gaps", "overlap"])
    input(key).onchange = (): void => void editor.edit(setKey(key, input(key).checked || null));
  select("spacing").onchange = (): void =>
    void editor.edit(setKey("spacing", select("spacing").value || null));
  const groups: GroupRow[] = [];
  button("add-group").onclick = (): void => {
    const pieces = editor.view.drawing?.pieces.map((piece) => piece.name) ?? [];
    void editor.edit({ action: "setGroup", group: groups.length, pieces, count: "any" });
  };

  editor.on(["view"], () => {
    const { drawing } = editor.view;
    if (!drawing) return;
    name.show(drawing.name);
    name.input.placeholder = drawing.title;
    input("gaps").checked = drawing.gaps;
    input("overlap").checked = drawing.overlap;
    select("spacing").value = drawing.spacing ?? "";
    block("totals-fields").hidden = drawing.lattice !== "square";
    totals.forEach((field, axis) =>
      field.show(drawing.totals[axis]?.map((own) => own ?? "?").join(" ") ?? ""),
    );
    showChips(block("symmetry"), drawing.symmetries, drawing.symmetry, (names) => {
      void editor.edit(setKey("symmetry", names.length > 0 ? names : null));
    });
    for (const row of groups.splice(drawing.groups.length)) row.element.remove();
    drawing.groups.forEach((group, index) =>
      (groups[index] ??= new GroupRow(editor, index)).show(group, drawing),
    );
    button("add-group").disabled = drawing.pieces.length === 0;
  });
}

/** A word that is no number is left for the library to take or refuse. */
function readTotals(text: string): KeyValue {
  const words = text.split(/[\s,]+/).filter(Boolean);
  return words.length > 0 ? words.map((word) => (/^\d{1,9}$/.test(word) ? Number(word) : word)) : null;
}

/** Buttons that each put a name into a list, or take it out. */
function showChips(
  row: HTMLElement,
  names: string[],
  chosen: string[],
  choose: (names: string[]) => void,
): void {
  const toggle = (name = ""): void =>
    choose(chosen.includes(name) ? chosen.filter((own) => own !== name) : [...chosen, name]);
  buttons(row, names.length, (index) => toggle(names[index])).forEach((chip, index) => {
    chip.textContent = names[index] ?? "";
    chip.ariaPressed = String(chosen.includes(chip.textContent));
  });
}

/** Some pieces, and the number of their copies together. */
class GroupRow {
  readonly element: HTMLElement;
  private readonly chips = make("div", {
    className: "chips",
    role: "group",
    ariaLabel: "Pieces of the group",
  });
  private readonly count: Field;
  private group: Group = { pieces: [], count: "" };

  constructor(
    private readonly editor: Editor,
    private readonly index: number,
  ) {
    const field = make("input", { type: "text", autocomplete: "off" });
    const remove = make(
      "button",
      { onclick: () => void editor.edit(this.edit({ pieces: [] })) },
      "Remove group",
    );
    const row = make("div", { className: "row" }, make("label", {}, "Number together ", field), remove);
    this.element = block("groups").appendChild(make("div", { className: "group" }, this.chips, row));
    this.count = new Field(editor, field, (count) => this.edit({ count }));
  }

  show(group: Group, { pieces, groups }: Drawing): void {
    this.group = group;
    this.count.show(group.count, groups.length);
    const names = pieces.map((piece) => piece.name);
    showChips(this.chips, names, group.pieces, (own) => void this.editor.edit(this.edit({ pieces: own })));
  }

  private edit(change: Partial<Group>): Edit {
    return { action: "setGroup", group: this.index, ...this.group, ...change };
  }
}
