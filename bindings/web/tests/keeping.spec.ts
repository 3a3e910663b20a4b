import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { DOMINOES, test, Visitor } from "./visitor";

const fragment = (json: string) => `#v1.${deflateSync(json).toString("base64url")}`;
const sample = (name: string) => readFileSync(`../../tests/compat/web/${name}`, "utf8").trim();

test("work survives a reload, and a new tab", async ({ page, context, visitor }) => {
  await visitor.type(DOMINOES);
  await page.reload();
  await expect(visitor.text).toHaveValue(DOMINOES);
  const other = new Visitor(await context.newPage());
  await other.arrive();
  await expect(other.text).toHaveValue(DOMINOES);
});

test("a second tab never overwrites what the first has stored", async ({ page, context, visitor }) => {
  const [here, there] = [page, await context.newPage()].map((own) => new Visitor(own)) as [Visitor, Visitor];
  await visitor.type(`name = "first"\n${DOMINOES}`);
  await there.arrive();
  await there.append("# there\n");
  const stored = () =>
    page.evaluate(() => Object.values(localStorage).map((own) => JSON.parse(own).text.slice(-8)));
  await expect.poll(async () => (await stored()).sort()).toEqual(["# there\n", '= "any"\n']);
  await here.append("# here!\n");
  await expect.poll(async () => (await stored()).sort()).toEqual(["# here!\n", "# there\n"]);
  page.once("dialog", (dialog) => dialog.accept());
  await here.press("Your puzzles");
  await page.getByRole("button", { name: "Remove first" }).first().click();
  await expect.poll(stored).toEqual(["# there\n"]);
});

test("a paste over the text replaces no kept puzzle, and one that is too large is refused", async ({
  visitor,
}) => {
  await visitor.type(`name = "old"\n${DOMINOES}`);
  await visitor.type(`name = "new"\n${DOMINOES}`);
  await visitor.keeps(["new", "old"]);
  await visitor.press("Undo");
  await visitor.append("# more\n");
  await visitor.keeps(["old", "new"]);
  await visitor.text.fill("#".repeat(1_000_001));
  await visitor.shows("notice", "too large");
  await expect(visitor.text).toHaveValue(/"old"/);
});

test("a saved file has the cells that are left uncovered", async ({ visitor }) => {
  await visitor.type(`labels = "a b c d e f g h"\n${DOMINOES}`);
  await visitor.press("Draw");
  await visitor.page.getByRole("radio", { name: "Uncover" }).check();
  for (const cell of [0, 4]) await visitor.edits(() => visitor.cell("board", cell).click());
  const input = await visitor.saves("Save file");
  expect(
    execFileSync(process.env.POLYCOVER ?? "polycover", ["count", "-"], { input })
      .toString()
      .trim(),
  ).toBe("3");
});

test("a link holds the puzzle, and destroys no work even when it is changed", async ({ page, visitor }) => {
  const shared = `name = "Grüße 가"\n${DOMINOES}`;
  await visitor.example("Soma cube");
  await visitor.type(shared);
  const link = await visitor.link();
  await visitor.type(`name = "mine"\n${DOMINOES}`);
  await visitor.arrive(link);
  await expect(visitor.text).toHaveValue(shared);
  await visitor.type(`${shared}# more\n`);
  await page.reload();
  await expect(visitor.text).toHaveValue(`${shared}# more\n`);
  await visitor.reopens("mine");
  await expect(visitor.text).toHaveValue(/mine/);
});

test("a damaged link gets a message, and the visitor's own work", async ({ page, visitor }) => {
  await visitor.type(DOMINOES);
  const good = fragment(JSON.stringify({ text: "board = '1x1'", leave: [] }));
  const huge = fragment(JSON.stringify({ text: " ".repeat(20_000_000), leave: [] }));
  for (const bad of [
    good.slice(0, -3),
    "#v1.",
    "#v1.%",
    "#hello",
    fragment("null"),
    fragment('{"text":1}'),
    huge,
  ]) {
    await page.goto("about:blank");
    await visitor.arrive(bad);
    await visitor.shows("notice", "This link is damaged");
    await expect(visitor.text).toHaveValue(DOMINOES);
  }
  await visitor.arrive(good.replace("v1", "v4"));
  await visitor.shows("notice", "later version");
});

