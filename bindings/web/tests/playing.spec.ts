import { expect } from "@playwright/test";
import { DOMINOES, test } from "./visitor";

test("the calendar opens on today, and another date replaces that one", async ({ page, visitor }) => {
  const today = await page.evaluate(() =>
    new Date().toLocaleDateString("en-US", { month: "short", day: "numeric" }),
  );
  await expect(page.locator("#title")).toHaveText(`Calendar: ${today}`);
  await visitor.choose("Leave one of Jan to Dec", "Oct");
  await visitor.choose("Leave one of 1 to 31", "6");
  await visitor.counts("7");
  await visitor.cell("play-board", 10).click();
  await visitor.shows("play-status", "must stay uncovered");
  await visitor.press("Draw");
  for (const cell of [12, 38]) await visitor.edits(() => visitor.cell("board", cell).click());
  await expect(page.locator("#title")).toHaveText("Calendar: Dec 25");
  await visitor.counts("92");
  await visitor.press("Play");
  await visitor.press("Today");
  await expect(page.locator("#title")).toHaveText(`Calendar: ${today}`);
  await visitor.keeps([]);
});

test("a hint names the wrong piece, and hints finish the puzzle", async ({ page, visitor }) => {
  await visitor.type(DOMINOES.replace("2x4", "1x4"));
  await visitor.press("Play");
  await visitor.cell("play-board", 1).hover();
  await expect(page.locator(".previewed")).toHaveCount(2);
  await visitor.cell("play-board", 1).click();
  await visitor.press("Hint");
  await visitor.shows("play-status", "Lift D");
  await expect(page.locator("polygon.wrong")).toHaveCount(2);
  await page.getByLabel("Keep my pieces").check();
  await visitor.press("Solve");
  await visitor.shows("stage", "No solution with your pieces");
  await visitor.press("Lift");
  for (let piece = 0; piece < 2; piece++) {
    await visitor.press("Hint");
    await visitor.press("Place it");
  }
  await visitor.shows("play-status", "Solved");
});

test("pieces are carried, turned, lifted and undone, and moves outlast a reload", async ({
  page,
  visitor,
}) => {
  const covered = page.locator("#play-board polygon.filled");
  await visitor.example("Pentominoes");
  const text = await visitor.text.inputValue();
  await page.getByRole("button", { name: "Piece X5" }).dragTo(visitor.cell("play-board", 22));
  await expect(page.getByRole("button", { name: "Piece X5, placed" })).toBeVisible();
  await visitor.press("Piece I5");
  await page.getByRole("application", { name: "Board to play on" }).press("r");
  await expect(page.getByRole("button", { name: "Way round 2" })).toHaveAttribute("aria-pressed", "true");
  await visitor.cell("play-board", 37).click();
  await expect(covered).toHaveCount(10);
  await visitor.cell("play-board", 22).click();
  await expect(covered).toHaveCount(5);
  await visitor.press("Undo");
  await expect(covered).toHaveCount(10);
  await visitor.arrive();
  await expect(covered).toHaveCount(10);
  await expect(visitor.text).toHaveValue(text);
  await visitor.counts("9,356");
  await visitor.press("Start over");
  await expect(covered).toHaveCount(0);
});

test("where costs differ, a solution is told with its cost, and the rules are shown", async ({ visitor }) => {
  await visitor.type('board = "1x4"\ngaps = true\nspacing = "sides"\npieces = "I1:any"\n');
  await visitor.press("Play");
  await visitor.shows("play-rules", "never share a side");
  await visitor.cell("play-board", 0).click();
  await visitor.shows("play-status", "at a cost of 3");
  await visitor.cell("play-board", 1).click();
  await visitor.shows("play-status", "There, piece “I1” touches another");
});

test("a piece that the puzzle comes with stays", async ({ page, visitor }) => {
  await visitor.example("Battleship");
  await visitor.cell("play-board", 0).click();
  await visitor.shows("play-status", "part of the puzzle");
  await expect(page.locator("polygon.given")).toHaveCount(3);
});
