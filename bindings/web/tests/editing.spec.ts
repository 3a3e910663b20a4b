import { expect } from "@playwright/test";
import { DOMINOES, test } from "./visitor";

test("a puzzle is drawn with the mouse, with totals, undo and redo", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await visitor.edits(() => visitor.cell("board", 12).dragTo(visitor.cell("board", 17)));
  await visitor.shows("totals", "Board: 24 cells. Pieces: 0 cells.");
  await visitor.edits(() => visitor.cell("shape", 0).dragTo(visitor.cell("shape", 1)));
  await visitor.shows("totals", "Pieces: 2 cells. 22 too few.");
  await visitor.fill("Copies", "12");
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
  await page.getByRole("application", { name: "Board", exact: true }).focus();
  await visitor.edits(() => page.keyboard.press("Space"));
  await page.keyboard.press("PageDown");
  await page.keyboard.press("ArrowDown");
  await visitor.edits(() => page.keyboard.press("Shift+ArrowRight"));
  await expect(visitor.text).toHaveValue(/#\.\.\n\.\.\.\n\.\.\.\n\n\.\.\.\n##\.\n\.\.\.\n\n/);
  await visitor.shows("totals", "Board: 24 cells");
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

test("a new piece begins with the cell that is clicked", async ({ visitor }) => {
  await visitor.type(DOMINOES);
  await visitor.press("Draw");
  await visitor.press("Draw a piece");
  await visitor.shows("new-piece", "new piece");
  await visitor.edits(() => visitor.cell("shape", 12).click());
  await visitor.edits(() => visitor.cell("shape", 13).click());
  await expect(visitor.page.locator("#shape polygon.filled")).toHaveCount(2);
  await visitor.shows("totals", "Pieces: 2 cells or more");
});

test("a size is typed key by key, while the view changes", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await visitor.fill("Rows", "3");
  await page.keyboard.press("Tab");
  await page.keyboard.type("12", { delay: 400 });
  await expect(page.getByLabel("Columns")).toHaveValue("12");
  await page.keyboard.press("Enter");
  await visitor.shows("title", "3×12 board");
});

test("a changed example has a true title, under which it is kept", async ({ visitor }) => {
  await visitor.example("Pentominoes");
  await visitor.press("Draw");
  await visitor.edits(() => visitor.cell("board", 0).click());
  await visitor.shows("title", "59 squares, pentominoes");
  await visitor.keeps(["59 squares, pentominoes"]);
});

test("spacing, totals, symmetry and groups have controls", async ({ page, visitor }) => {
  await visitor.type('board = "2x2"\npieces = "I1:any,I2:any"\n');
  await visitor.press("Draw");
  await visitor.edits(() => visitor.press("half-turn"));
  await visitor.counts("3");
  await visitor.edits(() => visitor.press("half-turn"));
  await visitor.edits(() => visitor.press("Add a group"));
  await visitor.edits(() => page.getByLabel("Pieces of the group").getByText("I1").click());
  await visitor.fill("Number together", "1");
  await visitor.counts("4");
  await visitor.edits(() => visitor.press("Remove group"));
  await visitor.edits(() => page.getByLabel("Cells may stay empty").check());
  await visitor.fill("Row totals", "0 ?");
  await visitor.counts("5");
  await visitor.edits(() => visitor.choose("Spacing", "Not along a side"));
  await visitor.counts("4");
});

test("a slip in the text is named in plain words, and undoing it leaves the caret there", async ({
  page,
  visitor,
}) => {
  await visitor.type(DOMINOES);
  await visitor.press("Undo");
  await visitor.press("Redo");
  await visitor.text.press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.press("Backspace");
  await visitor.shows("mistake", "a quote is not closed");
  await visitor.edits(() => page.keyboard.press("Control+z"));
  await page.keyboard.type(" # here");
  await expect(visitor.text).toHaveValue(DOMINOES.replace("\n", " # here\n"));
});

test("drawing keeps the comments and keys that it cannot show", async ({ page, visitor }) => {
  const text = `# mine\nrules = ["tatami"] # no crossings\n${DOMINOES}colour = "#123456"\n`;
  await visitor.type(text);
  await visitor.press("Draw");
  await visitor.fill("Columns", "6");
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
  for (const tab of ["Play", "Draw", "Text"]) {
    await visitor.press(tab);
    const controls = await page
      .locator("button, input, select, textarea, [tabindex]")
      .filter({ visible: true })
      .all();
    expect(controls.length).toBeGreaterThan(15);
    for (const control of controls) await expect(control).toHaveAccessibleName(/\w/);
  }
});

test("keys open a menu, and choose nothing until Enter @chromium", async ({ page, visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await page.getByLabel("Add built-in pieces").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key, { delay: 200 });
  await visitor.edits(() => page.keyboard.press("Enter"));
  await expect(visitor.text).toHaveValue(/pieces = "\w+"/);
});

test("a refused value stays with its cause, and nothing is counted until it is mended", async ({
  page,
  visitor,
}) => {
  await visitor.type(DOMINOES);
  await visitor.press("Draw");
  const copies = page.getByLabel("Copies");
  await visitor.fill("Copies", "many");
  await visitor.press("Count");
  await visitor.shows("stage", /No answer.*Copies: .*many/);
  await visitor.shows("piece-settings", "“many”");
  await expect(copies).toHaveValue("many");
  await expect(page.locator("#all-count")).toBeEmpty();
  await visitor.fill("Copies", "4");
  await visitor.counts("5");
});

test("the click that ends the typing of a size also draws", async ({ visitor }) => {
  await visitor.choose("New puzzle", "Squares");
  await visitor.fill("Columns", "4");
  await visitor.cell("board", 7).click({ delay: 500 });
  await expect(visitor.text).toHaveValue(/\n\.{4}\n\.#\.\.\n/);
});
