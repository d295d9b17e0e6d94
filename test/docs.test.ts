import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../src/support/paths.js";
import { enterFolder } from "./suite/support/project.js";
import { walkThrough } from "./suite/support/walk.js";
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

test("the guide to asking prints what it shows", async () => {
  enterFolder();
  const { shown, printed } = await walkThrough(packagePath("docs", "asking.md"));
  expect(printed).toBe(shown);
});

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link between pages leads somewhere, and the README links to every page", () => {
  const pages = readdirSync(packagePath("docs")).map((name) => `docs/${name}`);
  const readmes = ["", "emulator/", "examples/kernel/", "probes/kit/"].map((folder) => `${folder}README.md`);
  const broken = [...readmes, "CHANGELOG.md", ...pages.filter((page) => page.endsWith(".md"))].flatMap((page) =>
    [...read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const leads = existsSync(packagePath(target)) && (!anchor || anchorsOf(target).includes(anchor));
      return leads ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  for (const page of pages) expect(read("README.md")).toContain(`(${page})`);
});
