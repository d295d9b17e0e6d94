import { afterAll, expect, test } from "vitest";
import { comparePrompts } from "../../src/compare/effects.js";
import { maskAnswers } from "../../src/compare/masks.js";
import type { Request } from "../../src/contract/request.js";
import { createOracle } from "../../src/oracle/create.js";
import { WITH_SMALL_SHELL } from "./small-shell.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const ask = (request: Request) => oracle.run({ ...request, debug: { effects: true } });

test("a shell that has neither ECHO nor REM answers each line", async () => {
  const { outcome, steps } = await oracle.run({ ...WITH_SMALL_SHELL, commands: ["VER", "ECHO hi", "REM"] });
  expect(outcome).toBe("completed");
  expect(steps.map(({ output }) => output)).toEqual(["Small 0.1\n", "Not yet\n", "Not yet\n"]);
});

test("the prompt after each line is an effect, and no part of the digest", async () => {
  const [one, other] = [await ask({ commands: ["PROMPT one$G"] }), await ask({ commands: ["PROMPT other$G"] })];
  expect(one.effects?.prompts).toEqual({ first: "\nC:\\>", afterSteps: ["\none>"] });
  expect(one.digest).toBe(other.digest);
  expect(comparePrompts(one, other)).toEqual([{ kind: "prompt", step: 0, reference: "\none>", candidate: "\nother>" }]);
  expect(comparePrompts(...maskAnswers([one, other], ["one|other"]))).toEqual([]);
});

test("a first prompt of another kind counts only after a line that asks for a prompt or changes it", async () => {
  const bootFiles = { "AUTOEXEC.BAT": "@PROMPT mine$G\n" };
  const stepsThatDiffer = async (...commands: string[]) =>
    comparePrompts(await ask({ commands }), await ask({ commands, bootFiles })).map(({ step }) => step);
  expect(await stepsThatDiffer("VER")).toEqual([]);
  expect(await stepsThatDiffer("VER", "CD FDOS", "VER")).toEqual([1]);
  expect(await stepsThatDiffer("VER", "REM PROMPT")).toEqual([1]);
});

test("the prompt after a program is not taken, and that after a batch file is", async () => {
  const batch = { name: "A.BAT", base64: Buffer.from("@PROMPT x\r\n").toString("base64") };
  expect((await ask({ program: batch })).effects?.prompts?.afterSteps).toEqual(["\nx"]);
  expect((await ask({ source: "org 100h\nret" })).effects?.prompts?.afterSteps).toEqual([]);
});
