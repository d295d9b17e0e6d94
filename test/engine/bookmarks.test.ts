import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import type { Request } from "../../src/contract/request.js";
import { Machine } from "../../src/machine/machine.js";
import { userDirectories } from "../../src/support/paths.js";
import { PRINT_AX, com, testOracle } from "../support/guests.js";

const home = mkdtempSync(join(tmpdir(), "dos-oracle-bookmarks-"));
const oracle = await testOracle({ home });
const restores = vi.spyOn(Machine.prototype, "restoreRunning");
afterAll(() => {
  restores.mockRestore();
  rmSync(home, { recursive: true, force: true });
});

/** For each key until q: computes for long enough to be compiled, and prints the key and the time. Its file stays open. */
const WORKER = com(
  "mov ah,3Ch / xor cx,cx / mov dx,name / int 21h / mov bp,ax / " +
    "again: mov ecx,1500000 / l: add esi,ecx / dec ecx / jnz l / rdtsc / call print_ax / mov al,'>' / int 29h / " +
    "mov ah,1 / int 21h / mov [key],al / mov ah,40h / mov bx,bp / mov cx,1 / mov dx,key / int 21h / " +
    `cmp byte [key],'q' / jne again / mov ax,4C07h / int 21h / name: db "KEYS.TXT",0 / key: db 0 / ${PRINT_AX}`,
);
const BASE: Request = {
  configSys: "FILES=20\n",
  files: { "WORK.COM": { source: WORKER } },
  drives: { A: { size: "360K" } },
  commands: ["DIR A:", "WORK"],
};
const START = ["a", { checkpoint: "one" }, "b", { waitFor: "b" }, { wait: 100 }, { checkpoint: "two" }];

/** Whether the request went on from a bookmark. Its transcript must be that of a run with none. */
async function isResumed(request: Request): Promise<boolean> {
  await oracle.run({ ...BASE, input: START });
  restores.mockClear();
  const transcript = await oracle.run(request);
  const hasResumed = restores.mock.calls.length > 0;
  rmSync(join(userDirectories(home).cache, "bookmarks"), { recursive: true });
  restores.mockClear();
  expect(await oracle.run(request)).toEqual(transcript);
  expect(restores).not.toHaveBeenCalled();
  return hasResumed;
}

const floppy = { insert: "A" as const, disk: { size: "360K", files: { "NEW.TXT": "new" } } };

test.each<[string, Request]>([
  [
    "more steps and a further line",
    { input: [...START, floppy, "cq"], commands: ["DIR A:", "WORK", "TYPE A:NEW.TXT"], collect: ["KEYS.TXT"] },
  ],
  ["another end", { input: [...START.slice(0, 2), "x", { waitFor: "never" }] }],
])("a script with %s goes on from its unchanged start, to the same transcript", async (_, keys) => {
  expect(await isResumed({ ...BASE, ...keys })).toBe(true);
});

test.each<[string, Request]>([
  ["first key", { input: ["q", ...START.slice(1)] }],
  ["line", { commands: ["VER", "WORK"] }],
  ["file", { files: { ...BASE.files, "X.TXT": "" } }],
  ["disk", { drives: { A: floppy.disk } }],
])("a run with another %s starts afresh", async (_, keys) => {
  await oracle.run({ ...BASE, input: START });
  restores.mockClear();
  await oracle.run({ ...BASE, input: START, ...keys });
  expect(restores).not.toHaveBeenCalled();
});
