import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { DOMINOES, test } from "./visitor";

const burr = readFileSync("../../tests/compat/designs/two.xmpuzzle");
const command = (...words: string[]) =>
  execFileSync(process.env.POLYCOVER ?? "polycover", words, { stdio: "pipe" })
    .toString()
    .trim();

/** A file's name, its content, and the flags that the command needs. */
const FILES: [string, Buffer | string, ...string[]][] = [
  ["wide.toml", Buffer.from(`\ufeff${DOMINOES.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["digits.dlx", "1 0\n1\n0\n1 0\n"],
  ["windows.csv", Buffer.from("K\xf6ln;Z\xfcrich\r\n1;0\r\n0;1\r\n1;1\r\n1;1\r\n", "latin1")],
  ["options.json", '{"a": ["x"], "b": ["y"], "c": ["x", "y"]}'],
  ["four.txt", "1234\n....\n....\n....\n", "--format", "sudoku"],
  ["plain.xmpuzzle", burr, "--problem", "1"],
  ["packed.xmpuzzle", gzipSync(burr), "--problem", "1"],
  ["large.dlx", `a b\n${"a b\n".repeat(300_000)}`],
];

test("a file has the command's answer", async ({ visitor }, info) => {
  for (const [name, content, ...flags] of FILES) {
    writeFileSync(info.outputPath(name), content);
    await visitor.opens(name, content);
    await visitor.shows("title", name.endsWith(".toml") ? "2×4 board" : name);
    await visitor.counts(BigInt(command("count", info.outputPath(name), ...flags)).toLocaleString("en"));
  }
});

test("a file that is no text gets a message, and replaces nothing", async ({ visitor }) => {
  await visitor.type(DOMINOES);
  for (const [name, content] of [
    ["b.png", Buffer.from([0x89, 0x50, 0, 1])],
    ["c.toml", Buffer.from(`name = "K\xf6ln"\n${DOMINOES}`, "latin1")],
    ["d.xmpuzzle", gzipSync(burr).subarray(0, 50)],
  ] as const) {
    await visitor.opens(name, content);
    await visitor.shows("notice", `Could not open ${name}`);
    await expect(visitor.text).toHaveValue(DOMINOES);
  }
});

test("the reading of a doubtful file is chosen, and goes into its link", async ({ page, visitor }) => {
  await visitor.opens("rows.csv", "0,1\n1,0\n1,1\n");
  await visitor.shows("mistake", "“Read as”");
  await visitor.choose("Read as", "A matrix with no header");
  const link = await visitor.link();
  await page.goto("about:blank");
  await visitor.arrive(link);
  await visitor.counts("2");
});

test("one problem of several is chosen", async ({ visitor }) => {
  await visitor.edits(() => visitor.opens("two.xmpuzzle", burr));
  await visitor.fill("Problem", "2");
  await visitor.counts(command("count", "../../tests/compat/designs/two.xmpuzzle", "--problem", "2"));
});

test("a DLX file is offered only what applies to it", async ({ page, visitor }) => {
  await visitor.example("Eight queens");
  await expect(page.locator("#questions button:visible, .tabs button:visible")).toHaveText([
    "Text",
    "Solve",
    "Count",
  ]);
});

test("a sudoku of any size is a grid", async ({ page, visitor }) => {
  for (const side of [4, 6, 8, 9, 12, 16, 25]) {
    const rows = Array.from({ length: side }, (_, row) => (row ? "." : "1") + ".".repeat(side - 1));
    await visitor.edits(() => visitor.opens(`${side}.txt`, rows.join("\n")));
    await expect(page.locator("#grid-panel td:visible")).toHaveCount(side * side);
    await visitor.press("Solve");
    await expect(page.locator("#stage td:not(:empty)")).toHaveCount(side * side);
  }
});
