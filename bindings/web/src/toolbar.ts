/** Where puzzles come from and go to: examples, empty boards, files and links. */

import { button, byId, download, fillMenu, input, menu, notify, report, select } from "./dom";
import type { Editor } from "./editor";
import { type Engine, Failure } from "./engine";
import type { Keeper } from "./keeper";
import { fromFragment, toFragment } from "./link";
import type { Work } from "./protocol";
import { allKept } from "./storage";
import { MOST_BYTES } from "./work";

const EMPTY_BOARDS: Record<string, string> = {
  square: 'board = "5x6"',
  hex: 'lattice = "hex"\nboard = """\n. . . . . .\n . . . . . .\n. . . . . .\n . . . . . .\n"""',
  triangle: 'lattice = "triangle"\nboard = """\n.........\n.........\n.........\n.........\n"""',
  cube: 'lattice = "cube"\nboard = "3x3x3"',
};

/** Sets up the toolbar, and opens the first puzzle. */
export async function setUpToolbar(editor: Editor, engine: Engine, keeper: Keeper): Promise<void> {
  const { examples } = await engine.call("examples");
  const openExample = (name: string): void => {
    const text = examples.find((example) => example.name === name)?.text ?? "";
    keeper.open({ text, leave: today(name) });
  };
  const openOwn = (): void => void (keeper.restore() || openExample("pentominoes"));

  fillMenu(
    select("examples"),
    examples.map(({ name }) => [name, name]),
  );
  menu(select("examples"), openExample);
  menu(select("new"), (lattice) => {
    keeper.open({ text: `version = 1\n${EMPTY_BOARDS[lattice] ?? ""}\n`, leave: [] });
    // Where that button shows, the drawing is below the solution.
    if (button("solve-below").offsetParent) button("draw-tab").scrollIntoView();
  });
  button("open").onclick = (): void => input("file").click();
  input("file").onchange = (): void => {
    const file = input("file").files?.[0];
    if (file) readFile(file).then((work) => keeper.open(work), report);
    input("file").value = "";
  };
  button("save").onclick = (): void => void save(editor, engine).catch(report);
  button("share").onclick = (): void => void share(editor).catch(report);
  onhashchange = (): void => void (location.hash ? follow(keeper).catch(report) : openOwn());

  if (!location.hash) return openOwn();
  await follow(keeper).catch((error: unknown) => {
    openOwn();
    report(error);
  });
}

/** A calendar has no solution until a date is left uncovered. */
function today(example: string): string[] {
  const part = (format: Intl.DateTimeFormatOptions): string => new Date().toLocaleDateString("en-US", format);
  const date = [part({ month: "short" }), part({ day: "numeric" })];
  return { calendar: date, weekdays: [...date, part({ weekday: "short" })] }[example] ?? [];
}

async function follow(keeper: Keeper): Promise<void> {
  keeper.visit(await fromFragment(location.hash));
  if (allKept().length > 0) notify("This puzzle came from a link. Your own are under “Your puzzles”.");
}

async function readFile(file: File): Promise<Work> {
  const refusal = (cause: string): Failure => new Failure(`could not open ${file.name}: ${cause}`);
  if (file.size > MOST_BYTES)
    throw refusal("it is too large for a browser; give it to the polycover command");
  if (file.name.endsWith(".xmpuzzle")) throw refusal("only the polycover command reads BurrTools files");
  // Unlike `file.text()`, this follows a byte-order mark.
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw refusal("it cannot be read");
  const text = reader.result.replace(/\r\n?/g, "\n");
  const damaged = text.split("\n").findIndex((line) => line.includes("\ufffd") || line.includes("\0"));
  if (damaged >= 0) throw refusal(`line ${damaged + 1} is not UTF-8 text; save the file as UTF-8`);
  return { text, leave: [] };
}

async function save(editor: Editor, engine: Engine): Promise<void> {
  await editor.edited();
  const { work } = editor;
  const { isPuzzle } = await engine.call("view", work.text, 0, 0);
  const { text } = isPuzzle ? await engine.call("versioned", work.text) : work;
  download(isPuzzle ? "puzzle.toml" : "problem.txt", "application/octet-stream", text);
  if (work.leave.length > 0)
    notify("A file does not say which cells are left uncovered. Name them with --leave.");
}

async function share(editor: Editor): Promise<void> {
  await editor.edited();
  const link = input("link");
  link.value = new URL(await toFragment(editor.work), location.href).href;
  button("copy").textContent = "Copy";
  // Only a secure page has a clipboard; on any other the link is selected, ready to be copied.
  button("copy").hidden = !isSecureContext;
  button("copy").onclick = (): void =>
    void navigator.clipboard
      .writeText(link.value)
      .then(() => (button("copy").textContent = "Copied"), report);
  byId("sharing", HTMLDialogElement).showModal();
  link.select();
}
