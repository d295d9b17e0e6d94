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
/**
 * These get a process each. A file that replaces a module needs Vitest to load src/. The agent's tests start git
 * thousands of times, and that takes longer the more memory a process has used.
 */
const APART = [...MOCKING, "test/agent/**/*.test.ts"];

export const RUN = {
  // One more than the cores, since tests also wait: for a timeout, a file or another program.
  maxWorkers: availableParallelism() + 1,
  globalSetup: ["test/global-setup.ts"],
};
export const EACH_FILE = { setupFiles: ["test/setup.ts"], testTimeout: 120_000, hookTimeout: 120_000 };

/** Files take turns in a few processes. Node itself loads src/ there, once, and keeps its optimised code. */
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
          exclude: ["test/media/**", OUTSIDE, ...APART],
        },
      },
      { test: { ...EACH_FILE, name: "apart", include: APART, exclude: ["test/media/**", OUTSIDE] } },
      { test: { ...EACH_FILE, name: "outside", include: [OUTSIDE] } },
    ],
  },
});
