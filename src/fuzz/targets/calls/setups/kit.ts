// The files that a set-up makes from the sources in probes/kit/.
import type { SourceFile } from "../../../../contract/content.js";
import { numeral } from "../probe/syntax.js";

export const UTILITY_FILE = { "UTILITY.COM": { source: '%include "kit/utility.inc"\n' } };
export const COUNTRY_FILE = { "NATIONS.SYS": { source: '%include "kit/country.inc"\n' } };

/** The bits of a device's attributes. */
// prettier-ignore
export const ATTRIBUTE = {
  character: 0x8000, ioctl: 0x4000, untilBusy: 0x2000, notIbm: 0x2000, openClose: 0x800, query: 0x80, generic: 0x40,
  special: 0x10, clock: 8, nul: 4, longSectors: 2,
} as const;

export interface RamDisk {
  attributes: number;
  units: number;
  sectors: number;
  clusterSectors: number;
  sectorBytes: number;
}

/** A command line that runs the system's own SHARE, SUBST or JOIN. */
export function utilityLine(line: string): string {
  return `UTILITY ${line}`;
}

export function driverFile(devices: string[]): SourceFile {
  return { source: ['%include "kit/driver.inc"', ...devices, "end_driver", ""].join("\n") };
}

export function characterDevice(name: string, attributes: number): string {
  return `character_device "${name}", ${numeral(attributes | ATTRIBUTE.character)}`;
}

export function blockDevice({ attributes, units, sectors, clusterSectors, sectorBytes }: RamDisk): string {
  return `block_device ${numeral(attributes)}, ${units}, ${sectors}, ${clusterSectors}, ${sectorBytes}`;
}
