import { expect } from "@playwright/test";
import { test } from "./visitor";

const WIDTH = 360;
test.use({ viewport: { width: WIDTH, height: 740 } });

test("boards and solutions fit a narrow screen", async ({ page, visitor }) => {
  for (const text of ['board = "3x20"\npieces = "pentominoes"', 'board = "3x3x3"\npieces = "soma"']) {
    await visitor.type(text);
    await visitor.press("Solve");
    await expect(visitor.picture).toBeVisible();
    expect((await visitor.picture.boundingBox())?.width).toBeGreaterThan(0.75 * WIDTH);
    for (const tab of ["Play", "Draw"]) {
      await visitor.press(tab);
      const rights = (all: Element[]) => all.map((own) => own.getBoundingClientRect().right);
      expect(Math.max(...(await page.locator("main *").evaluateAll(rights)))).toBeLessThan(WIDTH);
    }
  }
});

test.describe("with a finger, in the dark @chromium", () => {
  test.use({ hasTouch: true, isMobile: true, colorScheme: "dark" });

  for (const [lattice, cells] of Object.entries({ Squares: 30, Hexagons: 24, Triangles: 36, Cubes: 27 })) {
    test(`a tap draws on ${lattice}`, async ({ visitor }) => {
      await visitor.choose("New puzzle", lattice);
      await visitor.edits(() => visitor.cell("board", 10).tap());
      await expect(visitor.cell("board", 10)).toHaveClass("absent");
      await visitor.shows("totals", `Board: ${cells - 1} cells`);
    });
  }

  test("scrolling and pinching over the board move the view, and erase nothing", async ({
    page,
    visitor,
  }) => {
    await visitor.choose("New puzzle", "Squares");
    const device = await page.context().newCDPSession(page);
    /** Each finger begins beside the board's middle, and moves by so much in all. */
    const swipe = async (...moves: [number, number][]) => {
      const box = (await visitor.cell("board", 8).boundingBox())!;
      for (let step = 0; step <= 10; step++) {
        const touchPoints = moves.map(([across, down], id) => {
          return { id, x: box.x + 20 + 40 * id + (across * step) / 10, y: box.y + 20 + (down * step) / 10 };
        });
        await device.send("Input.dispatchTouchEvent", {
          type: step ? "touchMove" : "touchStart",
          touchPoints,
        });
      }
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await swipe([-90, 0], [90, 0]);
    await expect.poll(() => page.evaluate(() => visualViewport!.scale)).toBeGreaterThan(1.2);
    await device.send("Emulation.setPageScaleFactor", { pageScaleFactor: 1 });
    const top = await page.evaluate(() => visualViewport!.pageTop);
    await swipe([0, -150]);
    await expect.poll(() => page.evaluate(() => visualViewport!.pageTop)).toBeGreaterThan(top + 50);
    await visitor.shows("totals", "Board: 30 cells");
  });

  test("a picture has no white box", async ({ visitor }) => {
    await visitor.press("Solve");
    const corner = async (image: HTMLImageElement) => {
      await image.decode();
      const pen = new OffscreenCanvas(200, 200).getContext("2d")!;
      pen.drawImage(image, 0, 0, 200, 200);
      return [pen.getImageData(190, 190, 1, 1).data[3], pen.getImageData(100, 100, 1, 1).data[3]];
    };
    expect(await visitor.picture.evaluate(corner)).toEqual([0, 255]);
  });
});
