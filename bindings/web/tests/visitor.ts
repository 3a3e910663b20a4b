import { readFile } from "node:fs/promises";
import { test as base, expect, type Page } from "@playwright/test";

declare global {
  interface Window {
    saved: Promise<string>;
  }
}

/** What a visitor does, by the labels that they see. */
export class Visitor {
  constructor(readonly page: Page) {}

  async arrive(address = "") {
    await this.page.goto(address);
    await expect(this.page.locator("#page")).not.toHaveAttribute("inert");
    await this.settled();
  }

  async settled() {
    await expect(this.page.locator("#editor")).toHaveAttribute("aria-busy", "false");
  }

  async press(name: string) {
    await this.page.getByRole("button", { name, exact: true }).click();
  }

  async choose(menu: string, label: string) {
    await this.page.getByRole("combobox", { name: menu }).selectOption({ label });
    await this.settled();
  }

  async example(title: string) {
    await this.press("Examples");
    await this.page.locator("#cards").getByText(title, { exact: true }).click();
    await this.settled();
  }

  /** The titles under "Your puzzles". */
  async keeps(titles: (string | RegExp)[]) {
    await this.press("Your puzzles");
    await expect(this.page.locator("#kept-list strong")).toHaveText(titles);
    await this.press("Close");
  }

  async reopens(title: string) {
    await this.press("Your puzzles");
    await this.page.locator("#kept-list").getByText(title).click();
  }

  async type(text: string) {
    await this.press("Text");
    await this.text.press("Control+a");
    await this.text.press("Delete");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  /** Types over a field, key by key. */
  async fill(label: string, text: string) {
    await this.page.getByLabel(label, { exact: true }).press("Control+a");
    await this.page.keyboard.type(text);
  }

  async append(text: string) {
    await this.press("Text");
    await this.text.press("Control+End");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  get text() {
    return this.page.locator("#text");
  }

  get picture() {
    return this.page.locator("#stage .whole img");
  }

  cell(grid: string, index: number) {
    return this.page.locator(`#${grid} [data-place="${index}"]`);
  }

  /** Does something that changes the text, and waits for the drawing to follow. */
  async edits(action: () => Promise<unknown>) {
    const before = await this.text.inputValue();
    await action();
    await expect(this.text).not.toHaveValue(before);
    await this.settled();
  }

  async shows(id: string, text: string | RegExp) {
    await expect(this.page.locator(`#${id}`)).toBeVisible();
    await expect(this.page.locator(`#${id}`)).toContainText(text);
  }

  async counts(total: string) {
    await this.press("Count");
    await expect(this.page.locator("#all-count")).toHaveText(new RegExp(`^${total} solutions?$`));
  }

  async saves(name: string) {
    if (this.page.context().browser()?.browserType().name() === "chromium") {
      const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
      return readFile(await download.path(), "utf8");
    }
    // Firefox tells its driver of no such download, so the file is read on its way there.
    await this.page.evaluate(() => {
      const address = URL.createObjectURL;
      window.saved = new Promise((resolve) => {
        URL.createObjectURL = (file: Blob) => (resolve(file.text()), address(file));
      });
    });
    await this.press(name);
    return this.page.evaluate(() => window.saved);
  }

  async opens(name: string, content: Buffer | string, picker = "Puzzle file") {
    const buffer = Buffer.from(content);
    await this.page
      .getByLabel(picker, { exact: true })
      .setInputFiles({ name, mimeType: "text/plain", buffer });
  }

  async link() {
    await this.press("Share link");
    await expect(this.page.getByRole("dialog")).toBeVisible();
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.press("Close");
    return link;
  }
}

/** Every test fails on a script error, or a request to another host. */
export const test = base.extend<{ visitor: Visitor }>({
  visitor: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) =>
        request.url().includes(new URL(baseURL!).host) ||
        request.url().startsWith("data:") ||
        faults.push(request.url()),
    );
    const visitor = new Visitor(page);
    await visitor.arrive();
    await use(visitor);
    expect(faults).toEqual([]);
  },
});

export const DOMINOES = 'board = "2x4"\n[[piece]]\nname = "D"\nshape = "##"\ncount = "any"\n';
/** Its count takes minutes. */
export const LONG = 'board = "9x10"\npieces = "one-sided-pentominoes"\n';
