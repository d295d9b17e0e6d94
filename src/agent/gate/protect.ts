import { existsSync, lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { realPath } from "../../host/worktree.js";
import { displayPath, isWithin, listFiles, relativePath, roleOf } from "../../suite/layout.js";
import { sha256 } from "../../support/hash.js";
import { findUnwelcome, type AddedFile } from "./added-files.js";
import type { Base } from "./base.js";
import { readCheckout } from "./checkout.js";
import { findConversions, findFiltered, findIgnored } from "./git-rules.js";
import { blobId, findCommit, readBlob, readTree, type Tree, type TreeEntry } from "./git.js";
import { refuseOutdatedBase } from "./outdated-base.js";
import type { ProtectedChange } from "./protected-change.js";
import { findProtectedPaths, isBelow, type ProtectedPaths } from "./protected-paths.js";

/** What DOS, NASM and this program read alike with either line end. A script of the host's is not among them. */
const EITHER_LINE_END = /(\.(asm|inc|bat|transcript|json|md)|config\.sys)$/i;
const OWNER_MAY_EXECUTE = 0o100;

export interface Protection {
  /** Compares the bytes on disk, never Git's index, which can be told to look away. */
  findChanges(): ProtectedChange[];
  /** The base, with the cases, options and recordings that have been added since protected too, if `isKept` by their path in the suite. */
  keepAdded(isKept?: (file: string) => boolean): Base;
}

/** How a file differs from its blob. "to-crlf" has CRLF wherever the blob has LF. */
type Difference = "deleted" | "replaced" | "changed" | "to-crlf" | "other-line-ends";

export function openProtection(base: Base): Protection {
  const { root, commit, kept } = base;
  const paths = findProtectedPaths(base);
  refuseOutdatedBase(base, paths.isInSuite);
  const isNew = ({ path }: AddedFile): boolean => !paths.files.has(path);
  return {
    findChanges() {
      const inFolders = [...paths.fixtures, ...paths.ofCases, ...paths.listed].flatMap((place) =>
        listOnDisk(root, place),
      );
      const onDisk = [
        ...inFolders.map((path) => fileOnDisk(root, path, paths.isInSuite(path))),
        ...listSuite(base, paths),
      ];
      const added = findUnwelcome(base, paths, onDisk.filter(isNew)).map((path) => ({
        path,
        change: "added" as const,
      }));
      const inHead = changesInCommit(base, paths, findCommit(root, "HEAD"));
      const all = [...inHead, ...modesOnDisk(base, paths), ...changesOnDisk(base, paths), ...added];
      const byPath = new Map(all.map((change) => [change.path, change]));
      return [...byPath.values()].map((change) => ({ ...change, path: displayPath(join(root, change.path)) }));
    },
    keepAdded(isKept = () => true) {
      const fresh = listSuite(base, paths).filter(
        (file) =>
          isNew(file) && paths.isInSuite(file.path) && roleOf(file.path) && isKept(relativePath(base.suite, file.path)),
      );
      // What the base ignores is made by the build, and may be cleaned away.
      const ignored = findIgnored(
        base,
        fresh.map(({ path }) => path).filter((path) => isBelow(base.suite, path)),
      );
      const unwelcome = new Set(findUnwelcome(base, paths, fresh));
      const ids = fresh
        .filter(({ path }) => !ignored.has(path) && !unwelcome.has(path))
        .map(({ path, read }) => [path, blobId(read(), commit)] as const);
      return { ...base, kept: { ...kept, ...Object.fromEntries(ids) } };
    },
  };
}

/** The changes that a commit holds. One that is committed but undone on disk would come back with the next checkout. */
export function changesInCommit(base: Base, paths: ProtectedPaths, commit: string | undefined): ProtectedChange[] {
  if (commit === base.commit) return [];
  const tree: Tree = commit === undefined ? new Map() : readTree(base.root, commit);
  const changed = [...paths.committed].flatMap(([path, { id, isExecutable }]): ProtectedChange[] => {
    const now = tree.get(path);
    if (now?.id !== id) return [{ path, change: now ? "changed in HEAD" : "deleted in HEAD" }];
    return isExecutable && !now.isExecutable ? [{ path, change: "changed in HEAD", mode: true }] : [];
  });
  const added = [...tree]
    .filter(([path]) => !paths.tree.has(path))
    .map(([path, { id, isLink }]) => ({
      path,
      isLink,
      isInSuite: paths.isInSuite(path),
      read: () => readBlob(base.root, path, id),
    }));
  return [...changed, ...findUnwelcome(base, paths, added).map((path) => ({ path, change: "added in HEAD" }) as const)];
}

function changesOnDisk(base: Base, paths: ProtectedPaths): ProtectedChange[] {
  const differences = new Map(
    [...paths.files].map(([path, entry]) => [path, compareFile(join(base.root, path), entry)]),
  );
  const pathsWith = (kind: Difference): string[] =>
    [...differences].filter(([, own]) => own === kind).map(([path]) => path);
  const conversions = findConversions(base, pathsWith("to-crlf"));
  const filtered = findFiltered(
    base,
    new Map([...paths.committed].filter(([path]) => differences.get(path) === "changed")),
  );
  return [...differences].flatMap(([path, difference]): ProtectedChange[] => {
    if (!difference || filtered.has(path)) return [];
    if (difference === "changed" || difference === "replaced") return [{ path, change: "changed" }];
    if (difference === "deleted") {
      if (!base.sparse?.some((place) => isBelow(place, path))) return [{ path, change: "deleted" }];
      const isNeeded = !paths.isListed(path) || (paths.isInSuite(path) && roleOf(path));
      return isNeeded ? [{ path, change: "deleted", sparse: true }] : [];
    }
    const isFixture = paths.fixtures.some((place) => isBelow(place, path)) && !paths.isListed(path);
    if (isFixture || EITHER_LINE_END.test(path)) return [];
    const conversion = conversions.get(path);
    const isByGit = conversion === "on-checkout" || (conversion === "on-commit" && !paths.isListed(path));
    return isByGit ? [] : [{ path, change: "changed", lineEnds: true }];
  });
}

function modesOnDisk({ root, fileMode }: Base, paths: ProtectedPaths): ProtectedChange[] {
  const lost = [...paths.committed].filter(
    ([path, { isExecutable }]) => isExecutable && lacksExecuteBit(join(root, path)),
  );
  if (lost.length === 0 || !(fileMode ?? readCheckout(root).fileMode)) return [];
  return lost.map(([path]) => ({ path, change: "changed", mode: true }));
}

function lacksExecuteBit(path: string): boolean {
  return existsSync(path) && (statSync(path).mode & OWNER_MAY_EXECUTE) === 0;
}

function compareFile(path: string, { id, isLink }: TreeEntry): Difference | undefined {
  let bytes: Buffer;
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() && !(isLink && stats.isSymbolicLink())) return "replaced";
    bytes = stats.isFile() ? readFileSync(path) : readlinkSync(path, "buffer");
  } catch {
    return "deleted";
  }
  const isBlob = (text: string): boolean => blobId(Buffer.from(text, "latin1"), id) === id;
  if (blobId(bytes, id) === id) return undefined;
  if (isBlob(`version https://git-lfs.github.com/spec/v1\noid sha256:${sha256(bytes)}\nsize ${bytes.length}\n`))
    return undefined;
  if (bytes.includes(0)) return "changed";
  const text = bytes.toString("latin1");
  if (isBlob(text.replaceAll("\r\n", "\n"))) return /(?<!\r)\n/.test(text) ? "other-line-ends" : "to-crlf";
  return isBlob(text.replace(/\r?\n/g, "\r\n")) ? "other-line-ends" : "changed";
}

/** The files that the suite is loaded from, also those behind a link to a folder, each by the path that it really has. */
function listSuite({ root, suite }: Base, { fixtures }: ProtectedPaths): AddedFile[] {
  return listOnDisk(root, suite, true)
    .filter((path) => roleOf(path) && !fixtures.some((place) => isBelow(place, path)))
    .map((path) => relativePath(root, join(realPath(join(root, path, "..")), posix.basename(path))))
    .map((path) => fileOnDisk(root, path, true));
}

function fileOnDisk(root: string, path: string, isInSuite: boolean): AddedFile {
  return { path, isInSuite, read: () => readFileSync(join(root, path)) };
}

/** The files below a place in the repository, by path from its root. */
function listOnDisk(root: string, place: string, followLinks = false): string[] {
  const folder = join(root, place);
  if (!isWithin(root, folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return listFiles(folder, { followLinks }).map((file) => posix.join(place, file));
}
