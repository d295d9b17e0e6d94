import type { BlockSource } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import { asBuffer } from "../../support/text.js";

/** A host file, or a member of an archive. */
export interface Origin {
  /** As errors name it: `disks.zip`, or `disks.zip/disk1.img`. */
  label: string;
  /** The member's name, or the host file's path. */
  name: string;
  /** How many archives lie around it. */
  depth: number;
}

export interface Container extends Origin {
  source: BlockSource;
}

/** A fault of a host file. Its message names the file and the next step. */
export class ContainerError extends OracleError {}

const GIB = 1024 ** 3;

/** A range that the format says is there. */
export function readRange(container: Container, offset: number, length: number): Buffer {
  checkRange(container, offset, length);
  return asBuffer(container.source.read(offset, length));
}

export function checkRange(container: Container, offset: number, length: number): void {
  const { size } = container.source;
  if (offset >= 0 && offset + length <= size) return;
  throw damaged(container, `it ends at byte ${size}, but refers to data up to byte ${offset + length}`);
}

export function checkDiskSize(origin: Origin, size: number): void {
  if (size > LIMITS.imageBytes) {
    throw oversized(origin, `holds more than ${LIMITS.imageBytes / GIB} GiB, the limit for an image`);
  }
}

export function damaged(origin: Origin, cause: string, ending: string = "."): OracleError {
  return refused(origin, `is cut short or corrupt: ${cause}. Copy or download it again${ending}`);
}

export function refused({ label }: Origin, fault: string): OracleError {
  return new ContainerError("invalid-image", `"${label}" ${fault}`);
}

export function oversized({ label }: Origin, fault: string): OracleError {
  return new ContainerError("too-large", `"${label}" ${fault}. Import a smaller disk, or unpack just the disks.`);
}
