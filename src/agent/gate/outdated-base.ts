import { join } from "node:path";
import { refusal } from "../../contract/errors.js";
import { git, tryGit } from "../../host/git.js";
import { displayPath, roleOf } from "../../suite/layout.js";
import { RECORDING_FORMAT } from "../../suite/recording.js";
import { shellQuote } from "../../support/shell.js";
import type { Base } from "./base.js";
import { shortCommit } from "./git.js";

const EARLIER_FORMAT = `^format: *[1-${RECORDING_FORMAT - 1}]`;

/** No work could pass against a base whose recordings need an upgrade, since that changes protected files. */
export function refuseOutdatedBase({ root, suite, commit }: Base, isInSuite: (path: string) => boolean): void {
  const listing =
    tryGit(root, "grep", "-l", "-z", "-E", EARLIER_FORMAT, commit, "--", `:(literal)${suite || "."}`) ?? "";
  const isOutdated = (blob: string): boolean => {
    const path = blob.slice(`${commit}:`.length);
    if (roleOf(path)?.role !== "recording" || !isInSuite(path)) return false;
    const [header = ""] = git(root, "cat-file", "blob", blob).split(/^---/m, 1);
    return new RegExp(EARLIER_FORMAT, "m").test(header);
  };
  if (!listing.split("\0").some(isOutdated)) return;
  throw refusal(
    `The base commit ${shortCommit(commit)} has recordings of an earlier release. A person must run ` +
      `"dos-oracle upgrade ${shellQuote(displayPath(join(root, suite)))}", commit the result, and give --base HEAD. ` +
      "The hook takes a new base in a new session.",
  );
}
