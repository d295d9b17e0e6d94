import { cpSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../src/support/paths.js";
import { enterFolder, read } from "../suite/support/project.js";
import { walkThrough } from "../suite/support/walk.js";

test(
  "genhtml reads the LCOV of the tutorial's kernel, and counts as the report does",
  { timeout: 300_000 },
  async () => {
    cpSync(packagePath("examples", "kernel"), enterFolder(), { recursive: true });
    const { printed } = await walkThrough(packagePath("docs", "coverage.md"));
    const { stdout, stderr } = await execa("genhtml", ["--branch-coverage", "kernel.info", "-o", "html"]);
    const counts = (text: string): string[] | null => text.match(/\d+ of \d+ (?:lines|branches)/g);
    expect(counts(stdout)).toHaveLength(2);
    expect(counts(stdout)).toEqual(counts(printed));
    expect(stderr).toBe("");
    expect(read("html/index.html")).toContain("src");
  },
);
