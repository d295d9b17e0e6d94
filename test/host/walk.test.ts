import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { walk, type WalkOptions } from "../../src/host/walk.js";
import { scratchFolder } from "../support/scratch.js";

const list = (root: string, links: WalkOptions["links"]): string[] =>
  [...walk(root, { links, skip: (name) => name === "skipped" })].map(({ name, kind }) => `${name} ${kind}`);

test.each([
  ["all", ["a/up loop", "b file", "lost other", "out folder", "out/c file"]],
  ["inside", ["a/up loop", "b file", "lost other", "out escape"]],
  ["none", ["a/up other", "b other", "lost other", "out other"]],
] as const)("with links: %s, each entry has its kind", (links, expected) => {
  const root = join(scratchFolder({ "root/a/b": "", "root/a/skipped/x": "", "root2/c": "" }), "root");
  const targets = { "a/up": "..", b: "a/b", lost: "nowhere", out: "../root2" };
  for (const [name, target] of Object.entries(targets)) symlinkSync(target, join(root, name));
  expect(list(root, links)).toEqual(["a folder", "a/b file", ...expected]);
});

test("a tree 400 deep is listed whole", () => {
  const root = scratchFolder();
  const deep = "d/".repeat(400);
  mkdirSync(join(root, deep), { recursive: true });
  writeFileSync(join(root, deep, "a"), "");
  expect(list(root, "all").slice(400)).toEqual([`${deep}a file`]);
});

test("links that double the ways to a folder at each level are refused", () => {
  const root = scratchFolder();
  for (let level = 0; level < 30; level++) {
    mkdirSync(join(root, `${level}`));
    for (const name of ["a", "b"]) symlinkSync(`../${level + 1}`, join(root, `${level}`, name));
  }
  expect(() => list(root, "all")).toThrow("in over 100 ways. Remove some.");
});
