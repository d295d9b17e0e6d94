import type { BlockSource, DosFile } from "../../contract/block.js";
import { BOOT_DISK, baseName, fileKey, type FileChange } from "../../contract/effects.js";
import { ATTRIBUTE } from "../../disk/fat/slot.js";
import { splitPath } from "../../disk/fat/volume.js";
import { describeContent, type FullChange } from "../../support/effects.js";
import { sha256 } from "../../support/hash.js";
import { asBuffer } from "../../support/text.js";
import type { Touched } from "./disk-audit.js";
import { volumesOf } from "./disks.js";
import type { FileUse } from "./file-use.js";
import { Tree, type Entry } from "./tree.js";

export interface ChangeContext {
  /** What the request put on the boot disk. */
  given: DosFile[];
  /** The boot disk as it was before the steps. */
  bootDisk: BlockSource | undefined;
  use: Pick<FileUse, "unspecified" | "isTemporary" | "openedPaths">;
}

type Source = NonNullable<FileChange["source"]>;

/** Those of the touched entries that are no longer what they were. */
export function fileChanges(touched: Touched[], context: ChangeContext): FullChange[] {
  if (touched.length === 0) return [];
  const given = givenEntries(context.given);
  let sources: Sources | undefined;
  return touched.flatMap(({ disk, before: stored, after }): FullChange | [] => {
    const { path, type } = (after ?? stored)!;
    if (!after) return { disk, path, type, change: "removed" };
    // A DOS with a write-behind cache may have held part of a given file back until the steps began.
    const promised = disk === BOOT_DISK ? given.get(path) : undefined;
    const before = promised ? { ...promised, attributes: stored?.attributes ?? promised.attributes } : stored;
    const { attributes, size } = after;
    const change: FullChange = { disk, path, type, change: before ? "changed" : "made", attributes };
    const isLikeBefore = before?.type === type && before.attributes === attributes && before.size === size;
    if (type === "folder") return isLikeBefore ? [] : change;

    const name = baseName(path);
    const content = after.read();
    const old = before?.type === type && before.size <= size ? before.read() : undefined;
    if (isLikeBefore && old?.equals(content)) return [];
    const described = describeContent(content, context.use.unspecified(name, before?.size ?? 0));
    const source =
      continuationOf({ disk, path }, old, content) ??
      (sources ??= new Sources(touched, context)).find(size, described.sha256);
    const isTemporary = context.use.isTemporary(name);
    return { ...change, size, ...described, ...(source && { source }), ...(isTemporary && { isTemporary }) };
  });
}

function continuationOf(place: Source, old: Buffer | undefined, content: Buffer): Source | undefined {
  if (!old?.equals(content.subarray(0, old.length))) return undefined;
  if (old.length === content.length) return place;
  return old.length > 0 ? { ...place, addedSha256: sha256(content.subarray(old.length)) } : undefined;
}

function givenEntries(files: DosFile[]): Map<string, Pick<Entry, "type" | "attributes" | "size" | "read">> {
  const entries: ReturnType<typeof givenEntries> = new Map();
  for (const { path, bytes } of files) {
    const read = (): Buffer => asBuffer(bytes);
    entries.set(path, { type: "file", attributes: ATTRIBUTE.archive, size: bytes.length, read });
    for (let { folder } = splitPath(path); folder !== ""; { folder } = splitPath(folder)) {
      entries.set(folder, { type: "folder", attributes: ATTRIBUTE.directory, size: 0, read });
    }
  }
  return entries;
}

/** The files that a new one may be a copy of: those that the run removed, and those of the boot disk that it opened. */
class Sources {
  readonly #bySize = new Map<number, { place: Source; entry: Entry }[]>();
  readonly #byHash = new Map<string, Source>();

  constructor(touched: Touched[], { bootDisk, use }: ChangeContext) {
    const found = new Map<string, { place: Source; entry: Entry }>();
    const add = (disk: string, entry: Entry | undefined): void => {
      if (entry?.type !== "file" || entry.size === 0) return;
      const place = { disk, path: entry.path };
      found.set(fileKey(place), { place, entry });
    };
    const volume = bootDisk && use.openedPaths.size > 0 && volumesOf(bootDisk, BOOT_DISK).get(BOOT_DISK);
    if (volume) for (const path of use.openedPaths) add(BOOT_DISK, new Tree(volume).find(path));
    for (const { disk, before, after } of touched) if (!after) add(disk, before);
    for (const source of found.values()) {
      const { size } = source.entry;
      if (!this.#bySize.get(size)?.push(source)) this.#bySize.set(size, [source]);
    }
  }

  find(size: number, hash: string): Source | undefined {
    for (const { place, entry } of this.#bySize.get(size) ?? []) this.#byHash.set(sha256(entry.read()), place);
    this.#bySize.delete(size);
    return this.#byHash.get(hash);
  }
}
