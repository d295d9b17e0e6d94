import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { BootDisk } from "../../contract/block.js";
import { OracleError, invalidImage, refusal } from "../../contract/errors.js";
import { cutShort } from "../../support/cut-short.js";
import { packagePath } from "../../support/paths.js";
import { isMissing, readRecord, type ImageRecord } from "./record.js";

export const BUILT_IN = {
  name: "freedos",
  record: packagePath("images", "staged", "freedos.json"),
  disk: packagePath("images", "staged", "freedos.img"),
} as const;

/** A name is also a file name, here and in a suite's recordings. */
const NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;
const MAX_NAME_SHOWN = 80;
const RECORD_SUFFIX = ".json";
const REBUILD = "Run npm run build in the checkout, or install dos-oracle again.";

/** The reading side of a store: `names/NAME.json` are records, and `disks/HASH.img` the disks that they name. */
export class StoreFolder {
  readonly path: string;
  readonly disksFolder: string;

  constructor(path: string) {
    this.path = path;
    this.disksFolder = join(path, "disks");
  }

  /** Sorted, the built-in one included. */
  names(): string[] {
    return [...new Set([BUILT_IN.name, ...this.storedNames()])].sort();
  }

  storedNames(): string[] {
    try {
      const files = readdirSync(join(this.path, "names")).filter((file) => file.endsWith(RECORD_SUFFIX));
      return files.map((file) => file.slice(0, -RECORD_SUFFIX.length)).filter((name) => NAME.test(name));
    } catch (error) {
      if (isMissing(error) || (error as NodeJS.ErrnoException).code === "EACCES") return [];
      throw error;
    }
  }

  record(name: string): ImageRecord {
    const isBuiltIn = name === BUILT_IN.name;
    const record = NAME.test(name) && readRecord(isBuiltIn ? BUILT_IN.record : this.recordPath(name), remedyFor(name));
    if (record) return record;
    throw isBuiltIn ? invalidImage(`The built-in FreeDOS is missing. ${REBUILD}`) : this.unknown(name);
  }

  resolve(name: string): BootDisk {
    const { imageSha256, diskSha256, geometry, fileBytes } = this.record(name);
    const path = name === BUILT_IN.name ? BUILT_IN.disk : this.diskPath(diskSha256);
    // What a file lacks reads as zeros, so one that has lost its end would go on to give wrong answers.
    if (statSync(path, { throwIfNoEntry: false })?.size !== fileBytes) {
      throw invalidImage(`The disk of "${name}" is missing or damaged. ${remedyFor(name)}`);
    }
    return { name, imageSha256, diskSha256, path, geometry, remedy: remedyFor(name) };
  }

  recordPath(name: string): string {
    return join(this.path, "names", name + RECORD_SUFFIX);
  }

  diskPath(diskSha256: string): string {
    return join(this.disksFolder, `${diskSha256}.img`);
  }

  unknown(name: string): OracleError {
    const shown = cutShort(name, MAX_NAME_SHOWN);
    return new OracleError(
      "unknown-image",
      `No image named "${shown}". Installed: ${this.names().join(", ")}. ` +
        "Add one with: dos-oracle image import <name> <file>...",
    );
  }
}

export function checkNewName(name: string): void {
  if (name.toLowerCase() === BUILT_IN.name) {
    throw refusal(`"${BUILT_IN.name}" is built in and cannot be replaced. Choose another name.`);
  }
  if (NAME.test(name)) return;
  throw refusal(
    `"${name}" cannot name an image. Use up to 64 letters, digits, dots, dashes and underscores, such as drdos6. ` +
      "The name comes before the files.",
  );
}

function remedyFor(name: string): string {
  return name === BUILT_IN.name ? REBUILD : `Import it again: dos-oracle image import --force ${name} <file>...`;
}
