import { join } from "node:path";
import { applyBootFiles } from "../../disk/boot-files.js";
import { isBootFailure } from "../../session/launch/booting.js";
import type { Bookmarks, DiskEdit, ResumeOptions } from "../../session/launch/launcher.js";
import type { Machine } from "../../machine/machine.js";
import type { MachineSnapshot, SnapshotStore } from "../../machine/snapshot.js";
import { sha256 } from "../../support/hash.js";
import { StoredBookmarks, type BookmarkStore } from "./bookmarks.js";
import { BootFileWatch } from "./boot-file-watch.js";
import type { Job } from "../job/job.js";
import type { Pc } from "../pc/pc.js";
import { SnapshotFiles } from "./snapshot-files.js";
import { WarmSnapshots, type Snapshot } from "./warm-snapshots.js";

/** One thread's snapshots: in its memory, and on disk for other threads and processes. */
export interface SnapshotCache extends BookmarkStore {
  warm: WarmSnapshots;
  stored: SnapshotStore<Snapshot>;
  /** The fuzzer boots with ever new lines and disks. Those must not push out the boots that every call needs. */
  storedSetups: SnapshotStore<Snapshot>;
  /** From the end of the BIOS's start, which is most of the boot of a rebuilt kernel. */
  poweredOn: SnapshotStore<MachineSnapshot>;
}

const MAX_LIST_BYTES = 4 * 1024 * 1024;
const MAX_POWERED_ON_BYTES = 32 * 1024 * 1024;

/** `key` names the machine and the build. */
export function openSnapshotCache(key: string, folder: string): SnapshotCache {
  const onDisk = <Kept>(files: SnapshotFiles<Kept>): SnapshotStore<Kept> => ({
    get: (name) => files.read(sha256(`${key} ${name}`)),
    add: (name, snapshot) => files.write(sha256(`${key} ${name}`), snapshot),
  });
  return {
    warm: new WarmSnapshots(),
    stored: onDisk(new SnapshotFiles(join(folder, "snapshots"))),
    storedSetups: onDisk(new SnapshotFiles(join(folder, "setup-snapshots"))),
    poweredOn: onDisk(new SnapshotFiles(join(folder, "powered-on"), MAX_POWERED_ON_BYTES)),
    bookmarks: onDisk(new SnapshotFiles(join(folder, "bookmarks"))),
    lists: onDisk(new SnapshotFiles(join(folder, "bookmark-lists"), MAX_LIST_BYTES)),
  };
}

/** Takes one call's machine to the places that its launcher asks for, by snapshot where there is one. */
export class Snapshots {
  /** Only for a job that changes what boots. */
  readonly bootFileWatch: BootFileWatch | undefined;
  /** If the last `resume` met a boot that fails: the same object for every job that shares that boot. */
  failure: object | undefined;
  readonly #machine: Machine;
  readonly #cache: SnapshotCache;
  readonly #job: Job;
  readonly #pc: Pc;
  readonly #key: string;
  readonly #stored: SnapshotStore<Snapshot>;

  constructor(machine: Machine, cache: SnapshotCache, job: Job, pc: Pc) {
    const { disk, bootFiles, configSys, addConfigSys } = job;
    this.#machine = machine;
    this.#cache = cache;
    this.#job = job;
    this.#pc = pc;
    this.#stored = (addConfigSys ?? job.request.drives?.D?.layout) ? cache.storedSetups : cache.stored;
    const boots = [
      disk.diskSha256,
      pc.hardwareKey,
      bootFiles.sha256,
      configSys && sha256(configSys),
      addConfigSys && sha256(addConfigSys),
      job.request.bootInput,
      job.request.printer === "offline",
    ];
    this.#key = JSON.stringify(boots);
    const files = [...bootFiles.list, ...(configSys?.length ? [{ path: "CONFIG.SYS", bytes: configSys }] : [])];
    this.bootFileWatch = files.length > 0 || configSys ? new BootFileWatch(machine, files) : undefined;
  }

  powerOn(edit?: DiskEdit): boolean {
    const machine = this.#machine;
    const { bootFiles, configSys, addConfigSys } = this.#job;
    this.#pc.bootDisk.verify();
    if (!machine.powerOn(this.#pc.description, this.#cache.poweredOn)) return false;
    if (this.#job.request.printer === "offline") machine.chipset.parallel.takePrinterOffline();
    if (bootFiles.list.length > 0 || configSys || addConfigSys)
      applyBootFiles(machine.disk, bootFiles.list, configSys, addConfigSys);
    const replaced = edit?.(machine.disk) ?? [];
    this.bootFileWatch?.begin(machine.disk, replaced);
    return true;
  }

  resume<Facts>(name: string, make: () => Facts, { keep, isWatched }: ResumeOptions = {}): Facts {
    const key = `${this.#key} ${name}`;
    const machine = this.#machine;
    const isKept = !isWatched && !(keep === "if-asked-again" && this.#cache.warm.isFirstUse(key));
    let snapshot = isKept ? this.#find(key, keep === "stored") : undefined;
    if (!snapshot) {
      const facts = make();
      // The first stage of every launcher is the boot.
      if (!isBootFailure(facts)) this.bootFileWatch?.endBoot();
      if (machine.processor.isBroken) return facts;
      if (!isKept) {
        if (!isBootFailure(facts)) machine.settle();
        return facts;
      }
      snapshot = { facts, machine: machine.snapshot(), bootFiles: this.bootFileWatch?.save() };
      if (keep === "stored") this.#pc.keep(this.#stored, key, snapshot);
      snapshot = this.#pc.keep(this.#cache.warm, key, snapshot);
    }
    // A new snapshot is restored too, so that a cold call and a warm one take the same path.
    machine.restore(snapshot.machine, this.#pc.description);
    if (snapshot.bootFiles) this.bootFileWatch?.restore(snapshot.bootFiles);
    this.failure = isBootFailure(snapshot.facts) ? snapshot.facts : undefined;
    return snapshot.facts as Facts;
  }

  bookmarks(): Bookmarks {
    const run = { machine: this.#machine, job: this.#job, pc: this.#pc, bootKey: this.#key };
    return new StoredBookmarks(this.#cache, { ...run, bootFileWatch: this.bootFileWatch });
  }

  #find(key: string, isStored: boolean): Snapshot | undefined {
    const pc = this.#pc;
    const { warm } = this.#cache;
    const known = pc.find(warm, key);
    const found = !known && isStored ? pc.find(this.#stored, key) : undefined;
    return found ? pc.keep(warm, key, found) : known;
  }
}
