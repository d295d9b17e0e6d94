import { resolve } from "node:path";
import { refusal } from "../contract/errors.js";
import type { Request } from "../contract/request.js";
import { splitFileFlag } from "../host/file-flags.js";
import type { Pairing } from "../suite/ask-both.js";
import { requestOfFile, withMasksOfFile } from "../suite/case-request.js";
import { loadSuite } from "../suite/load.js";

/** The flags of `diff` that say who is asked. */
export interface SideFlags {
  image?: string[];
  suite?: string;
  candidateFile?: string[];
  overlay?: string;
  encoding?: string;
}

/** A reference and a candidate. If `file` is a case of the suite, `ofCase` is what that asks. */
export async function pairingOf(flags: SideFlags, file?: string): Promise<{ pairing: Pairing; ofCase?: Request }> {
  const { image: images = [], candidateFile = [] } = flags;
  if (flags.suite === undefined) {
    const [reference, image = reference, third] = images;
    if (reference === undefined || image === undefined || third !== undefined) {
      throw refusal("--candidate-file needs one --image for both sides, or two: the reference, then the candidate's.");
    }
    const files = candidateFile.map((value) => splitFileFlag("--candidate-file", value));
    const bootFiles = Object.fromEntries(files.map(({ path, host }) => [path, host]));
    return { pairing: { folder: resolve(), config: { reference, candidate: { image, bootFiles }, fixtures: [] } } };
  }
  if (images.length > 1) throw refusal("With --suite, give at most one --image: it takes the place of the reference.");
  if (flags.overlay !== undefined) throw refusal("With --suite, its fixtures are the overlay. Add files with --file.");
  const suite = loadSuite(flags.suite, { reference: images[0] });
  if (file === undefined) return { pairing: suite };
  return { pairing: withMasksOfFile(suite, file), ofCase: await requestOfFile(suite, file, flags.encoding) };
}
