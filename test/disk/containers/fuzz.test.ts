import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { OracleError } from "../../../src/contract/errors.js";
import { openDisks } from "../../support/open-disks.js";
import * as write from "../../support/containers.js";
import { scratchFolder } from "../../support/scratch.js";
import { sampleDisk } from "./sample.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 120);
const geometry = { cylinders: 2, heads: 2, sectors: 9 };
const disk = sampleDisk(36);

const SEEDS: Record<string, Buffer> = {
  gzip: write.toGzip(disk),
  zip: write.toZip({ "a.img": disk, "b.txt": "text" }),
  tar: await write.toTar({ "a.img": disk, "b.txt": "text" }),
  "fixed VHD": write.toFixedVhd(disk),
  "dynamic VHD": write.toDynamicVhd(disk, { blockBytes: 4096 }),
  VDI: write.toVdi(disk).subarray(0, 1024 + disk.length),
  qcow2: write.toQcow2(disk, { clusterBits: 9 }),
  "compressed qcow2": write.toQcow2(disk, { clusterBits: 9, compressed: true }),
  ImageDisk: write.toImd(disk, geometry),
  "older PCjs": write.toPcjs(disk, geometry, "older"),
  "script PCjs": write.toPcjs(disk, geometry, "script"),
  "newer PCjs": write.toPcjs(disk, geometry, "newer"),
};

// Headers, tables and footers lie near the two ends of a file.
const position = fc.oneof(fc.nat(128), fc.nat(2200), fc.integer({ min: -600, max: -1 }), fc.nat());
const value = fc.oneof(fc.nat(255), fc.constantFrom(0, 0xff, 0x80, ...Buffer.from('[]{},:"-e.9')));
const damage = fc.record({
  edits: fc.array(fc.tuple(position, value), { minLength: 1, maxLength: 6 }),
  cut: fc.option(position, { freq: 2 }),
});

test.each(Object.entries(SEEDS))("a damaged %s gives a disk or a plain refusal", async (_, seed) => {
  const path = join(scratchFolder(), "fuzzed");
  const at = (offset: number): number => ((offset % seed.length) + seed.length) % seed.length;
  const property = fc.asyncProperty(damage, async ({ edits, cut }) => {
    const bytes = Buffer.from(seed);
    for (const [offset, byte] of edits) bytes[at(offset)] = byte;
    writeFileSync(path, cut === null ? bytes : bytes.subarray(0, at(cut)));
    try {
      for (const opened of await openDisks(path)) {
        const length = Math.min(opened.source.size, disk.length);
        try {
          expect(opened.source.read(0, length).length).toBe(length);
        } finally {
          opened.close();
        }
      }
    } catch (error) {
      if (!(error instanceof OracleError)) throw error;
      expect(["invalid-image", "too-large"]).toContain(error.code);
      expect(error.message).not.toMatch(/out of range|cannot read prop|undefined|NaN|outside buffer/i);
    }
  });
  await fc.assert(property, { seed: 1992, numRuns: RUNS });
});
