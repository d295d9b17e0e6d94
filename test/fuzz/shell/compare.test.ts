import { afterAll, expect, test } from "vitest";
import { compareLine, compareState, type Answers } from "../../../src/fuzz/targets/shell/run/compare.js";
import type { Background } from "../../../src/fuzz/targets/shell/run/compare.js";
import { createOracle } from "../../../src/oracle/create.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const PLAIN: Background = { masks: [], unknown: ["", ""], variables: [[], []] };

/** Runs ECHO and then X.COM, which has each of these bodies in turn. */
async function answersOf(...bodies: [string, string]): Promise<Answers> {
  const run = (body: string) =>
    oracle.run({
      files: { "X.COM": { source: `org 100h\n${body}` } },
      commands: ["ECHO alpha", "X"],
      debug: { effects: true },
    });
  return [await run(bodies[0]), await run(bodies[1])];
}

test("a line that ends in LF alone differs from one that ends in CRLF", async () => {
  const printing = (end: string): string => `mov dx, text\nmov ah, 9\nint 21h\nret\ntext: db "beta", ${end}, "$"`;
  const answers = await answersOf(printing("13, 10"), printing("10"));
  expect([0, 1].map((line) => compareLine(answers, line, PLAIN))).toMatchObject([[], [{ kind: "newline" }]]);
});

test("the environment is not compared where the reference has not shown its own", async () => {
  const answers = await answersOf("ret", `mov dx, text\nmov ah, 9\nint 21h\nret\ntext: db 'E: "A=1"', 13, 10, "$"`);
  expect(compareState(answers, 1, PLAIN)).toEqual([]);
});

test("a mask for other text does not hide the screen", async () => {
  const answers = await answersOf("ret", "mov ax, 3\nint 10h\nret");
  expect(compareState(answers, undefined, { ...PLAIN, masks: ["bytes free"] })).toMatchObject([{ kind: "screen" }]);
});
