import type { BlockSource } from "../contract/block.js";
import { OracleError, invalidImage, tooLarge } from "../contract/errors.js";
import type { ImportOptions } from "../contract/oracle.js";
import type { Provenance } from "../contract/transcript.js";
import { ContainerError } from "../disk/containers/container.js";
import { FatDamage } from "../disk/fat/layout.js";
import { adoptUnknownDisk } from "../disk/hard-disk.js";
import { hasBootSignature } from "../disk/partitions.js";
import { sha256, sha256OfJson } from "../support/hash.js";
import { shellQuote } from "../support/shell.js";
import { contentBytes } from "../support/text.js";
import type { BuiltDisk, Startup } from "./built-disk.js";
import { readFloppy, type Floppy } from "./floppies/floppy.js";
import { installFloppies } from "./floppies/set.js";
import { isDos1, type System } from "./floppies/system.js";
import { adoptHardDisk } from "./hard-disk.js";
import { hashDisk, rememberingZeros } from "../disk/sparse.js";

export const MAX_FLOPPIES = 64;
const REPAIR = "Repair a copy with CHKDSK or fsck.fat, or use another image of the disk.";

/** A decoded disk of the user's. */
export interface GivenDisk {
  label: string;
  /** The host file that it came in. */
  origin: string;
  source: BlockSource;
}

export interface BuiltImage extends BuiltDisk {
  imageSha256: string;
  isFloppy?: boolean;
  /** The run after which it was saved. */
  savedFrom?: Provenance;
  /** The reason why it will probably not boot, for the error if it does not. */
  doubt?: string;
  /** Why it cannot boot, and what to do instead. */
  refusal?: string;
}

/** Makes one hard disk of a set of floppies, or of a hard disk. It reads from `disks` for as long as it is used. */
export async function buildImage(disks: GivenDisk[], options: ImportOptions): Promise<BuiltImage> {
  const note = options.onProgress ?? (() => {});
  const startup = startupOf(options);
  if (disks.length > MAX_FLOPPIES) {
    throw tooLarge(`${disks.length} disks are more than the ${MAX_FLOPPIES} of one image. Give one set.`);
  }

  const floppies = new Map<string, Floppy>();
  for (const disk of disks) {
    const floppy = naming(disk.label, () => readFloppy(disk.source, disk.label, disk.origin));
    if (floppy) floppies.set(floppy.sha256, floppy);
    else if (disks.length === 1) return buildFromHardDisk(disk, startup, note);
    else throw invalidImage(`${disk.label} is not a DOS floppy. Give floppies only, or one hard disk.`);
  }
  const { system, ...disk } = installFloppies([...floppies.values()], startup, note);
  return { ...disk, imageSha256: imageHash([...floppies.keys()], startup), ...doubtsOf(system) };
}

export function startupOf({ configSys, autoexecBat }: ImportOptions): Startup {
  return {
    configSys: configSys === undefined ? undefined : contentBytes(configSys, "CONFIG.SYS"),
    autoexecBat: autoexecBat === undefined ? undefined : contentBytes(autoexecBat, "AUTOEXEC.BAT"),
  };
}

/** The hashes of the start-up files, which are part of `imageSha256`. */
export function startupHashes({ configSys, autoexecBat }: Startup): Partial<Record<keyof Startup, string>> {
  return { configSys: configSys && sha256(configSys), autoexecBat: autoexecBat && sha256(autoexecBat) };
}

function doubtsOf(system: System): Pick<BuiltImage, "doubt" | "refusal"> {
  if (system.kernelFiles.length === 0) {
    return { doubt: "No disk given has a DOS kernel that its boot sector names: add the first disk of the set." };
  }
  if (!isDos1(system)) return {};
  const { label, origin } = system.floppy;
  const refusal =
    `${label} is DOS 1, which knows no hard disk, and an image is a hard disk. Boot the floppy itself: ` +
    `dos-oracle run --disk ${label === origin ? shellQuote(origin) : "<floppy>"} DIR`;
  return { refusal };
}

async function buildFromHardDisk(
  { label, source }: GivenDisk,
  startup: Startup,
  note: (message: string) => void,
): Promise<BuiltImage> {
  const adopted = naming(label, () => adoptHardDisk(rememberingZeros(source), startup));
  if (!adopted && !hasBootSignature(source)) {
    throw invalidImage(`${label} has no FAT volume and no boot sector. Give an image of a DOS disk.`);
  }
  const { original, ...disk } = adopted ?? adoptUnknownDisk(source);
  const hash = await hashDisk(original, (percent) => note(`Reading ${label}: ${percent}%`));
  const doubt = "It has no FAT volume: give an image of a DOS disk.";
  return { ...disk, imageSha256: imageHash([hash], startup), ...(!adopted && { doubt }) };
}

function imageHash(disks: string[], startup: Startup): string {
  return sha256OfJson({ disks: disks.toSorted(), ...startupHashes(startup) });
}

/** Adds the disk's name and the next step to an error of the FAT code. */
function naming<Result>(label: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof OracleError) || error instanceof ContainerError) throw error;
    const next = error instanceof FatDamage ? REPAIR : "Use another image of the disk.";
    throw invalidImage(`Cannot use ${label}. ${error.message} ${next}`);
  }
}
