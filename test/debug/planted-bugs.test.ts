import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/support/paths.js";
import { enterFolder, read } from "../suite/support/project.js";
import { walkThrough } from "../suite/support/walk.js";

/** The line of the tutorial's kernel at which each bug is planted, or for the first, after which. */
const lineOf = (file: string, text: RegExp, after = 0): string =>
  `${file}:${
    read(`src/${file}`)
      .split("\n")
      .findIndex((line) => text.test(line)) +
    1 +
    after
  }`;

test("each of five bugs in the tutorial's kernel is traced to its line in at most two calls, as the manual shows", async () => {
  cpSync(packagePath("examples", "kernel"), enterFolder(), { recursive: true });
  const { shown, printed } = await walkThrough(packagePath("docs", "failures.md"));
  expect(printed).toBe(shown);

  const bugs = printed.split(/^\$ sh plant .*\n/m).slice(1);
  expect(bugs.map((text) => text.match(/^\$ /gm)!.length)).toEqual([1, 1, 1, 2, 2]);
  const culprits = [
    `pushed at .*${lineOf("dispatch.inc", /popa/, 1)}`,
    `in the loop from .*${lineOf("dispatch.inc", /^\.find:/)}\\) to .*${lineOf("dispatch.inc", /jb +\.find/)}`,
    `SI was last changed at .*${lineOf("write.inc", /caller\.dx\], cx/)}`,
    `${lineOf("memory.inc", /^free:/, 2)}\\): .* from 4Dh to 00h`,
    `${lineOf("write.inc", /\[si\], END_OF_CHAIN/)}\\): .* to 0FFFh`,
  ];
  expect(bugs).toEqual(culprits.map((culprit) => expect.stringMatching(culprit)));
}, 300_000);
