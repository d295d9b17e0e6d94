import type { FloppyDriveType } from "../../contract/drives.js";
import { DRIVE_TYPES } from "../description.js";
import type { GuestMemory } from "../memory.js";
import { linear } from "../registers.js";

interface Density {
  cylinders: number;
  sectors: number;
  /** The gaps between sectors, for transfers and for formatting. */
  gaps: [number, number];
  /** The controller's code for the data rate, in bits 6 and 7. */
  rate: number;
}

export const DENSITIES: Record<FloppyDriveType, Density> = {
  "360K": { cylinders: 40, sectors: 9, gaps: [0x2a, 0x50], rate: 0x80 },
  "1.2M": { cylinders: 80, sectors: 15, gaps: [0x1b, 0x54], rate: 0x00 },
  "720K": { cylinders: 80, sectors: 9, gaps: [0x2a, 0x50], rate: 0x80 },
  "1.44M": { cylinders: 80, sectors: 18, gaps: [0x1b, 0x6c], rate: 0x00 },
  "2.88M": { cylinders: 80, sectors: 36, gaps: [0x1b, 0x53], rate: 0xc0 },
};

/** Offsets in a diskette parameter table. */
export const PARAMETER = { trackSectors: 4, fillByte: 8 } as const;

/** The pinned BIOS has one table for all densities, and leaves 88 bytes of its ROM unused here. */
const TABLES = { segment: 0xf000, offset: 0xf0a4 };
const TABLE_BYTES = 14;

/** The diskette parameter table of a density. */
export function parameterTable(density: FloppyDriveType): { es: number; di: number } {
  return { es: TABLES.segment, di: TABLES.offset + TABLE_BYTES * (DRIVE_TYPES[density].code - 1) };
}

/** Before the ROM is protected. Step rates, motor times and the fill byte are those of the BIOS's own table. */
export function writeParameterTables(memory: GuestMemory): void {
  for (const density of Object.keys(DENSITIES) as FloppyDriveType[]) {
    const { cylinders, sectors, gaps, rate } = DENSITIES[density];
    const { es, di } = parameterTable(density);
    const table = [0xaf, 0x02, 0x25, 0x02, sectors, gaps[0], 0xff, gaps[1], 0xf6, 0x0f, 0x08];
    memory.write(linear(es, di), Uint8Array.of(...table, cylinders - 1, rate, DRIVE_TYPES[density].code));
  }
}
