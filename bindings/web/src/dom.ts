/** Helpers for the page. Text goes in as text nodes only, and pictures as images, in which no script runs. */

import { sentences } from "./words";

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

export const block = (id: string): HTMLElement => byId(id, HTMLElement);
export const button = (id: string): HTMLButtonElement => byId(id, HTMLButtonElement);
export const input = (id: string): HTMLInputElement => byId(id, HTMLInputElement);
export const dialog = (id: string): HTMLDialogElement => byId(id, HTMLDialogElement);
export const select = (id: string): HTMLSelectElement => byId(id, HTMLSelectElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Gives a list so many buttons. They are reused, so that the focus and a click that is under way survive. */
export function buttons(list: HTMLElement, count: number, choose: (number: number) => void): Element[] {
  while (list.children.length > count) list.lastElementChild?.remove();
  while (list.children.length < count) list.append(make("button", {}));
  return [...list.children].map((entry, number) => Object.assign(entry, { onclick: () => choose(number) }));
}

export function imageSource(svg: string): string {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** Makes a list act as a menu: its first entry is its title, and it goes back there after a choice. */
export function menu(list: HTMLSelectElement, choose: (value: string) => void): void {
  // On a closed list, these keys would choose at once.
  list.onkeydown = (event): void => {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^(\S|Arrow.*|Page.*|Home|End)$/.test(event.key))
      return;
    if (!("showPicker" in list)) return;
    event.preventDefault();
    list.showPicker();
  };
  list.onchange = (): void => {
    const value = list.value;
    list.selectedIndex = 0;
    choose(value);
  };
}

/** Makes a button ask for a file, through the hidden input that follows it. */
export function pickFile(id: string, take: (file: File) => void): void {
  const picker = input(`${id}-file`);
  button(id).onclick = (): void => picker.click();
  picker.onchange = (): void => {
    if (picker.files?.[0]) take(picker.files[0]);
    picker.value = "";
  };
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows a message until it is dismissed or replaced; none hides it. */
export function notify(message = ""): void {
  block("notice-text").textContent = message;
  block("notice").hidden = message === "";
}

export function report(error: unknown): void {
  notify(sentences(error instanceof Error ? error.message : String(error)));
}
