import type { BlockDevice } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import type { Caveat, Transcript } from "../../contract/transcript.js";
import { mountVolume } from "../../disk/mount.js";
import { WildcardSet } from "../../disk/wildcards.js";
import type { DriveName } from "../../machine/description.js";
import { DEVICE_CAVEATS } from "../../machine/devices/caveats.js";
import type { Machine } from "../../machine/machine.js";
import { asBuffer } from "../../support/text.js";

export interface Collected {
  files: Transcript["files"];
  caveats: Caveat[];
}

const PORTS = new Map<string, "printer" | "serial">([
  ["PRN", "printer"],
  ["LPT1", "printer"],
  ["COM1", "serial"],
  ["AUX", "serial"],
]);

function isOffBootDisk(pattern: string): boolean {
  return pattern[1] === ":" || PORTS.has(pattern);
}

/**
 * Reads files from the disks themselves, so it works after a hang too. A pattern is a device, a bare `A:` for a whole
 * disk, or a wildcard, which is on the boot disk unless it starts like `A:\`.
 */
export function collectFiles(machine: Machine, patterns: string[]): Collected {
  const collection = new Collection();
  const onBootDisk = patterns.filter((pattern) => !isOffBootDisk(pattern));
  const { drives, chipset } = machine;
  const { bootDrive } = drives.description;
  if (onBootDisk.length > 0) collection.addFiles(collection.diskIn(drives, bootDrive), bootDrive, "", onBootDisk);
  for (const name of ["A", "B", "D"] as const) {
    const own = patterns.filter((pattern) => pattern.startsWith(`${name}:`));
    if (own.length > 0) collection.addFromDrive(collection.diskIn(drives, name), name, own);
  }
  for (const [name, port] of PORTS) {
    if (!patterns.includes(name)) continue;
    const capture = port === "printer" ? chipset.parallel.printed : chipset.serial.sent;
    collection.add(name, capture.length, () => capture.bytes());
    if (capture.isCut) collection.note("port-limit", DEVICE_CAVEATS["port-limit"]);
  }
  return collection;
}

class Collection implements Collected {
  readonly files: Transcript["files"] = {};
  readonly caveats: Caveat[] = [];
  #bytes = 0;

  diskIn(drives: Machine["drives"], name: DriveName): BlockDevice | undefined {
    const disk = drives.diskIn(name);
    if (!disk) this.note("empty-drive", `${name}: had no disk at the end, so nothing was collected from it.`);
    return disk;
  }

  addFromDrive(disk: BlockDevice | undefined, name: DriveName, patterns: string[]): void {
    if (!disk) return;
    const prefix = `${name}:\\`;
    if (patterns.includes(`${name}:`)) this.add(`${name}:`, disk.size, () => disk.read(0, disk.size));
    const wildcards = patterns.filter((each) => each.startsWith(prefix)).map((each) => each.slice(prefix.length));
    this.addFiles(disk, name, prefix, wildcards);
  }

  addFiles(disk: BlockDevice | undefined, name: DriveName, prefix: string, patterns: string[]): void {
    if (!disk || patterns.length === 0) return;
    let isNoted = false;
    const unlessDamaged = (action: () => void): void => {
      try {
        action();
      } catch (error) {
        if (!(error instanceof OracleError) || error.code !== "invalid-image") throw error;
        const state = name === "C" ? "The guest left C: damaged" : `The disk in ${name}: is damaged or not formatted`;
        if (!isNoted)
          this.note("damaged-disk", `${state}, so files may be missing from those collected. ${error.message}`);
        isNoted = true;
      }
    };
    unlessDamaged(() => {
      const volume = mountVolume(disk);
      const wildcards = new WildcardSet(patterns);
      const wanted = volume
        .walk()
        .filter(({ path, isDirectory }) => !isDirectory && wildcards.matches(path))
        .sort((a, b) => (a.path < b.path ? -1 : 1));
      for (const { path, size } of wanted) {
        // A size beyond the disk's is damage, which reading reports.
        unlessDamaged(() => this.add(prefix + path, size <= disk.size ? size : 0, () => volume.readFile(path)));
      }
    });
  }

  add(name: string, size: number, read: () => Uint8Array): void {
    this.#bytes += size;
    if (this.#bytes > LIMITS.collectBytes) {
      throw new OracleError("too-large", `"collect" matches over ${LIMITS.collectBytes} bytes. Narrow its patterns.`);
    }
    this.files[name] = { base64: asBuffer(read()).toString("base64") };
  }

  note(code: string, message: string): void {
    if (!this.caveats.some((each) => each.message === message)) this.caveats.push({ code, message });
  }
}
