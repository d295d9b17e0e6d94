import { posix } from "node:path";
import * as z from "zod";
import { isLitter } from "../../host/litter.js";
import { parseJson } from "../../suite/config.js";
import { roleOf } from "../../suite/layout.js";
import { decodeUnicode } from "../../support/text-file.js";
import type { Base } from "./base.js";
import { findIgnored } from "./git-rules.js";
import { isBelow, placesNamedBy, type ProtectedPaths } from "./protected-paths.js";

/** What file managers and editors leave in any folder that a person looks at. */
const DESKTOP_LITTER = /^(\.DS_Store|Thumbs\.db|desktop\.ini|\..+\.sw[a-p])$/i;

/** Options that let a case off nothing. To require success is only stricter. */
const strictOptionsSchema = z.object({
  masks: z.never().optional(),
  require: z.strictObject({ exitCode: z.literal(0) }).optional(),
});

/** A file that the base does not hold. */
export interface AddedFile {
  path: string;
  isInSuite: boolean;
  /** Set for a link that a commit holds: what lies behind it could not be judged with it. */
  isLink?: boolean;
  read(): Buffer;
}

/** Of new files, those that only a person may add: they alter a recorded case, let a case off, or lie in a protected folder. */
export function findUnwelcome(base: Base, paths: ProtectedPaths, added: AddedFile[]): string[] {
  const isOfCase = (path: string): boolean => paths.ofCases.some((place) => isBelow(place, path));
  const questions = [...paths.files.keys()].filter(
    (path) => paths.isInSuite(path) && stemOfQuestion(path) && !isOfCase(path),
  );
  const cases = new Set(questions.map(stemOfQuestion));
  const isRecorded = (file: string): boolean => {
    const start = `${stemOfQuestion(file)}.`;
    return [...paths.files.keys()].some(
      (path) => roleOf(path)?.role === "recording" && path.toLowerCase().startsWith(start),
    );
  };
  const altersCase = ({ path, read }: AddedFile): boolean =>
    (!paths.files.has(path) && cases.has(stemOfQuestion(path))) ||
    (paths.fixtures.some((place) => isBelow(place, path)) && !isLitter(posix.basename(path))) ||
    // A program that options name is no case until it has a recording.
    placesNamedBy(base.root, path, read).some((place) =>
      questions.some((file) => isBelow(place, file) && !isRecorded(file)),
    );
  // A folder that no commit holds is judged by the hash in its case's recording alone.
  const held = [...new Set(paths.ofCases)].filter((place) =>
    [...paths.committed.keys()].some((path) => isBelow(place, path)),
  );
  const isHeld = (path: string): boolean => held.some((place) => isBelow(place, path));
  const inListed = added
    .filter(({ path, isInSuite }) => isHeld(path) || (paths.isListed(path) && !(isInSuite && roleOf(path))))
    .map(({ path }) => path)
    .filter((path) => !DESKTOP_LITTER.test(posix.basename(path)));
  // What the base itself ignores is what a build is expected to leave there.
  const ignored = findIgnored(base, inListed);
  return [
    ...added.filter((file) => altersCase(file) || letsCaseOff(file)).map(({ path }) => path),
    ...inListed.filter((path) => !ignored.has(path)),
  ];
}

/** The case that a program, a source or options would belong to. */
function stemOfQuestion(path: string): string | undefined {
  const found = roleOf(path.toLowerCase());
  return found?.role === "case" || found?.role === "options" ? found.stem : undefined;
}

function letsCaseOff({ path, isInSuite, isLink, read }: AddedFile): boolean {
  if (!isInSuite) return false;
  if (isLink || roleOf(path)?.role === "acceptance") return true;
  try {
    if (roleOf(path)?.role === "options") strictOptionsSchema.parse(parseJson(decodeUnicode(read(), path), path));
    return false;
  } catch {
    return true;
  }
}
