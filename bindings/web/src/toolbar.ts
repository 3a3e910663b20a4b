/** Where puzzles come from and go to: examples, empty boards, files and links. */

import { button, dialog, input, menu, notify, pickFile, report, select } from "./dom";
import type { Editor } from "./editor";
import type { Engine } from "./engine";
import { allExamples, datedText, type Example } from "./examples";
import { readFile, saveFile } from "./files";
import { setUpGallery } from "./gallery";
import type { Keeper } from "./keeper";
import { setUpKept } from "./kept-dialog";
import { fromFragment, toFragment } from "./link";
import { allKept } from "./storage";
import { contentOf } from "./stored";

const EMPTY_BOARDS: Record<string, string> = {
  square: 'board = "5x6"',
  hex: 'lattice = "hex"\nboard = """\n. . . . . .\n . . . . . .\n. . . . . .\n . . . . . .\n"""',
  triangle: 'lattice = "triangle"\nboard = """\n.........\n.........\n.........\n.........\n"""',
  cube: 'lattice = "cube"\nboard = "3x3x3"',
};

/** Sets up the toolbar, and opens the first puzzle. `painter` draws the examples' thumbnails. */
export async function setUpToolbar(
  editor: Editor,
  keeper: Keeper,
  reader: Engine,
  painter: Engine,
): Promise<void> {
  const openExample = (example: Example): void => keeper.open({ text: datedText(example), reading: {} });
  const openOwn = async (): Promise<void> => {
    const [first] = allExamples();
    if (!(await keeper.restore()) && first) openExample(first);
  };

  setUpGallery(painter, openExample);
  setUpKept(keeper);
  menu(select("new"), (lattice) =>
    keeper.open({ text: `version = 1\n${EMPTY_BOARDS[lattice] ?? ""}\n`, reading: {} }),
  );
  pickFile("open", (file) => void readFile(file, reader).then((content) => keeper.open(content), report));
  button("save").onclick = (): void => void saveFile(editor, reader).catch(report);
  button("share").onclick = (): void => void share(editor).catch(report);
  button("help").onclick = (): void => dialog("manual").showModal();
  onhashchange = (): void => void (location.hash ? follow(keeper, reader) : openOwn()).catch(report);

  if (!location.hash) return openOwn();
  await follow(keeper, reader).catch(async (error: unknown) => {
    await openOwn();
    report(error);
  });
}

async function follow(keeper: Keeper, engine: Engine): Promise<void> {
  keeper.visit(await contentOf(await fromFragment(location.hash), engine));
  if (allKept().length > 0) notify("This puzzle came from a link. Your own are under “Your puzzles”.");
}

async function share(editor: Editor): Promise<void> {
  await editor.settled();
  const link = input("link");
  link.value = new URL(await toFragment(editor.work), location.href).href;
  button("copy").textContent = "Copy";
  // Only a secure page has a clipboard; on any other the link is selected, ready to be copied.
  button("copy").hidden = !isSecureContext;
  button("copy").onclick = (): void =>
    void navigator.clipboard
      .writeText(link.value)
      .then(() => (button("copy").textContent = "Copied"), report);
  dialog("sharing").showModal();
  link.select();
}
