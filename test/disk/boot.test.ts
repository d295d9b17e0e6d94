import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createAssembler } from "../../src/assembler/index.js";
import { IO_SYS_SECTOR, LOADER_SECTOR, MBR_CODE, NO_SYSTEM_SECTOR } from "../../src/disk/boot/assembled.js";
import { packagePath } from "../../src/support/paths.js";

test.each([
  ["mbr.asm", MBR_CODE],
  ["loader.asm", LOADER_SECTOR],
  ["io-sys.asm", IO_SYS_SECTOR],
  ["no-system.asm", NO_SYSTEM_SECTOR],
])("the committed bytes of %s are what it assembles to", async (name, committed) => {
  const source = readFileSync(packagePath("src", "disk", "boot", name), "utf8");
  const { bytes, diagnostics } = await createAssembler().assemble(source);
  expect(diagnostics).toEqual([]);
  expect(Buffer.from(committed).toString("hex")).toBe(Buffer.from(bytes).toString("hex"));
});
