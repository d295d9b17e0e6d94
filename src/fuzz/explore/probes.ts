import { agree } from "../../compare/differences.js";
import { newDamage } from "../../compare/effects.js";
import { SUCCESS, findShortfall } from "../../compare/requirement.js";
import { makesAnswerWrong } from "../../contract/caveats.js";
import { OracleError } from "../../contract/errors.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { programName } from "../../host/question.js";
import { asCaseError } from "../../suite/errors.js";
import { sha256OfJson } from "../../support/hash.js";
import type { Covering } from "../core/cover.js";
import type { WrittenCase } from "../core/explorable.js";
import { askMarked, type Reference } from "../targets/reference.js";
import type { CodeMap } from "./code-map.js";

/** A case that is fit for a suite, with what its very text reaches. */
export interface Probe extends Covering {
  written: WrittenCase;
  /** Its file's name, less the extension. */
  name: string;
  request: Request;
  output: string;
}

const HASH_DIGITS = 6;
const MAX_NAME_LENGTH = 60;
/** A case costs a check as much as so many lines in it do. */
const LINES_OF_A_CASE = 40;
/** A boot of its own costs far more, but several cases may share it. */
const LINES_OF_A_BOOT = 200;
/** More is no answer that a person would read. */
const MAX_OUTPUT_BYTES = 6000;

/** Gives nothing unless the case succeeds, leaves the system sound, and has the same answer under each variation. */
export async function confirmWritten(
  reference: Reference,
  code: CodeMap,
  written: WrittenCase,
  outcomes: string[],
): Promise<Probe | undefined> {
  const { oracle, image, call, variations } = reference;
  const { source, extension, options } = written;
  // A name that follows from the content is taken by no other case, in any branch of the user's.
  const hash = sha256OfJson([source, options ?? {}]).slice(0, HASH_DIGITS);
  const name = `${written.name.slice(0, MAX_NAME_LENGTH)}-${hash}`;
  const base64 = Buffer.from(source).toString("base64");
  const request: Request = {
    ...options,
    ...(extension === "asm" && { source }),
    ...(extension === "bat" && { program: { name: programName(`${name}.bat`), base64 } }),
    debug: { postMortem: false, effects: true },
  };

  async function confirm(): Promise<Probe | undefined> {
    const { transcript, marks } = await askMarked(reference, request, scopeOf(request));
    if (!isFit(transcript, request) || !printsInOrder(transcript.output, written.expected)) return undefined;
    for (const vary of variations) {
      if (!agree(transcript, await oracle.run({ ...vary(request), image }, call))) return undefined;
    }
    const ofBoot = await code.featuresOfBoot(request);
    const features = [...new Set([...code.featuresOf(marks), ...ofBoot]), ...outcomes];
    const lines = source.split("\n").length + (options?.commands?.length ?? 0);
    const cost = LINES_OF_A_CASE + (ofBoot.length > 0 ? LINES_OF_A_BOOT : 0) + lines;
    return { written, name, request, output: transcript.output, features, cost };
  }
  const probe = await confirm().catch(asCaseError);
  return probe instanceof OracleError ? undefined : probe;
}

/** How the shell starts a lone program is the same for all of them. */
export function scopeOf({ source, commands }: Request): "program" | "shell" {
  return source !== undefined && commands === undefined ? "program" : "shell";
}

/** What DOS does once it has damaged a disk or its own memory is no rule that another kernel must keep. */
function isFit(transcript: Transcript, request: Request): boolean {
  const { caveats, effects, output } = transcript;
  if (caveats.some(makesAnswerWrong) || findShortfall(transcript, request, SUCCESS)) return false;
  // A shell's silence is its answer. A probe's means that it has found nothing to show.
  if (output === "" && request.source !== undefined) return false;
  return output.length <= MAX_OUTPUT_BYTES && newDamage({ ...effects!, damage: [] }, effects!).length === 0;
}

function printsInOrder(output: string, texts: string[] = []): boolean {
  let end = 0;
  return texts.every((text) => {
    const start = output.indexOf(text, end);
    end = start + text.length;
    return start >= 0;
  });
}
