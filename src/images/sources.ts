import { invalidImage, refusal, tooLarge, type OracleError } from "../contract/errors.js";
import type { ImportOptions } from "../contract/oracle.js";
import { findDisks, type OpenedDisk } from "../disk/containers/index.js";
import { MAX_FLOPPY_BYTES } from "../disk/floppy.js";
import { asBootFloppy, type FloppyBoot } from "./boot-floppy.js";
import { buildImage, MAX_FLOPPIES, startupOf, type BuiltImage, type GivenDisk } from "./build.js";
import { buildFromFiles, placeFiles } from "./loose/build.js";
import { isFolder, listFolder, listGiven, type Given } from "./loose/host-files.js";
import { findSystem, KERNEL_NAMES, type FoundSystem } from "./loose/system.js";
import { listed, type Note } from "./notes.js";

export interface ImportChoices extends ImportOptions {
  /** Of the disks in an archive, takes only those whose names end so. */
  members?: string[];
  /** By default every floppy becomes a hard disk. */
  floppyBoot?: FloppyBoot;
}

type Opened = OpenedDisk & GivenDisk;

/**
 * Makes an image of what the user has, and holds the files open while `use` works on it. Files that all hold disks are
 * taken as disks. Otherwise a kernel and a shell among them make a system, and failing that, the disks in the folders.
 */
export async function withImage<Result>(
  paths: string[],
  options: ImportChoices,
  use: (image: BuiltImage) => Promise<Result>,
): Promise<Result> {
  if (paths.length === 0) throw refusal("An image needs a disk. Give one or more files.");
  const opened: Opened[] = [];
  try {
    return await use(await build(paths, options, opened));
  } finally {
    for (const disk of opened) disk.close();
  }
}

/** Adds each disk that it opens to `opened`. */
async function build(paths: string[], options: ImportChoices, opened: Opened[]): Promise<BuiltImage> {
  const note = options.onProgress ?? (() => {});
  const folders = paths.filter(isFolder);
  let whyNoDisk: OracleError | undefined;
  for (const origin of paths) {
    note(`Reading ${origin}`);
    if (folders.includes(origin)) continue;
    const found = await findDisks(origin, { onProgress: note });
    opened.push(...found.disks.map((disk) => ({ ...disk, origin })));
    whyNoDisk ??= found.refusal;
  }
  const isOneFile = paths.length === 1 && folders.length === 0;
  const floppy = isOneFile && options.floppyBoot && asBootFloppy(paths[0]!, opened, options.floppyBoot);
  if (floppy) return floppy;
  const ofDisks = (): Promise<BuiltImage> =>
    buildImage(options.members?.map((member) => findMember(opened, member)) ?? opened, options);
  if (!whyNoDisk && folders.length === 0) {
    const image = await ofDisks();
    // An archive of a build may have a floppy of tests or tools among its files.
    const isInArchive = opened.every(
      ({ label, origin, source }) => label !== origin && source.size <= MAX_FLOPPY_BYTES,
    );
    return (image.doubt && isInArchive && (await ofFiles(paths, options, note)).image) || image;
  }

  const { image, found } = await ofFiles(paths, options, note);
  if (image) return image;
  if (!whyNoDisk) for (const folder of folders) await openFolder(folder, opened, note);
  if (opened.length === 0 && (found.kernel || found.shell || !whyNoDisk)) throw noSystem(paths, found);
  if (whyNoDisk) throw whyNoDisk;
  return ofDisks();
}

/** Builds an image of loose files, if they hold both a kernel and a shell. */
async function ofFiles(
  paths: string[],
  options: ImportOptions,
  note: Note,
): Promise<{ found: FoundSystem; image?: BuiltImage }> {
  const given: Given[] = [];
  for (const path of paths) given.push(await listGiven(path));
  const files = placeFiles(given);
  const { kernel, shell } = findSystem(files);
  if (!kernel || !shell) return { found: { kernel, shell } };
  const leftOut = given.flatMap((each) => each.leftOut);
  if (leftOut.length > 0) note(`Leaving out what is not a plain file inside it: ${listed(leftOut)}`);
  return { found: { kernel, shell }, image: buildFromFiles(files, { kernel, shell }, startupOf(options), note) };
}

/** A folder of disks is read as an archive of them is. */
async function openFolder(origin: string, opened: Opened[], note: Note): Promise<void> {
  for (const { label } of listFolder(origin).files) {
    const { disks, unread } = await findDisks(label, { onProgress: note });
    opened.push(...disks.map((disk) => ({ ...disk, origin })));
    if (disks.length === 0) for (const { message } of unread) note(`Passed over: ${message}`);
    if (opened.length > MAX_FLOPPIES) {
      throw tooLarge(`${origin} holds more than the ${MAX_FLOPPIES} disks of one image. Give one set.`);
    }
  }
}

function noSystem(paths: string[], { kernel, shell }: FoundSystem): OracleError {
  const message = kernel
    ? `${kernel[0]!.label} is a kernel, but there is no shell beside it. Give a COMMAND.COM too.`
    : shell
      ? `${shell.label} is a shell, but there is no kernel beside it. Give ${KERNEL_NAMES} too.`
      : `There is no disk image in ${listed(paths)}, and no kernel. Give disks, or a COMMAND.COM with ${KERNEL_NAMES}.`;
  return invalidImage(message);
}

function findMember(disks: GivenDisk[], member: string): GivenDisk {
  const disk = disks.find(({ label }) => label.toLowerCase().endsWith(`/${member.toLowerCase()}`));
  if (!disk) throw invalidImage(`The download holds no disk ${member}. Correct the manifest.`);
  return disk;
}
