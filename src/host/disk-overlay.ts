import type { BlockSource, DosFile } from "../contract/block.js";
import { OracleError, invalidImage, refusal } from "../contract/errors.js";
import { copyOnWrite, memoryDevice, openFileSource, placeSource } from "../disk/block.js";
import { holdsTar } from "../disk/containers/archive.js";
import { findDiskBytes, findDisks, type FoundDisks } from "../disk/containers/index.js";
import { checkVolume } from "../disk/fat/check.js";
import { readLayout } from "../disk/fat/layout.js";
import { Volume, findBootVolume } from "../disk/fat/volume.js";
import { floppyLayout } from "../disk/floppy.js";
import { checkTree, dosEntry } from "../disk/names.js";
import { SYSTEM_FILES } from "../disk/system-files.js";
import { createTally, onHost, readHostFile } from "./files.js";
import { readTar, TAR_BYTES } from "./tar.js";

/** The files of an overlay that is one host file: a tar, or a disk image in any format that import reads. */
export async function readOverlayFile(path: string): Promise<DosFile[]> {
  const what = `The overlay "${path}"`;
  const source = onHost("read", path, () => openFileSource(path));
  const isTar = await holdsTar(source).finally(source.close);
  const files = isTar ? undefined : filesOfDisks(await findDisks(path), what);
  return files ?? readTar(readHostFile(path, TAR_BYTES), what);
}

/** The same for one that is in memory. `what` names it in errors. */
export async function readOverlayBytes(bytes: Uint8Array, what?: string): Promise<DosFile[]> {
  const isTar = await holdsTar(memoryDevice(bytes));
  const files = isTar
    ? undefined
    : filesOfDisks(await findDiskBytes(bytes, "overlay", TAR_BYTES), what ?? "The overlay");
  return files ?? readTar(bytes, what);
}

/** Nothing if no disk was found. Of an archive of disks, the files of all. It closes the disks. */
function filesOfDisks({ disks, unread }: FoundDisks, what: string): DosFile[] | undefined {
  if (disks.length === 0 && unread[0]) throw unread[0];
  if (disks.length === 0) return undefined;
  const count = createTally(what);
  const files = new Map<string, DosFile>();
  try {
    for (const file of disks.flatMap(({ source }) => filesOfDisk(source, what, count))) {
      const earlier = files.get(file.path);
      if (earlier && Buffer.compare(earlier.bytes, file.bytes) !== 0) {
        throw refusal(`${what} has ${file.path} twice, and the two differ. Give one disk.`);
      }
      files.set(file.path, file);
    }
  } finally {
    for (const disk of disks) disk.close();
  }
  checkTree([...files.keys()]);
  return [...files.values()];
}

/** Byte for byte, but without the kernel and the shell of a bootable disk, which would replace the image's own. */
function filesOfDisk(source: BlockSource, what: string, count: (bytes: number) => void): DosFile[] {
  const volume = mountChecked(source, what);
  const entries = volume
    .walk()
    .filter(({ path, isDirectory }) => (isDirectory ? volume.list(path).length === 0 : !SYSTEM_FILES.includes(path)));
  for (const { size } of entries) count(size);
  return entries.map(({ path, isDirectory }) => ({
    path: dosEntry(isDirectory ? `${path}\\` : path, (name) => `Rename it on the disk, to ${name} for example.`),
    bytes: isDirectory ? new Uint8Array() : volume.readFile(path),
  }));
}

function mountChecked(source: BlockSource, what: string): Volume {
  const refuse = (fault: string): OracleError => invalidImage(`${what} ${fault}`);
  const layout = findBootVolume(source)?.layout ?? floppyLayout(source) ?? readLayout(source, 0);
  if (!layout) throw refuse("is a disk with no FAT volume. Give an image of a DOS disk.");
  const volume = new Volume(copyOnWrite(placeSource(source, layout.offset + layout.bytes)), layout);
  let end: number;
  try {
    end = layout.dataOffset > source.size ? Infinity : checkVolume(volume);
  } catch (error) {
    if (!(error instanceof OracleError)) throw error;
    throw refuse(`cannot be read. ${error.message} Repair a copy with CHKDSK or fsck.fat.`);
  }
  if (end > source.size) throw refuse("is cut short, and files are missing. Use another image of the disk.");
  return volume;
}
