/** Loads the engine, and joins the parts of the page. */

import { setUpBoard } from "./board-panel";
import { block, button, notify } from "./dom";
import { Editor } from "./editor";
import { Engine } from "./engine";
import { Keeper } from "./keeper";
import { setUpPieces } from "./pieces-panel";
import { Results } from "./results-panel";
import { setUpText } from "./text-panel";
import { setUpToolbar } from "./toolbar";

/** The milliseconds that reading a text may take. */
const PATIENCE = 8000;

function setUpHistory(editor: Editor): void {
  const undo = (): void => void editor.edited().then(() => editor.undo());
  const redo = (): void => void editor.edited().then(() => editor.redo());
  button("undo").onclick = undo;
  button("redo").onclick = redo;
  editor.on(["open", "change"], () => {
    button("undo").disabled = !editor.canUndo;
    button("redo").disabled = !editor.canRedo;
  });
  editor.on(["open", "change", "view"], () => (block("editor").ariaBusy = String(!editor.isSettled)));
  onkeydown = (event): void => {
    const key = event.key.toLowerCase();
    const hasOwnUndo = event.target instanceof HTMLInputElement && event.target.type === "text";
    if (!(event.ctrlKey || event.metaKey) || event.altKey || hasOwnUndo || (key !== "z" && key !== "y"))
      return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) redo();
    else undo();
  };
}

async function start(): Promise<void> {
  // Streaming would need the server to name the file's type.
  const module = await WebAssembly.compile(await (await fetch("engine_bg.wasm")).arrayBuffer());
  // Editing has a worker of its own, so that it goes on during a search.
  const reader = new Engine(module, PATIENCE);
  const editor = new Editor(reader);
  new Results(editor, new Engine(module));
  setUpBoard(editor);
  setUpPieces(editor);
  setUpText(editor);
  setUpHistory(editor);
  await setUpToolbar(editor, reader, new Keeper(editor, reader));
  block("page").inert = false;
}

button("dismiss").onclick = (): void => notify();
start().catch((error: unknown) => notify(`The solver could not be loaded: ${String(error)}`));
