/** A link's fragment is `#v3.` and `{"text": …, "reading": …}` as JSON, in zlib's format, in base64url. The checksum shows damage. */

import type { Content } from "./editor";
import { Failure } from "./engine";
import { unpacked } from "./files";
import { asStored, MOST_CHARACTERS, type Stored, VERSION } from "./stored";

/** Longer addresses are cut by some browsers and mail programs. */
const LONGEST_LINK = 60_000;

export async function toFragment({ text, reading }: Content): Promise<string> {
  const packed = new Blob([JSON.stringify({ text, reading })])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > LONGEST_LINK || text.length > MOST_CHARACTERS)
    throw new Failure("this puzzle is too large for a link; save it as a file");
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Stored> {
  const [, version, base64] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new Failure("this link was made by a later version of the page");
  const fields = await unpack(base64 ?? "").catch(() => undefined);
  const stored = asStored({ ...fields, version: Number(version) });
  if (!stored) throw new Failure("this link is damaged, perhaps cut short; ask for it again");
  return stored;
}

async function unpack(base64: string): Promise<object> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]);
  // JSON takes up to six bytes for one.
  const json = await unpacked(packed, "deflate", 6 * MOST_CHARACTERS);
  return JSON.parse(await json.text()) as object;
}
