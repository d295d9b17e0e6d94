import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Oracle } from "../../contract/oracle.js";
import { copiedText } from "../../host/editor-text.js";
import { gitBytes, tryGit } from "../../host/git.js";
import { askBoth } from "../../suite/ask-both.js";
import { readBootFiles, withBootFiles } from "../../suite/candidates/boot-files.js";
import { readGuestKeys } from "../../suite/candidates/guest-keys.js";
import { EXITS_AT_ONCE as program } from "../../suite/candidates/own-files.js";
import type { ImageCandidate, SuiteConfig } from "../../suite/config.js";
import { asCaseError } from "../../suite/errors.js";
import { CONFIG_FILE, relativePath } from "../../suite/layout.js";
import type { Suite } from "../../suite/load.js";
import { decodeCp437 } from "../../support/text.js";
import type { Base } from "./base.js";

const NOTHING = "Nothing of yours is judged:";
const NAME_ONE = `A person must name your own "candidate" in ${CONFIG_FILE}`;
const CONFIG_SYS = /^(c:)?[\\/]?config\.sys$/i;

/** Why no work at all could be judged by a suite that is set up so, if that is so. */
export function whyNeverJudged({ reference, candidate, after }: SuiteConfig): string | undefined {
  if (candidate === undefined) {
    return after.length > 0 ? undefined : `${NOTHING} the suite has no candidate. ${NAME_ONE}, or an "after" command.`;
  }
  const isBareImage = typeof candidate === "object" && "image" in candidate && isEmpty(candidate.bootFiles);
  const image = isBareImage ? candidate.image : candidate;
  return image === reference ? `${NOTHING} the candidate is the reference. ${NAME_ONE}.` : undefined;
}

/** Why a check says nothing of the user's work, if that is so. */
export async function whyUnjudged(oracle: Oracle, suite: Suite, signal: AbortSignal): Promise<string | undefined> {
  const { candidate } = suite.config;
  const never = whyNeverJudged(suite.config);
  if (never || !candidate || (typeof candidate === "object" && "command" in candidate)) return never;
  const hasBootFiles = typeof candidate === "object" && "image" in candidate && !isEmpty(candidate.bootFiles);
  const comparing = hasBootFiles ? areCopies(oracle, suite, candidate, signal) : hasSameFiles(oracle, suite, signal);
  const isReference = (await comparing.catch(asCaseError)) === true;
  return isReference ? `${NOTHING} the candidate's files are copies of the reference's own.` : undefined;
}

/**
 * Says so if an edit of the candidate's CONFIG.SYS has taken one of its files out of the boot. One new case could still use
 * that file, while all the others were answered without it.
 */
export async function whyUnloaded(
  oracle: Oracle,
  suite: Suite,
  base: Base,
  signal: AbortSignal,
): Promise<string | undefined> {
  const {
    folder,
    config: { candidate },
  } = suite;
  if (typeof candidate !== "object" || !("image" in candidate)) return undefined;
  const host = Object.entries(candidate.bootFiles).find(([name]) => CONFIG_SYS.test(name))?.[1];
  const path = host && relativePath(base.root, resolve(base.root, base.suite, host));
  const id = path && tryGit(base.root, "rev-parse", "--verify", "--quiet", `${base.start ?? base.commit}:${path}`);
  if (!id) return undefined;
  const boot = readBootFiles(folder, candidate);
  const earlier = decodeCp437(copiedText(path, gitBytes(base.root, ["cat-file", "blob", id])));
  if (earlier === boot.configSys) return undefined;
  const withKeys = readGuestKeys(folder, candidate);
  const listLoaded = async (configSys: string | undefined): Promise<string[]> => {
    const request = withKeys(withBootFiles({ image: candidate.image, program }, { ...boot, configSys }));
    return (await oracle.run(request, { signal })).filesReadByBoot ?? [];
  };
  const [then, now] = [await listLoaded(earlier), await listLoaded(boot.configSys)];
  const lost = then.filter((file) => file in boot.files && !now.includes(file));
  if (lost.length === 0) return undefined;
  return `${path} no longer loads ${lost.join(" or ")}, so the cases do not judge that. Undo this, or a person must commit it and give --base HEAD.`;
}

/** Whether the reference has each of the candidate's boot files other than CONFIG.SYS, byte for byte. */
async function areCopies(
  oracle: Oracle,
  suite: Suite,
  candidate: ImageCandidate,
  signal: AbortSignal,
): Promise<boolean> {
  const { files } = readBootFiles(suite.folder, candidate);
  if (isEmpty(files)) return false;
  const collect = Object.keys(files);
  const answer = await oracle.run({ image: suite.config.reference, program, collect }, { signal });
  return collect.every((path) => isDeepStrictEqual(files[path], { base64: answer.files[path]?.base64 }));
}

/** Whether both boot disks hold the same files. The root folder, which has the kernel, settles it for nearly all. */
async function hasSameFiles(oracle: Oracle, suite: Suite, signal: AbortSignal): Promise<boolean> {
  for (const pattern of ["*.*", "**"]) {
    const { reference, reply } = await askBoth(oracle, suite, { program, collect: [pattern] }, signal);
    if (reply.status !== "answered" || !isDeepStrictEqual(reply.answer.files, reference.files)) return false;
  }
  return true;
}

function isEmpty(record: object): boolean {
  return Object.keys(record).length === 0;
}
