import { execFileSync } from "node:child_process";
import { test } from "./visitor";

const RUNS = 5;
const PUZZLES = {
  "pentominoes on 6x10": ['board = "6x10"\npieces = "pentominoes"', "9356"],
  "dominoes on 20x20": [
    'board = "20x20"\npieces = "I2:any"',
    "1269984011256235834242602753102293934298576249856",
  ],
  "one-sided pentominoes on 5x18": ['board = "5x18"\npieces = "one-sided-pentominoes"', "2746512"],
  "pentominoes in 3x4x5": ['board = "3x4x5"\npieces = "pentominoes"', "31520"],
};

/** From the click on Count until the answer is on the page. */
function timeCount() {
  return new Promise<number>((resolve) => {
    const start = performance.now();
    new MutationObserver(() => resolve(performance.now() - start)).observe(
      document.getElementById("all-count")!,
      {
        childList: true,
      },
    );
    document.getElementById("count")!.click();
  });
}

const median = (times: number[]) => times.sort((a, b) => a - b)[times.length >> 1];

// `npm run speed` runs these. They check the counts, and print the times.
for (const [name, [input, count]] of Object.entries(PUZZLES)) {
  test(`${name} @speed`, async ({ page, visitor }) => {
    const [inPage, native] = [[] as number[], [] as number[]];
    for (let run = 0; run < RUNS; run++) {
      await visitor.type(`${input} # ${run}`);
      inPage.push(await page.evaluate(timeCount));
      await visitor.shows("all-count", BigInt(count).toLocaleString("en"));
      const start = performance.now();
      execFileSync(process.env.POLYCOVER ?? "polycover", ["count", "-", "--threads", "1"], { input });
      native.push(performance.now() - start);
    }
    const [first, usual, command] = [inPage[0], median(inPage), median(native)];
    const beside = (time: number) => `${time.toFixed(0)} ms (${(time / command).toFixed(1)}x)`;
    console.log(
      `${name}: command ${command.toFixed(0)} ms; page ${beside(usual)}, at first ${beside(first)}`,
    );
  });
}
