import { existsSync, renameSync, rmSync, utimesSync } from "node:fs";
import { refusal } from "../../contract/errors.js";
import type { ImportOptions } from "../../contract/oracle.js";
import { attempt } from "../../support/attempt.js";
import type { BuiltImage } from "../build.js";
import { BUILT_IN, checkNewName, type StoreFolder } from "./store-folder.js";
import { sweepDiskFiles, withDiskFile } from "./disk-file.js";
import { withLock } from "./lock.js";
import { writeRecord } from "./record.js";
import { writing } from "./writing.js";

const ELSEWHERE = "Set DOS_ORACLE_HOME to a folder that you can write to and that has room.";
/** Far longer than a call waits in a queue, holding the path of a disk that it has yet to open. */
const REPLACED_DISK_MS = 10 * 60 * 1000;

export function checkReplaceable(store: StoreFolder, name: string, force = false): void {
  checkNewName(name);
  if (force || !existsSync(store.recordPath(name))) return;
  throw refusal(`There is an image named "${name}" already. Add --force to replace it.`);
}

/** The disk is whole and in place before its record names it, so a reader sees the old image or the new. */
export async function addImage(
  store: StoreFolder,
  name: string,
  image: BuiltImage,
  version: string,
  { force, onProgress }: ImportOptions,
): Promise<void> {
  await writing(store.path, ELSEWHERE, () =>
    withDiskFile(
      store.disksFolder,
      image,
      (temporary, file) =>
        withLock(store.path, () => {
          checkReplaceable(store, name, force);
          markReplaced(store, name);
          renameSync(temporary, store.diskPath(file.diskSha256));
          const { imageSha256, savedFrom } = image;
          writeRecord(store.recordPath(name), { version, imageSha256, ...file, savedFrom });
          removeUnnamedDisks(store, Date.now() - REPLACED_DISK_MS);
        }),
      (percent) => onProgress?.(`Storing it: ${percent}%`),
    ),
  );
}

export async function removeImage(store: StoreFolder, name: string): Promise<void> {
  if (name === BUILT_IN.name) throw refusal(`"${name}" is built in and cannot be removed.`);
  if (!store.storedNames().includes(name)) throw store.unknown(name);
  await writing(store.path, ELSEWHERE, () =>
    withLock(store.path, () => {
      rmSync(store.recordPath(name), { force: true });
      removeUnnamedDisks(store, Infinity);
    }),
  );
}

/** Updates the mtime of the disk that `name` has now, so that clean-up keeps it for calls that are still queued. */
function markReplaced(store: StoreFolder, name: string): void {
  // This fails if the name is new, or its image is damaged, and then no call has it.
  attempt(() => utimesSync(store.resolve(name).path, new Date(), new Date()));
}

function removeUnnamedDisks(store: StoreFolder, datedBefore: number): void {
  const named = attempt(() => store.storedNames().map((name) => store.diskPath(store.record(name).diskSha256)));
  if (!named) return; // A record that is damaged, or of a newer format, may name any of them.
  for (const { path, stats } of sweepDiskFiles(store.disksFolder)) {
    if (!named.includes(path) && stats.mtimeMs < datedBefore) rmSync(path, { force: true });
  }
}
