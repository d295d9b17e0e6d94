import { existsSync, lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { isLitter } from "../../host/litter.js";
import { displayPath, isWithin, listFiles, relativePath, roleOf } from "../../suite/layout.js";
import { sha256 } from "../../support/hash.js";
import type { Base } from "./base.js";
import { findConversions, findIgnored, readFileMode, readLineEndSettings } from "./git-rules.js";
import { blobId, findCommit, readTree, type TreeEntry } from "./git.js";
import { refuseOutdatedBase } from "./outdated-base.js";
import { findProtectedPaths, isBelow, type ProtectedPaths } from "./protected-paths.js";

/** What file managers and editors leave in any folder that a person looks at. */
const DESKTOP_LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini|\..+\.sw[a-p])$/i;
/** What DOS, NASM and this program read alike with either line end. A script of the host's is not among them. */
const EITHER_LINE_END = /(\.(asm|inc|bat|transcript|json|md)|config\.sys)$/i;
const OWNER_MAY_EXECUTE = 0o100;

export interface ProtectedChange {
  path: string;
  change: "changed" | "deleted" | "added" | "changed in HEAD" | "deleted in HEAD" | "added in HEAD";
  /** Only its line ends have changed, which `git diff` may not show. */
  lineEnds?: true;
  /** It has only lost its executable bit, for which a runner may pass over it. Gaining one is no change. */
  mode?: true;
}

export interface Protection {
  /** Compares the bytes on disk, never Git's index, which can be told to look away. */
  findChanges(): ProtectedChange[];
  /** The base, with the cases and recordings that have been added since protected too, but for the files `broken`. */
  keepAdded(broken?: string[]): Base;
  /** Of a suite's cases, those that the base does not hold. Here, as in `broken`, paths are relative to its folder. */
  findUnprotected(cases: string[]): string[];
}

/** How a file differs from its blob. "to-crlf" has CRLF wherever the blob has LF. */
type Difference = "changed" | "deleted" | "to-crlf" | "other-line-ends";

export function openProtection(base: Base): Protection {
  const { root, commit, kept } = base;
  const paths = findProtectedPaths(base);
  refuseOutdatedBase(base, paths.isInSuite);
  const newOnDisk = (place: string): string[] => listOnDisk(root, place).filter((path) => !paths.files.has(path));
  // A case may lie behind a link to a folder.
  const isHeld = (path: string): boolean => paths.files.has(path) || (path !== "." && isHeld(posix.dirname(path)));
  return {
    findChanges() {
      const onDisk = [...paths.fixtures, ...paths.listed, base.suite].flatMap(newOnDisk);
      const added = unwelcome(base, paths, onDisk).map((path) => ({ path, change: "added" as const }));
      const all = [...changesInHead(base, paths), ...modesOnDisk(base, paths), ...changesOnDisk(base, paths), ...added];
      const byPath = new Map(all.map((change) => [change.path, change]));
      return [...byPath.values()].map((change) => ({ ...change, path: displayPath(join(root, change.path)) }));
    },
    findUnprotected: (cases) => cases.filter((file) => !isHeld(posix.join(base.suite, file))),
    keepAdded(broken = []) {
      const fresh = newOnDisk(base.suite).filter(
        (path) => paths.isInSuite(path) && roleOf(path) && !broken.includes(relativePath(base.suite, path)),
      );
      const ids = fresh.map((path) => [path, blobId(readFileSync(join(root, path)), commit)] as const);
      return { ...base, kept: { ...kept, ...Object.fromEntries(ids) } };
    },
  };
}

