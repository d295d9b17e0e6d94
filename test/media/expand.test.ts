import { expect, onTestFinished, test } from "vitest";
import { openDisks } from "../support/open-disks.js";
import { readFloppy } from "../../src/images/floppies/floppy.js";
import { createOracle } from "../../src/oracle/create.js";
import { filesOf } from "./sets.js";

test("import expands MS-DOS 6.22's packed files to what its own EXPAND makes of them", async () => {
  const oracle = await createOracle({ workers: 0 });
  onTestFinished(() => oracle.close());
  await oracle.images.import("msdos622", filesOf("msdos622"));
  const packed = new Map<string, string>();
  for (const { source, label, close } of (
    await Promise.all(filesOf("msdos622").map((file) => openDisks(file)))
  ).flat()) {
    for (const { path, bytes } of readFloppy(source, label)!.files) packed.set(path, bytes.toString("base64"));
    close();
  }

  for (const name of ["HIMEM.SYS", "EMM386.EXE", "MEM.EXE", "TREE.COM", "EGA.CPI"]) {
    const { files } = await oracle.run({
      image: "msdos622",
      files: { PACKED: { base64: packed.get(`${name.slice(0, -1)}_`)! } },
      commands: ["EXPAND PACKED OUT"],
      collect: ["OUT", `DOS\\${name}`],
    });
    expect(Object.keys(files)).toHaveLength(2);
    expect(new Set(Object.values(files).map(({ base64 }) => base64)).size, name).toBe(1);
  }
});
