import type { BootDisk } from "../contract/block.js";
import { messageOf } from "../contract/errors.js";
import type { ImageStore } from "../contract/oracle.js";
import type { ImageInfo } from "../contract/transcript.js";
import { checkDiskFile, openDiskFile } from "../disk/disk-file.js";
import { diskBytes } from "../disk/geometry.js";
import type { Directories } from "../support/paths.js";
import type { DiskAfterRun } from "./save.js";
import { BUILT_IN, StoreFolder } from "./store/store-folder.js";

export interface Store extends ImageStore {
  /** The disk of a named image. Every call reads the record again, so a new import is seen at once. */
  resolve(name: string): BootDisk;
  /** What is wrong with each image that `list` leaves out because it cannot be used. */
  problems(): string[];
  /** Every name, also of images that cannot be used. */
  names(): string[];
  /** Reads an image's whole disk, and throws unless it has its hash. */
  verify(name: string): void;
  /** Refuses a name that cannot be given, or else gives the function that saves a disk under it. */
  prepareSave(name: string, force?: boolean): Promise<(run: DiskAfterRun) => Promise<void>>;
}

/** Opens the image store without touching the disk. The code of import, export and fetch is loaded on first use. */
export function openStore({ store, cache }: Directories): Store {
  const folder = new StoreFolder(store);
  const show = (name: string): ImageInfo => {
    const { version, imageSha256, geometry, savedFrom } = folder.record(name);
    const builtIn = name === BUILT_IN.name;
    return { name, version, imageSha256, bytes: diskBytes(geometry), builtIn, ...(savedFrom && { savedFrom }) };
  };
  const problemWith = (name: string): string | undefined => {
    try {
      folder.resolve(name);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  return {
    resolve: (name) => folder.resolve(name),
    list: async () =>
      folder
        .names()
        .filter((name) => !problemWith(name))
        .map(show),
    problems: () => folder.names().flatMap((name) => problemWith(name) ?? []),
    names: () => folder.names(),
    verify(name) {
      const disk = folder.resolve(name);
      const file = openDiskFile(disk);
      try {
        checkDiskFile(disk, file);
      } finally {
        file.close();
      }
    },
    show: async (name) => show(name),
    async import(name, files, options = {}) {
      await (await import("./import.js")).importImage(folder, name, files, options);
      return show(name);
    },
    async fetch(name, options = {}) {
      await (await import("./fetch.js")).fetchImage(folder, name, options);
      return show(name);
    },
    async prepareSave(name, force) {
      (await import("./store/changes.js")).checkReplaceable(folder, name, force);
      return async (run) => (await import("./save.js")).saveImage(folder, name, run, force);
    },
    remove: async (name) => (await import("./store/changes.js")).removeImage(folder, name),
    export: async (name, file, options) =>
      (await import("./export.js")).exportDisk(folder.resolve(name), file, options?.force),
    prepare: async (files, options) => (await import("./prepare.js")).prepareDisk(cache, files, options),
  };
}
