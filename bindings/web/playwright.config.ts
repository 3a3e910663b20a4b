import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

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
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    },
  },
  webServer: {
    command: `python3 -m http.server --bind 127.0.0.1 ${port}`,
    port: Number(port),
    stderr: "ignore",
  },
});
