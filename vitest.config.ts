import { readFileSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const ROOT = import.meta.dirname.replaceAll("\\", "/");
const SOURCES = new RegExp(`^${ROOT.replace(/\W/g, "\\$&")}/src/`);
/** They need other programs, or the network. */
const OUTSIDE = "test/{tools,package}/**/*.test.ts";
const MOCKING = readdirSync(join(ROOT, "test"), { recursive: true, encoding: "utf8" })
  .map((name) => `test/${name.replaceAll("\\", "/")}`)
  .filter((path) => path.endsWith(".test.ts") && /\bvi\.mock\(/.test(readFileSync(join(ROOT, path), "utf8")));

export const RUN = {
  // Vitest would leave one core idle, which of two is half.
  maxWorkers: availableParallelism(),
  globalSetup: ["test/global-setup.ts"],
};
export const EACH_FILE = { setupFiles: ["test/setup.ts"], testTimeout: 120_000, hookTimeout: 120_000 };

/** Files take turns in one process for each core. Node itself loads src/ there, once, and keeps its optimised code. */
const SHARING = { isolate: false, execArgv: ["--import=tsx"], server: { deps: { external: [SOURCES] } } };

export default defineConfig({
  test: {
    ...RUN,
    projects: [
      {
        test: {
          ...EACH_FILE,
          ...SHARING,
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: ["test/media/**", OUTSIDE, ...MOCKING],
        },
      },
      // A file that replaces a module needs a process of its own, in which Vitest loads src/.
      { test: { ...EACH_FILE, name: "mocking", include: MOCKING, exclude: ["test/media/**", OUTSIDE] } },
      { test: { ...EACH_FILE, name: "outside", include: [OUTSIDE] } },
    ],
  },
});
