/** Opening and saving files. */

import { download } from "./dom";
import type { Content, Editor } from "./editor";
import { type Engine, Failure } from "./engine";

/** A larger file, packed or not, is refused. */
const MOST_BYTES = 64 << 20;
const GZIP_MARK = 0x1f8b;

/** Fails as soon as it has unpacked more than so many bytes. */
export async function unpacked(packed: Blob, format: CompressionFormat, mostBytes: number): Promise<Blob> {
  const chunks: BlobPart[] = [];
  let size = 0;
  const write = (chunk: Uint8Array<ArrayBuffer>): void => {
    size += chunk.length;
    if (size > mostBytes) throw new RangeError("too large");
    chunks.push(chunk);
  };
  await packed.stream().pipeThrough(new DecompressionStream(format)).pipeTo(new WritableStream({ write }));
  return new Blob(chunks);
}

/** The file's name goes with its text, so that it is read as the command would read it. */
export async function readFile(file: File, engine: Engine): Promise<Content> {
  const refusal = (cause: string): Failure => new Failure(`could not open ${file.name}: ${cause}`);
  if (file.size > MOST_BYTES)
    throw refusal("it is too large for a browser; give it to the polycover command");
  let blob: Blob = file;
  // BurrTools packs its files.
  if (file.size > 2 && new DataView(await file.slice(0, 2).arrayBuffer()).getUint16(0) === GZIP_MARK) {
    const attempt = unpacked(file, "gzip", MOST_BYTES);
    blob = await attempt.catch(() => Promise.reject(refusal("it is damaged, or too large when unpacked")));
  }
  // Unlike `blob.text()`, this follows a byte-order mark.
  const reader = new FileReader();
  reader.readAsText(blob, "utf-8");
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (typeof reader.result !== "string") throw refusal("it cannot be read");
  const content = { text: reader.result.replace(/\r\n?/g, "\n"), reading: { file: file.name } };
  // Other encodings spoil only the names in some formats. The library knows which.
  const isSpoilt = content.text.includes("\ufffd") || content.text.includes("\0");
  const { mistake } = isSpoilt ? await engine.call("view", content.text, content.reading, 0) : {};
  if (mistake) throw refusal(mistake.message);
  return content;
}

export async function saveFile(editor: Editor, engine: Engine): Promise<void> {
  await editor.settled();
  const { work, view } = editor;
  const isPuzzle = view.format === "puzzle";
  const text = isPuzzle ? await engine.call("versioned", work.text) : work.text;
  const name =
    work.reading.file ?? (isPuzzle ? "puzzle.toml" : view.format === "dlx" ? "problem.dlx" : "problem.txt");
  download(name, "application/octet-stream", text);
}
