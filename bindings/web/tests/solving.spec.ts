import { expect } from "@playwright/test";
import { DOMINOES, LONG, test } from "./visitor";

test("an example is solved at once, and counted", async ({ visitor }) => {
  await expect(visitor.picture).toBeVisible();
  await visitor.counts("9,356");
  await visitor.press("Count distinct");
  await visitor.shows("distinct-count", "2,339 distinct solutions");
});

test("every bundled example opens with no mistake, and is solved", async ({ page, visitor }) => {
  const names = (await page.locator("#examples option").allTextContents()).slice(1);
  expect(names.length).toBeGreaterThan(20);
  for (const name of names) {
    await visitor.choose("Examples", name);
    await visitor.shows("position", "Solution 1");
    await expect(page.locator("#mistake")).toBeHidden();
  }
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

test("the cheapest is offered where there are costs", async ({ page, visitor }) => {
  await expect(page.locator("#cheapest")).toBeHidden();
  await visitor.type(
    `${DOMINOES}cost = 3\n[[piece]]\nname = "O"\nshape = "##/##"\ncount = "0..1"\ncost = 5\n`,
  );
  await visitor.press("Cheapest");
  await visitor.shows("status", "The least cost is 11.");
});

test("a stopped count shows no number, and the next search works", async ({ page, visitor }) => {
  await visitor.type(LONG);
  await visitor.press("Count");
  await visitor.shows("doing", /Counting: \d+ s, about \d+%/);
  await visitor.press("Stop");
  await expect(page.locator("#answers")).toHaveText("Stopped. The count was not finished.", {
    useInnerText: true,
  });
  await visitor.type(DOMINOES);
  await visitor.counts("5");
});

test("a change stops the search, and clears every answer", async ({ page, visitor }) => {
  await visitor.counts("9,356");
  await visitor.type(LONG);
  await expect(visitor.picture).toHaveCount(0);
  await visitor.press("Count");
  await visitor.shows("doing", "Counting");
  await visitor.type(DOMINOES);
  await expect(page.locator("#stop")).toBeHidden();
  await expect(page.locator("#answers")).toHaveText("", { useInnerText: true });
  await expect(page.locator("#save-picture")).toBeDisabled();
});

test("a puzzle that is too large is refused", async ({ visitor }) => {
  await visitor.type('board = "500x500"\npieces = "pentominoes"\ngaps = true\n');
  await visitor.shows("mistake", "too large for a browser");
  await visitor.press("Solve");
  await visitor.shows("stage", "too large for a browser");
});
