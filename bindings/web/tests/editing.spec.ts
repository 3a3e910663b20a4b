import { expect } from "@playwright/test";
import { DOMINOES, test } from "./visitor";

test("a puzzle is drawn with the mouse, with totals, undo and redo", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await visitor.edits(() => visitor.cell("board", 12).dragTo(visitor.cell("board", 17)));
  await visitor.shows("totals", "Board: 24 cells. Pieces: 0 cells.");
  await visitor.edits(() => visitor.press("Draw a piece"));
  await visitor.edits(() => visitor.cell("shape", 1).click());
  await visitor.shows("totals", "Pieces: 2 cells. 22 too few.");
  await page.getByLabel("Copies").fill("12");
  await visitor.edits(() => page.keyboard.press("Enter"));
  await visitor.counts("169");
  await visitor.edits(() => page.getByLabel("May turn").uncheck());
  await visitor.counts("1");
  await visitor.edits(() => visitor.press("Undo"));
  await expect(page.getByLabel("May turn")).toBeChecked();
  await visitor.edits(() => page.keyboard.press("Control+Shift+Z"));
  await expect(page.getByLabel("May turn")).not.toBeChecked();
});

test("the keyboard draws cells, lines and layers", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Cubes");
  await page.getByRole("application", { name: "Board" }).focus();
  await visitor.edits(() => page.keyboard.press("Space"));
  await page.keyboard.press("PageDown");
  await page.keyboard.press("ArrowDown");
  await visitor.edits(() => page.keyboard.press("Shift+ArrowRight"));
  await expect(visitor.text).toHaveValue(/#\.\.\n\.\.\.\n\.\.\.\n\n\.\.\.\n##\.\n\.\.\.\n\n/);
  await visitor.shows("totals", "Board: 24 cells");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, colorScheme: "dark" });

  for (const [lattice, cells] of Object.entries({ Squares: 30, Hexagons: 24, Triangles: 36, Cubes: 27 })) {
    test(`a finger draws on ${lattice}, and nothing is wider than the screen`, async ({ page, visitor }) => {
      await visitor.choose("New puzzle", lattice);
      await visitor.edits(() => visitor.cell("board", 10).tap());
      await expect(visitor.cell("board", 10)).toHaveClass("absent");
      await visitor.shows("totals", `Board: ${cells - 1} cells`);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    });
  }
});

test("built-in pieces are added, removed and put in place", async ({ page, visitor }) => {
  await visitor.type('board = "3x20"\n');
  await visitor.press("Draw");
  await visitor.edits(() => visitor.choose("Add built-in pieces", "pentominoes"));
  await visitor.counts("8");
  await page.getByLabel("Place piece").check();
  await visitor.press("Piece X5");
  await visitor.edits(() => visitor.cell("board", 22).click());
  await expect(page.locator("#board polygon.filled")).toHaveCount(5);
  await visitor.counts("4");
  await visitor.cell("board", 10).click();
  await visitor.shows("notice", "is in place");
  await visitor.edits(() => visitor.press("Remove piece"));
  await expect(page.locator("#board polygon.filled")).toHaveCount(0);
  await visitor.shows("totals", "5 too few");
});

test("a calendar's date is chosen on the board", async ({ page, visitor }) => {
  await page.clock.setFixedTime(new Date(2030, 0, 25, 12));
  await visitor.choose("Examples", "calendar");
  await visitor.press("Cover Jan again");
  await visitor.cell("board", 12).click();
  await visitor.counts("92");
});

test("drawing keeps the comments and keys that it cannot show", async ({ page, visitor }) => {
  const text = `# mine\nrules = ["tatami"] # no crossings\n${DOMINOES}colour = "#123456"\n`;
  await visitor.type(text);
  await visitor.press("Draw");
  await page.getByLabel("Columns").fill("6");
  await visitor.edits(() => page.keyboard.press("Enter"));
  await expect(visitor.text).toHaveValue(text.replace("2x4", "2x6"));
});

test("a mistake points to its line", async ({ visitor }) => {
  await visitor.type(DOMINOES.replace("count", "cuont"));
  await visitor.shows("mistake", "cuont");
  await visitor.press("Draw");
  await visitor.press("Go to line 5");
  const selected = (area: HTMLTextAreaElement) => area.value.slice(area.selectionStart, area.selectionEnd);
  expect(await visitor.text.evaluate(selected)).toBe('cuont = "any"');
});

test("every control has a name", async ({ page, visitor }) => {
  for (const tab of ["Draw", "Text"]) {
    await visitor.press(tab);
    const controls = await page
      .locator("button, input, select, textarea, [tabindex]")
      .filter({ visible: true })
      .all();
    expect(controls.length).toBeGreaterThan(15);
    for (const control of controls) await expect(control).toHaveAccessibleName(/\w/);
  }
});

test("keys open a menu, and choose nothing until Enter", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await page.getByLabel("Add built-in pieces").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key, { delay: 200 });
  await visitor.edits(() => page.keyboard.press("Enter"));
  await expect(visitor.text).toHaveValue(/pieces = "\w+"/);
});

test("a name that is taken is refused, and the drawing stays", async ({ page, visitor }) => {
  await page.getByLabel("Name", { exact: true }).fill("I5");
  await page.keyboard.press("Tab");
  await visitor.shows("notice", "I5");
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("F5");
});

test("the click that ends the typing of a size also draws", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await page.getByLabel("Columns").fill("4");
  await visitor.cell("board", 7).click({ delay: 500 });
  await expect(visitor.text).toHaveValue(/\n\.{4}\n\.#\.\.\n/);
});
