import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

/** A browser is named by its variable, or else found on the path. */
function program(variable: string, ...names: string[]): string {
  return (
    process.env[variable] ??
    execSync(names.map((name) => `command -v ${name}`).join(" || "))
      .toString()
      .trim()
  );
}

const port = process.env.PORT ?? "8137";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    // A folder that is not the server's root shows that every address is relative.
    baseURL: `http://127.0.0.1:${port}/dist/`,
    viewport: { width: 1280, height: 1400 },
  },
  projects: [
    { name: "chromium", use: { launchOptions: { executablePath: program("CHROMIUM", "chromium") } } },
    {
      name: "firefox",
      // The usual Firefox is driven by WebDriver BiDi, which cannot make up a touch screen, or reach a list's menu.
      // Later versions of Playwright than the pinned one send it a command that its ESR does not know.
      grepInvert: /@chromium/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: program("FIREFOX", "firefox-esr", "firefox") },
      },
    },
  ],
  webServer: {
    command: `python3 -m http.server --bind 127.0.0.1 ${port}`,
    port: Number(port),
    stderr: "ignore",
  },
});