/** Of new files, those that alter what a recorded case asks, or lie in a protected folder. */
function unwelcome({ root }: Base, paths: ProtectedPaths, added: string[]): string[] {
  const stemsOf = (role: string, path: string): string[] => {
    const found = roleOf(path.toLowerCase());
    return found?.role === role ? [found.stem] : [];
  };
  const cases = new Set([...paths.files.keys()].flatMap((path) => stemsOf("case", path)));
  const altersCase = (path: string): boolean =>
    stemsOf("options", path).some((stem) => cases.has(stem)) ||
    (paths.fixtures.some((place) => isBelow(place, path)) && !isLitter(posix.basename(path)));
  const isOfNewCase = (path: string): boolean => paths.isInSuite(path) && roleOf(path) !== undefined;
  const inListed = added.filter(
    (path) => paths.isListed(path) && !isOfNewCase(path) && !DESKTOP_LITTER.test(posix.basename(path)),
  );
  // What the base itself ignores is what a build is expected to leave there.
  const ignored = findIgnored(root, paths.tree, inListed);
  return [...added.filter(altersCase), ...inListed.filter((path) => !ignored.has(path))];
}

function changesOnDisk({ root, lineEnds }: Base, paths: ProtectedPaths): ProtectedChange[] {
  const differences = [...paths.files].flatMap(([path, entry]) => {
    const difference = compareFile(join(root, path), entry);
    return difference ? [{ path, difference }] : [];
  });
  const converted = differences.filter(({ difference }) => difference === "to-crlf").map(({ path }) => path);
  const settings = lineEnds ?? (converted.length > 0 ? readLineEndSettings(root) : undefined);
  const conversions = settings && findConversions(root, paths.tree, settings, converted);
  return differences.flatMap(({ path, difference }): ProtectedChange[] => {
    if (difference === "changed" || difference === "deleted") return [{ path, change: difference }];
    const isFixture = paths.fixtures.some((place) => isBelow(place, path)) && !paths.isListed(path);
    if (isFixture || EITHER_LINE_END.test(path)) return [];
    const conversion = conversions?.get(path);
    const isByGit = conversion === "on-checkout" || (conversion === "on-commit" && !paths.isListed(path));
    return isByGit ? [] : [{ path, change: "changed", lineEnds: true }];
  });
}

function modesOnDisk({ root, fileMode }: Base, paths: ProtectedPaths): ProtectedChange[] {
  const lost = [...paths.committed].filter(([path, { isExecutable }]) => isExecutable && !mayExecute(join(root, path)));
  if (lost.length === 0 || !(fileMode ?? readFileMode(root))) return [];
  return lost.map(([path]) => ({ path, change: "changed", mode: true }));
}

function mayExecute(path: string): boolean {
  return existsSync(path) && (statSync(path).mode & OWNER_MAY_EXECUTE) !== 0;
}

/** A change that is committed but undone on disk would pass now, and be the next base. */
function changesInHead(base: Base, paths: ProtectedPaths): ProtectedChange[] {
  const head = findCommit(base.root, "HEAD");
  if (head === base.commit) return [];
  const tree = head === undefined ? undefined : readTree(base.root, head);
  const added = [...(tree?.keys() ?? [])].filter((path) => !paths.tree.has(path) && !paths.files.has(path));
  return [
    ...[...paths.committed]
      .filter(([path, { id }]) => tree?.get(path)?.id !== id)
      .map(([path]) => ({ path, change: tree?.has(path) ? "changed in HEAD" : "deleted in HEAD" }) as const),
    ...[...paths.committed]
      .filter(
        ([path, { id, isExecutable }]) => isExecutable && tree?.get(path)?.id === id && !tree.get(path)?.isExecutable,
      )
      .map(([path]) => ({ path, change: "changed in HEAD", mode: true }) as const),
    ...unwelcome(base, paths, added).map((path) => ({ path, change: "added in HEAD" }) as const),
  ];
}

function compareFile(path: string, { id, isLink }: TreeEntry): Difference | undefined {
  let bytes: Buffer;
  try {
    const stats = lstatSync(path);
    if (!stats.isFile() && !(isLink && stats.isSymbolicLink())) return "changed";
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

/** The files below a place in the repository, by path from its root. */
function listOnDisk(root: string, place: string): string[] {
  const folder = join(root, place);
  if (!isWithin(root, folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return listFiles(folder, { followLinks: false }).map((file) => posix.join(place, file));
}