for (const version of [1, 2, 3])
  test(`links and stored work of version ${version} keep opening`, async ({ page, visitor }) => {
    await visitor.arrive(sample(`link-${version}.txt`));
    await expect(visitor.text).toHaveValue(/Sample link/);
    await visitor.counts("3");
    await page.evaluate(
      (stored) => {
        for (const [area, records] of Object.entries(stored as Record<string, object>)) {
          const storage = window[area as "localStorage"];
          for (const [key, record] of Object.entries(records)) storage.setItem(key, JSON.stringify(record));
        }
      },
      JSON.parse(sample(`stored-${version}.json`)),
    );
    await visitor.arrive();
    await expect(visitor.text).toHaveValue(/Sample tab/);
    await visitor.reopens("Sample kept");
    await expect(visitor.text).toHaveValue(/Sample kept/);
    await visitor.counts("3");
  });

test("a shape of version 1 is still a list of cells", async ({ visitor }) => {
  await visitor.arrive(
    fragment(JSON.stringify({ text: DOMINOES.replace('"##"', "[[1, 1], [1, 0]]"), leave: [] })),
  );
  await expect(visitor.text).toHaveValue(/cells = /);
  await visitor.counts("5");
});

test("storage that is damaged or full is no obstacle", async ({ page, visitor }) => {
  await page.evaluate(() => {
    sessionStorage.setItem("polycover.tab", "null");
    localStorage.setItem("polycover.puzzle.a", "{");
  });
  await visitor.arrive();
  await visitor.shows("title", "Calendar");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await visitor.type(DOMINOES);
  await visitor.shows("notice", "Save the puzzle as a file");
  await visitor.counts("5");
});

test("the command reads a saved file, which has its version", async ({ visitor }) => {
  await visitor.example("Scott's chessboard");
  const input = await visitor.saves("Save file");
  expect(input).toContain("version = 1");
  const printed = execFileSync(process.env.POLYCOVER ?? "polycover", ["count", "-"], { input });
  expect(printed.toString().trim()).toBe("520");
});

test("the browser is asked to keep its storage", async ({ page, visitor }) => {
  await page.evaluate(() => {
    navigator.storage.persist = async () => !!(document.body.dataset.asked = "yes");
  });
  await visitor.type(DOMINOES);
  await expect(page.locator("body")).toHaveAttribute("data-asked", "yes");
});

test("all kept puzzles are saved, and restored with none lost or doubled", async ({ page, visitor }) => {
  const restore = (content: string) => visitor.opens("all.json", content, "File of saved puzzles");
  for (const name of ["one", "two"]) await visitor.type(`name = "${name}"\n${DOMINOES}`);
  await visitor.press("Your puzzles");
  const saved = await visitor.saves("Save all");
  await page.evaluate(() => localStorage.clear());
  for (const [content, status] of [
    [saved.slice(0, -9), "cut short"],
    [saved.replace('"version": 1', '"version": 2'), "later version"],
    [saved, "2 puzzles restored"],
    [saved, "here already"],
    [sample("puzzles-1.json"), "2 puzzles restored"],
  ] as const) {
    await restore(content);
    await visitor.shows("kept-status", status);
  }
  await visitor.press("Close");
  await visitor.keeps(["two", "one", "Sample kept", "rows.csv"]);
  await visitor.reopens("rows.csv");
  await visitor.counts("2");
});

test("names stay text, on the page and in the picture", async ({ page, visitor }) => {
  const name = "<i id=in>&";
  await visitor.type(`name = "${name}"\n${DOMINOES.replace('"D"', `"${name}"`)}`);
  await visitor.press("Draw");
  await visitor.press("Solve");
  await visitor.shows("pieces", name);
  await visitor.keeps([name]);
  await expect(page.locator("#in")).toHaveCount(0);
  const svg = await visitor.saves("Save picture");
  const parsed = (svg: string) =>
    new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent;
  expect(await page.evaluate(parsed, svg)).toContain(name);
});
