import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/contract/limits.js";
import { BAD_GUESTS } from "../support/bad-guests.js";
import { EVERYTHING, com, probe, testOracle } from "../support/guests.js";

const oracle = await testOracle();
const reference = await oracle.run(EVERYTHING);
const SAY_HI = "mov al,'h' / int 29h / mov al,'i' / int 29h";

let spies: ReturnType<typeof vi.spyOn>[];
beforeEach(() => void (spies = (["log", "warn", "error"] as const).map((name) => vi.spyOn(console, name))));
afterEach(() => {
  for (const spy of spies) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test.each(BAD_GUESTS)(
  "%s ends as %j, with its output so far, and leaves no trace",
  async (_, outcomes, instructions) => {
    const { outcome, output, detail } = await oracle.run({
      source: com(`${SAY_HI} / ${instructions}`),
      timeLimitMs: 1000,
    });
    expect(outcomes).toContain(outcome);
    expect(output).toMatch(/^hi/);
    if (outcome === "completed") expect(detail).toBeUndefined();
    else expect(detail).toMatch(/CS:IP [0-9A-F]{4}:[0-9A-F]{4}.*\. [A-Z].+\.$/);
    expect(await oracle.run(EVERYTHING)).toEqual(reference);
  },
);

test.each([
  ["xor cx,cx / div cx / ret", /^divide error \(INT 00h\) at \w{4}:0102$/],
  ["ud2", /^invalid opcode \(INT 06h\) at \w{4}:0100$/],
])("the exception of %s is named in its step, though DOS makes an exit of it", async (instructions, exception) => {
  const { base64 } = await oracle.assemble({ source: com(instructions) });
  const { outcome, steps } = await oracle.run({ files: { "BAD.COM": { base64 } }, commands: ["BAD", "VER"] });
  expect(outcome).toBe("completed");
  expect(steps.map((step) => step.exception)).toEqual([expect.stringMatching(exception), undefined]);
});

test("a hang that follows an exception is traced to it", async () => {
  const { outcome, detail } = await oracle.run({ source: com("mov ax,2506h / mov dx,h / int 21h / ud2 / h: jmp $") });
  expect(outcome).toBe("timeout");
  expect(detail).toMatch(
    /after this exception: invalid opcode \(INT 06h\) at \w{4}:0108\. Look at that instruction first\.$/,
  );
});

test("output stops at its limit", async () => {
  const source = com("l: mov ax,0E78h / int 10h / jmp l");
  // A post-mortem would print it all a second time.
  const { outcome, output } = await oracle.run({
    source,
    timeLimitMs: LIMITS.timeLimitMs,
    debug: { postMortem: false },
  });
  expect([outcome, output.length]).toEqual(["output-limit", LIMITS.outputBytes]);
});

test("a guest that wrecks the disk is an answer, with a caveat on what was collected", async () => {
  const source = com("mov ax,0301h / mov cx,1 / mov dx,0180h / mov bx,z / int 13h / cli / hlt / z: times 512 db 0");
  expect(await oracle.run({ source, collect: ["*.*"] })).toMatchObject({
    outcome: "halted",
    files: {},
    caveats: [{ code: "damaged-disk" }],
  });
});

test("the wall-clock guard is the error aborted, never a timeout", async () => {
  const hurried = await (await import("../../src/oracle/create.js")).createOracle({ workers: 0, wallClockMs: 200 });
  const endless = { source: probe("l: dos 19h / jmp l"), timeLimitMs: LIMITS.timeLimitMs };
  await expect(hurried.run(endless)).rejects.toMatchObject({ code: "aborted" });
});

test("a guest's time runs across all its commands, and neither typing them nor the shell's round takes any", async () => {
  const commands = Array.from({ length: 100 }, () => `REM ${"x".repeat(120)}`);
  expect((await oracle.run({ commands, timeLimitMs: 4000 })).outcome).toBe("completed");
  const { base64 } = await oracle.assemble({ source: com("mov ecx,500000 / l: dec ecx / jnz l / ret") });
  const tenthOfASecond = { files: { "W.COM": { base64 } }, timeLimitMs: 450 };
  expect((await oracle.run({ ...tenthOfASecond, commands: ["W", "W"] })).outcome).toBe("completed");
  expect((await oracle.run({ ...tenthOfASecond, commands: ["W", "W", "W", "W", "W"] })).outcome).toBe("timeout");
});
