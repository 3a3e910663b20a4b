import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { DOMINOES, LONG, test } from "./visitor";

test("an example shows no solution until it is asked, and is counted", async ({ visitor }) => {
  await visitor.example("Pentominoes");
  await visitor.counts("9,356");
  await expect(visitor.picture).toHaveCount(0);
  await visitor.press("Count distinct");
  await visitor.shows("distinct-count", "2,339 distinct solutions");
  await visitor.press("Solve");
  await visitor.press("Next solution");
  await visitor.shows("position", "Solution 2 of 9,356");
});

test("every bundled example has a thumbnail, opens with no mistake, and is solved", async ({
  page,
  visitor,
}) => {
  const bundled = readdirSync("../../examples/problems").filter((name) => !name.endsWith(".txt"));
  await visitor.press("Examples");
  await expect(page.locator(".thumbnail > *")).toHaveCount(bundled.length);
  const titles = await page.locator("#cards strong").allTextContents();
  await visitor.press("Close");
  for (const title of titles) {
    await visitor.example(title);
    await visitor.shows("title", title);
    await visitor.press("Solve");
    await visitor.shows("position", "Solution 1");
    await expect(page.locator("#mistake")).toBeHidden();
  }
  await visitor.keeps([]);
});

test("quick steps all count, and a count goes on meanwhile", async ({ page, visitor }) => {
  await visitor.type(LONG);
  await visitor.press("Solve");
  await visitor.shows("position", "Solution 1");
  await visitor.press("Count");
  await page.locator("#next").evaluate((next: HTMLElement) => [1, 2, 3, 4, 5].forEach(() => next.click()));
  await visitor.shows("position", "Solution 6");
  await visitor.shows("count-progress", "Counting");
});

test("the odds are a heat map for each piece", async ({ page, visitor }) => {
  await visitor.type('board = "1x4"\npieces = "I1:2,I2"\n');
  await visitor.press("Odds");
  await visitor.shows("all-count", "3 solutions");
  await page.getByRole("group", { name: "Heat maps" }).getByText("I2").click();
  const svg = decodeURIComponent((await visitor.picture.getAttribute("src"))!);
  expect(svg.match(/\d+(?=<\/text>)/g)?.sort()).toEqual(["33", "33", "67", "67"]);
});

test("a solid's assembly is stepped through, and it may have to slide apart", async ({ page, visitor }) => {
  await visitor.example("Lock");
  await page.getByLabel("Must slide apart").check();
  await visitor.counts("24");
  await visitor.press("Solve");
  await visitor.press("Next step");
  await visitor.shows("stage", /Step 1 of \d+: start with/);
  await page.getByRole("slider").press("End");
  await visitor.shows("stage", /Step (\d+) of \1: slide/);
});

test("stepping shows each solution once, and says when there are no more", async ({ visitor }) => {
  await visitor.type(DOMINOES);
  await visitor.press("Solve");
  const seen = [];
  for (let number = 1; number <= 5; number++) {
    await visitor.shows("position", `Solution ${number}`);
    seen.push(await visitor.picture.getAttribute("src"));
    await visitor.press("Next solution");
  }
  await visitor.shows("position", "Solution 5 of 5");
  expect(new Set(seen).size).toBe(5);
  await visitor.press("Previous solution");
  await expect(visitor.picture).toHaveAttribute("src", seen[3]!);
});

test("a count is exact beyond the range of a number", async ({ visitor }) => {
  await visitor.type(DOMINOES.replace("2x4", "12x12"));
  await visitor.counts("53,060,477,521,960,000");
  await visitor.type(DOMINOES.replace("2x4", "2x100"));
  await visitor.counts("573,147,844,013,817,084,101");
});

test("no solution comes with its reason", async ({ visitor }) => {
  await visitor.type(DOMINOES.replace("2x4", "#.../..../..../...#"));
  await visitor.press("Solve");
  await visitor.shows("stage", /No solution.*Colour the cells/s);
});

test("a proof is drawn on the board", async ({ page, visitor }) => {
  await visitor.type('board = "3x7"\npieces = "L3:any"\n');
  await visitor.counts("0");
  await expect(page.locator("#stage pre")).toHaveText(/^( +\S{7}\n?){3}$/);
});

test("the cheapest is offered where there are costs", async ({ page, visitor }) => {
  await expect(page.locator("#cheapest")).toBeHidden();
  await visitor.type(
    `${DOMINOES}cost = 3\n[[piece]]\nname = "O"\nshape = "##/##"\ncount = "0..1"\ncost = 5\n`,
  );
  await visitor.press("Cheapest");
  await visitor.shows("status", "The least cost is 11.");
});

test("a stopped count shows no number, and the next search needs no network", async ({ page, visitor }) => {
  await visitor.type(LONG);
  await visitor.press("Count");
  await visitor.shows("count-progress", /Counting: \d+ seconds?, .*about .* left/);
  await page.route("**/dist/*", (route) => route.abort());
  await visitor.press("Stop");
  await expect(page.locator("#answers")).toHaveText("Stopped. The count was not finished.", {
    useInnerText: true,
  });
  await visitor.type(DOMINOES);
  await visitor.counts("5");
});

test("a change stops the search, and clears every answer", async ({ page, visitor }) => {
  await visitor.press("Solve");
  await expect(visitor.picture).toBeVisible();
  await visitor.type(LONG);
  await expect(visitor.picture).toHaveCount(0);
  await visitor.press("Count");
  await visitor.shows("count-progress", "Counting");
  await visitor.type(DOMINOES);
  await expect(page.locator("#count-progress")).toBeHidden();
  await expect(page.locator("#answers")).toHaveText("", { useInnerText: true });
  await expect(page.locator("#save-picture")).toBeHidden();
});

test("a puzzle that is too large is refused", async ({ visitor }) => {
  await visitor.type('board = "500x500"\npieces = "pentominoes"\ngaps = true\n');
  await visitor.shows("mistake", "too large for a browser");
  await visitor.press("Solve");
  await visitor.shows("stage", "too large for a browser");
});
