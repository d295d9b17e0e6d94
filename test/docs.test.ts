import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { DEVICE_CAVEATS } from "../src/machine/devices/caveats.js";
import { GAPS } from "../src/machine/gaps.js";
import { packagePath } from "../src/support/paths.js";
import { cli } from "./support/cli.js";
import { scratchFolder } from "./support/scratch.js";

const read = (page: string) => readFileSync(packagePath(page), "utf8");
const block = (page: string, language: string) =>
  new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(read(page))![1]!;

test("the README's probe prints what the README shows", async () => {
  const [command, ...shown] = block("README.md", "console").split("\n");
  const cwd = scratchFolder({ "move.asm": block("README.md", "nasm") });
  const { stdout, stderr } = await cli(command!.split(" -- ")[1]!.split(" "), { cwd });
  expect([stdout, stderr]).toEqual([shown.join("\n"), ""]);
});

test("the script of docs/scripts.md prints what its page shows", async () => {
  const [command = "", ...shown] = block("docs/scripts.md", "console").split("\n");
  const words = command.match(/"[^"]*"|'[^']*'|\S+/g)!.map((word) => word.replace(/^["']|["']$/g, ""));
  expect((await cli(words.slice(2, words.indexOf("2>&1")))).stderr).toBe(shown.join("\n"));
});

test("the library's example prints what its page shows", async () => {
  const script = ["--input-type=module", "-e", block("docs/asking.md", "js")];
  const { stdout } = await execa(process.execPath, script, { cwd: packagePath(), stripFinalNewline: false });
  expect(stdout).toBe(block("docs/asking.md", "text"));
});

test("the fidelity page lists every gap that is detected", () => {
  const [, caveats = ""] = /^## Caveats$(.*?)^## /ms.exec(read("docs/fidelity.md")) ?? [];
  const listed = [...caveats.matchAll(/^\| `([a-z0-9-]+)` \|/gm)].map(([, code]) => code);
  expect(listed.sort()).toEqual(Object.keys({ ...GAPS, ...DEVICE_CAVEATS }).sort());
});

test("every link between pages leads somewhere, and the README links to every page", () => {
  const pages = readdirSync(packagePath("docs")).map((name) => `docs/${name}`);
  for (const page of ["README.md", "examples/kernel/README.md", "probes/kit/README.md", ...pages]) {
    for (const [, target] of read(page).matchAll(/\]\(([\w./-]+)(#[\w-]+)?\)/g)) {
      expect(existsSync(packagePath(join(dirname(page), target!))), `${page}: ${target}`).toBe(true);
    }
  }
  for (const page of pages) expect(read("README.md")).toContain(`(${page})`);
});
