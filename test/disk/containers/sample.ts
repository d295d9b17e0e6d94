import { createHash } from "node:crypto";
import { join } from "node:path";
import { SECTOR_BYTES, type Geometry } from "../../../src/contract/block.js";
import type { OracleError } from "../../../src/contract/errors.js";
import { openDisks } from "../../support/open-disks.js";
import { sha256 } from "../../../src/support/hash.js";
import { scratchFolder } from "../../support/scratch.js";

export const GEOMETRY: Geometry = { cylinders: 40, heads: 2, sectors: 9 };

/** A boot signature, then runs of noise, filler and zeros: each container stores those in different ways. */
export function sampleDisk(sectors: number = 720, seed: string = "disk"): Buffer {
  const disk = Buffer.alloc(sectors * SECTOR_BYTES);
  for (let sector = 0; sector < sectors; sector++) {
    if (sector > sectors / 4 && sector < sectors - 3) continue;
    const filler = sector % 5 === 4 ? 0xf6 : createHash("sha512").update(`${seed}${sector}`).digest();
    disk.fill(filler, sector * SECTOR_BYTES, (sector + 1) * SECTOR_BYTES - (sector % 3) * 100);
  }
  disk.writeUInt16LE(0xaa55, 510);
  return disk;
}

/** Each disk of a host file, as its label and the hash of its bytes. */
export async function disksOf(path: string): Promise<{ label: string; sha256: string; geometry?: Geometry }[]> {
  const disks = await openDisks(path);
  try {
    return disks.map(({ label, source, geometry }) => ({
      label,
      geometry,
      sha256: sha256(source.read(0, source.size)),
    }));
  } finally {
    for (const disk of disks) disk.close();
  }
}

/** The same for bytes, put in a file whose name tells nothing. Labels and errors call it `file`. */
export async function disksIn(bytes: Uint8Array): ReturnType<typeof disksOf> {
  const folder = scratchFolder({ file: bytes });
  const shorten = (text: string): string => text.replaceAll(join(folder, "file"), "file");
  try {
    return (await disksOf(join(folder, "file"))).map((disk) => ({ ...disk, label: shorten(disk.label) }));
  } catch (error) {
    (error as OracleError).message = shorten((error as OracleError).message);
    throw error;
  }
}
