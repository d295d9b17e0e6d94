import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { breakCandidate, check, enterProject, failures, read, record, write } from "./support/project.js";
import { com } from "../support/guests.js";

/** Shows the verify flag, as a digit or as a pixel's colour, and clears the screen before it ends. */
const shows = (how: string): string => com(`${how} / mov ah,0 / int 16h / mov ax,3 / int 10h / ret`);
const FLAG = "mov ah,54h / int 21h";
const AS_TEXT = shows(
  `${FLAG} / add al,'0' / push 0B800h / pop es / mov [es:2],al / mov byte [es:0],'v' / mov byte [es:6],'k'`,
);
const AS_PIXEL = shows(`mov ax,13h / int 10h / ${FLAG} / push 0A000h / pop es / mov [es:0],al`);
const options = (name: string, more = {}): string => JSON.stringify({ input: [{ checkpoint: name }, "x"], ...more });

test("checkpoints are recorded and compared, after the masks", async () => {
  await enterProject();
  write({ "suite/text.asm": AS_TEXT, "suite/text.case.json": options("flag") });
  await record();
  expect(read("suite/text.freedos.transcript")).toContain(
    'checkpoint: "flag", 25 rows, cursor at 0,0\ncheckpoint: 00|v0 k\n',
  );
  expect(await failures()).toEqual({});
  await breakCandidate();
  const [result] = (await check({ filter: "text" })).results;
  expect(result?.failure?.diff).toMatch(/@@ checkpoint flag.*\n-v0 k\n\+v7 k/);
  write({ "suite/text.case.json": options("flag", { masks: ["v\\d"] }) });
  expect(await failures({ filter: "text" })).toEqual({});
});

test("the colours of a text screen are compared, in a masked row too", async () => {
  await enterProject();
  const lit = shows(`${FLAG} / add al,10h / mov ah,al / mov al,'v' / push 0B800h / pop es / mov [es:4],ax`);
  write({ "suite/lit.asm": lit, "suite/lit.case.json": options("flag") });
  await record();
  expect(read("suite/lit.freedos.transcript")).toContain("checkpoint: colours of row 0: 10h at 2, 00h at 3\n");
  await breakCandidate();
  expect((await check({ filter: "lit" })).results[0]?.failure?.diff).toContain("+colours of row 0: 17h at 2");
  write({ "suite/lit.case.json": options("flag", { masks: [" v"] }) });
  expect(Object.keys(await failures({ filter: "lit" }))).toEqual(["lit.asm"]);
});

test("a picture lies beside the recording, is compared, and is kept up to date", async () => {
  await enterProject();
  write({ "suite/pixel.asm": AS_PIXEL, "suite/pixel.case.json": options("old") });
  await record();
  write({ "suite/pixel.case.json": options("../a dot") });
  await record();
  const picture = "pixel.freedos.%2E%2E%2Fa dot.png";
  expect(readdirSync("suite").filter((name) => name.endsWith(".png"))).toEqual([picture]);
  rmSync(`suite/${picture}`);
  expect(await failures()).toEqual({ "pixel.asm": "no-recording" });
  await record();
  expect([existsSync(`suite/${picture}`), await failures()]).toEqual([true, {}]);
  await breakCandidate();
  expect((await check({ filter: "pixel" })).results[0]?.failure?.diff).toContain("The pictures differ");
});

test("a case whose wait is never met is not recorded, and its screen is shown", async () => {
  await enterProject();
  write({ "suite/text.asm": AS_TEXT, "suite/text.case.json": JSON.stringify({ input: [{ waitFor: "v9" }] }) });
  const [result] = (await record({ filter: "text" })).results;
  expect(result).toMatchObject({
    status: "refused",
    reason: { message: expect.stringContaining('"v9"'), diff: "v0 k" },
  });
});
