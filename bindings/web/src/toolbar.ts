/** Where puzzles come from and go to: examples, empty boards, files and links. */

import { button, byId, download, fillMenu, input, menu, notify, report, select } from "./dom";
import type { Editor } from "./editor";
import { type Engine, Failure } from "./engine";
import type { Keeper } from "./keeper";
import { fromFragment, toFragment } from "./link";
import { allKept } from "./storage";
import { MOST_CHARACTERS, textOf } from "./stored";

const EMPTY_BOARDS: Record<string, string> = {
  square: 'board = "5x6"',
  hex: 'lattice = "hex"\nboard = """\n. . . . . .\n . . . . . .\n. . . . . .\n . . . . . .\n"""',
  triangle: 'lattice = "triangle"\nboard = """\n.........\n.........\n.........\n.........\n"""',
  cube: 'lattice = "cube"\nboard = "3x3x3"',
};

/** Sets up the toolbar, and opens the first puzzle. */
export async function setUpToolbar(editor: Editor, engine: Engine, keeper: Keeper): Promise<void> {
  const { examples } = await engine.call("examples");
  const openExample = async (name: string): Promise<void> => {
    let text = examples.find((example) => example.name === name)?.text ?? "";
    for (const label of today(name))
      ({ text } = await engine.call("edit", text, { action: "toggleLeft", label }));
    keeper.open(text);
  };
  const openOwn = async (): Promise<void> => {
    if (!(await keeper.restore())) await openExample("pentominoes");
  };

  fillMenu(
    select("examples"),
    examples.map(({ name }) => [name, name]),
  );
  menu(select("examples"), (name) => void openExample(name).catch(report));
  menu(select("new"), (lattice) => {
    keeper.open(`version = 1\n${EMPTY_BOARDS[lattice] ?? ""}\n`);
    // Where that button shows, the drawing is below the solution.
    if (button("solve-below").offsetParent) button("draw-tab").scrollIntoView();
  });
  button("open").onclick = (): void => input("file").click();
  input("file").onchange = (): void => {
    const file = input("file").files?.[0];
    if (file) readFile(file).then((text) => keeper.open(text), report);
    input("file").value = "";
  };
  button("save").onclick = (): void => void save(editor, engine).catch(report);
  button("share").onclick = (): void => void share(editor).catch(report);
  onhashchange = (): void => void (location.hash ? follow(keeper, engine) : openOwn()).catch(report);

  if (!location.hash) return openOwn();
  await follow(keeper, engine).catch(async (error: unknown) => {
    await openOwn();
    report(error);
  });
}

/** A calendar has no solution until a date is left uncovered. */
function today(example: string): string[] {
  const part = (format: Intl.DateTimeFormatOptions): string => new Date().toLocaleDateString("en-US", format);
  const date = [part({ month: "short" }), part({ day: "numeric" })];
  return { calendar: date, weekdays: [...date, part({ weekday: "short" })] }[example] ?? [];
}

async function follow(keeper: Keeper, engine: Engine): Promise<void> {
  keeper.visit(await textOf(await fromFragment(location.hash), engine));
  if (allKept().length > 0) notify("This puzzle came from a link. Your own are under “Your puzzles”.");
}

async function readFile(file: File): Promise<string> {
  const refusal = (cause: string): Failure => new Failure(`could not open ${file.name}: ${cause}`);
  if (file.size > MOST_CHARACTERS)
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
  return text;
}

async function save(editor: Editor, engine: Engine): Promise<void> {
  await editor.edited();
  const { work } = editor;
  const { isPuzzle } = await engine.call("view", work.text, 0, 0);
  const { text } = isPuzzle ? await engine.call("versioned", work.text) : work;
  download(isPuzzle ? "puzzle.toml" : "problem.txt", "application/octet-stream", text);
}

async function share(editor: Editor): Promise<void> {
  await editor.edited();
  const link = input("link");
  link.value = new URL(await toFragment(editor.work.text), location.href).href;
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
