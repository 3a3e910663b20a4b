/** A link's fragment is `#v1.` and the work as JSON, in zlib's format, in base64url. The checksum shows damage. */

import { Failure } from "./engine";
import type { Work } from "./protocol";
import { asWork, MOST_BYTES } from "./work";

/** Longer addresses are cut by some browsers and mail programs. */
const MOST_CHARACTERS = 60_000;

export async function toFragment(work: Work): Promise<string> {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MOST_CHARACTERS)
    throw new Failure("this puzzle is too large for a link; save it as a file");
  return `#v1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Work> {
  const [, version, base64] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? [];
  if (Number(version) > 1) throw new Failure("this link was made by a later version of the page");
  const work = await unpack(base64 ?? "").catch(() => undefined);
  if (!work) throw new Failure("this link is damaged, perhaps cut short; ask for it again");
  return work;
}

async function unpack(base64: string): Promise<Work | undefined> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream): void {
      size += chunk.length;
      // JSON takes up to six bytes for one.
      if (size > 6 * MOST_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
  return asWork(
    await new Response(packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json(),
  );
}
