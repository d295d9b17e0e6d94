import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Request } from "../../src/contract/request.js";
import { Engine } from "../../src/engine/engine.js";
import { createJob } from "../../src/engine/job/job.js";
import { openStore } from "../../src/images/store.js";
import { userDirectories } from "../../src/support/paths.js";
import { bareMachine } from "../support/bare-machine.js";

const directories = userDirectories();
const disk = openStore(directories).resolve("freedos");
const [usual, biosAlone] = [true, false].map((shortcuts) => new Engine({ cache: directories.cache, shortcuts }));
const SOURCE = readFileSync(new URL("paged-call.asm", import.meta.url), "utf8");
const ENTRY = { absent: 0, readOnly: 5, writable: 7 };
const [READ, WRITE] = ["0201h", "0301h"];

async function pagedCall(
  values: Record<string, string | number>,
  request: Request = {},
  engine = usual!,
): Promise<string> {
  const defines = Object.entries({ VECTOR: "13h", PAGE: "76000h", DRIVE: 0, ...values });
  const source = defines.map(([name, value]) => `%define ${name} ${value}\n`).join("") + SOURCE;
  const { outcome, detail, output, caveats } = await engine.run(createJob({ source, ...request }, disk), () => {});
  expect([outcome, caveats], detail).toEqual(["completed", []]);
  return output.slice(output.indexOf("result")).trim();
}

/** The bits and the error codes are those of Intel's manuals: 20h is accessed, and 40h is dirty. */
describe.each([
  ["the hard disk", "80h", {}, usual],
  ["the hard disk, with no shortcut", "80h", {}, biosAlone],
  ["a floppy", "0", { drives: { A: { size: "1.44M" } } }, usual],
])("INT 13h for %s, under paging", (_, DRIVE, request, engine) => {
  test.each([
    ["a read makes its page dirty", READ, ENTRY.writable, "entry=67 faults=00 error=00 end=AA55"],
    ["a read into an absent page faults", READ, ENTRY.absent, "entry=67 faults=01 error=06 end=AA55"],
    ["a read into a read-only page faults", READ, ENTRY.readOnly, "entry=67 faults=01 error=07 end=AA55"],
    ["a write only accesses its page", WRITE, ENTRY.readOnly, "entry=25 faults=00 error=00 end=0000"],
    ["a write from an absent page faults", WRITE, ENTRY.absent, "entry=27 faults=01 error=04 end=0000"],
  ])("%s", async (_, SERVICE, ENTRY, expected) => {
    expect(await pagedCall({ SERVICE, DRIVE, ENTRY }, request, engine)).toBe(`result=0001 ${expected}`);
  });
});

test("a read that ends at a bad sector faults on the way there", async () => {
  const drives = { D: { size: "8M", badSectors: [1] } };
  expect(await pagedCall({ SERVICE: "0202h", DRIVE: "81h", ENTRY: ENTRY.absent }, { drives })).toBe(
    "result=1001 entry=67 faults=01 error=06 end=AA55",
  );
});

describe("teletype under paging", () => {
  const teletype = { VECTOR: "10h", SERVICE: "0E7Eh", PAGE: "0B8000h" };

  test("makes the screen's page dirty", async () => {
    expect(await pagedCall({ ...teletype, ENTRY: ENTRY.writable })).toContain("entry=67 faults=00");
  });

  test("faults if that page is absent", async () => {
    expect(await pagedCall({ ...teletype, ENTRY: ENTRY.absent })).toContain("entry=67 faults=01 error=06");
  });
});

test("a listener hears of each write from outside, even of the same value, and of no look", async () => {
  const { memory } = (await bareMachine()("hlt")).machine;
  const writes: number[][] = [];
  memory.onWrite = (...write) => writes.push(write);
  memory.setWord(0x2000, memory.word(0x2000));
  memory.write(0x2ffe, memory.read(0x2ffe, 4));
  expect(writes).toEqual([
    [0x2000, 2],
    [0x2ffe, 4],
  ]);
});
