import { expect, test } from "vitest";
import { SECTOR_BYTES } from "../../src/contract/block.js";
import { openBootDisk } from "../../src/suite/candidates/boot-disk.js";
import { freedosFloppy, freedosSystem, makeFloppy, saveDisk } from "../support/disks.js";
import { testOracle } from "../support/guests.js";

const oracle = await testOracle();

async function startFolder(floppy: Buffer): Promise<string> {
  const { run } = await openBootDisk(oracle, await saveDisk(floppy));
  return (await run({ commands: ["CD"] }, {})).output;
}

test("a candidate's floppy of a known DOS runs from C:, like the reference", async () => {
  expect(await startFolder(freedosFloppy())).toBe("C:\\\n");
});

test("one whose own boot sector reads only FAT12 runs from A:", async () => {
  const { "KERNEL.SYS": kernel, "COMMAND.COM": shell } = freedosSystem();
  // Neither its name nor its signature now says that it is FreeDOS, so its boot sector is not replaced.
  kernel.write("UNKNOW", kernel.indexOf("CONFIG"));
  const boot = freedosFloppy().subarray(0, SECTOR_BYTES);
  boot.write("OWN     BIN", boot.indexOf("KERNEL  SYS"));
  expect(await startFolder(makeFloppy({ "OWN.BIN": kernel, "COMMAND.COM": shell }, { boot }))).toBe("A:\\\n");
});
