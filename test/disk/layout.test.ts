import { expect, test } from "vitest";
import type { Drive } from "../../src/contract/drives.js";
import { testOracle } from "../support/guests.js";

const oracle = await testOracle();

const spaceOf = (drive: number): string =>
  `%include "probe.inc"\ndos 36h, dl=${drive}\nshow "space", sectors=ax, free=bx, clusters=dx`;

test.each<[string, Drive, string]>([
  ["D", { size: "3M", layout: { clusterSectors: 1, clusters: 4084 } }, "sectors=0001 free=0FF4 clusters=0FF4"],
  [
    "D",
    { size: "3M", layout: { clusterSectors: 1, clusters: 4087, freeClusters: 2 } },
    "sectors=0001 free=0002 clusters=0FF7",
  ],
  [
    "D",
    { size: "9M", layout: { clusters: 100, logical: true, fats: 1, reservedSectors: 3 } },
    "sectors=0008 free=0064 clusters=0064",
  ],
  ["A", { size: "360K", patches: [{ cluster: 5, next: 0xfff7 }] }, "sectors=0002 free=0161 clusters=0162"],
  ["A", { size: "360K", patches: [{ in: "fat", at: 3, hex: "ff", times: 6 }] }, "sectors=0002 free=015E clusters=0162"],
])("DOS finds in %s: the room of %j", async (name, drive, room) => {
  const { output } = await oracle.run({ drives: { [name]: drive }, source: spaceOf(name.charCodeAt(0) - 0x40) });
  expect(output).toBe(`space: ${room}\n`);
});

test.each<[Drive, string]>([
  [{ size: "1M", layout: { clusters: 5000 } }, "has room for 1953"],
  [{ size: "64M", layout: { clusterSectors: 1 } }, 'Give more "clusterSectors"'],
  [{ size: "1M", patches: [{ cluster: 9999, next: 0 }] }, "patches cluster 9999"],
  [{ size: "1M", patches: [{ in: "root", at: 2 ** 20, hex: "00" }] }, 'Give a lower "at"'],
  [{ base64: "", layout: {} }, "are for a newly formatted disk"],
])("%j is refused", async (D, reason) => {
  await expect(oracle.run({ drives: { D }, commands: ["VER"] })).rejects.toThrow(reason);
});
