/** Loads the engine, and joins the parts of the page. */

import { setUpBoard } from "./board-panel";
import { setUpDates } from "./dates";
import { block, button, notify } from "./dom";
import { Editor } from "./editor";
import { compile, Engine } from "./engine";
import { loadExamples } from "./examples";
import { Keeper } from "./keeper";
import { setUpPieces } from "./pieces-panel";
import { Player } from "./play-panel";
import { Results } from "./results-panel";
import { setUpRules } from "./rules-panel";
import { setUpStage } from "./stage";
import { setUpTabs } from "./tabs";
import { setUpText } from "./text-panel";
import { setUpToolbar } from "./toolbar";

/** The milliseconds that reading a text may take. */
const PATIENCE = 8000;

function setUpHistory(editor: Editor): void {
  const undo = (): void => void editor.settled().then(() => editor.undo());
  const redo = (): void => void editor.settled().then(() => editor.redo());
  button("undo").onclick = undo;
  button("redo").onclick = redo;
  editor.on(["open", "change"], () => {
    button("undo").disabled = !editor.canUndo;
    button("redo").disabled = !editor.canRedo;
  });
  editor.on(["open", "change", "view"], () => (block("editor").ariaBusy = String(!editor.isSettled)));
  onkeydown = (event): void => {
    const key = event.key.toLowerCase();
    const hasOwnUndo =
      event.target instanceof HTMLInputElement && ["text", "number"].includes(event.target.type);
    if (!(event.ctrlKey || event.metaKey) || event.altKey || hasOwnUndo || (key !== "z" && key !== "y"))
      return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) redo();
    else undo();
  };
}

async function start(): Promise<void> {
  const module = await compile();
  // Editing has a worker of its own, so that it goes on during a search.
  const reader = new Engine(module, PATIENCE);
  const editor = new Editor(reader);
  await loadExamples(reader);
  setUpTabs(editor);
  new Player(editor, new Engine(module));
  new Results(editor, new Engine(module), new Engine(module));
  for (const setUp of [setUpDates, setUpBoard, setUpPieces, setUpRules, setUpText, setUpHistory])
    setUp(editor);
  setUpStage();
  await setUpToolbar(editor, new Keeper(editor, reader), reader, new Engine(module));
  await editor.settled();
  block("page").inert = false;
}

button("dismiss").onclick = (): void => notify();
start().catch((error: unknown) => notify(`The solver could not be loaded: ${String(error)}`));
