/** If a source with kit 2 had a short jump out of range, release 0.2.0 read some macros before it. It now needs them itself. */
import { join } from "node:path";
import { OracleError } from "../../contract/errors.js";
import { asCaseError } from "../../suite/errors.js";
import type { Hasher } from "../hasher.js";
import type { SuiteWriter } from "../writer.js";
import { resaveCase, type OldCase } from "./keep-meaning.js";

/** The jumps that have no form with a 16-bit distance. */
const SHORT_ONLY = ["loop", "loope", "loopz", "loopne", "loopnz", "jcxz", "jecxz"];
const LONG_JUMPS = [
  "; Added by dos-oracle upgrade: with these macros, every short jump reaches the whole segment.",
  ...SHORT_ONLY.map((name) => `%imacro ${name} 1\n  ${name} %%taken\n  jmp %%on\n%%taken: jmp %1\n%%on:\n%endmacro`),
  "%idefine short\n\n",
].join("\n");

/** The source as it was recorded, though an upgrade that was stopped has edited it. */
export function withoutLongJumps(source: string): string {
  return source.startsWith(LONG_JUMPS) ? source.slice(LONG_JUMPS.length) : source;
}

/** Edits a source that assembles only with the macros. `matches` are all of one case, one for each reference. */
export async function addLongJumps(writer: SuiteWriter, hasher: Hasher, matches: OldCase[]): Promise<void> {
  for (const match of matches) {
    const { source, includes, kit } = match.request;
    const assembles = async (text: string): Promise<boolean> =>
      !((await hasher.assemble({ source: text, includes, kit }).catch(asCaseError)) instanceof OracleError);
    if (typeof source !== "string" || (await assembles(source)) || !(await assembles(LONG_JUMPS + source))) continue;
    const path = join(writer.folder, match.testCase.file);
    const text = match.texts.get(path)!.toString();
    const edited = Buffer.from((text.includes("\r\n") ? LONG_JUMPS.replaceAll("\n", "\r\n") : LONG_JUMPS) + text);
    for (const { request, texts } of matches) {
      request.source = LONG_JUMPS + source;
      texts.set(path, edited);
    }
    resaveCase(writer, match, "added the macros with which its short jumps reach");
  }
}
