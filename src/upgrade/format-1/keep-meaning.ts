/** Edits a suite so that today's reading of its text gives what the guesses of format 1 gave. */
import { join } from "node:path";
import type { DosFile } from "../../contract/block.js";
import { bytesForDos } from "../../host/editor-text.js";
import { readHostFile } from "../../host/files.js";
import { requestWithoutRecording } from "../../suite/case-request.js";
import { asCaseError } from "../../suite/errors.js";
import type { Suite, SuiteCase } from "../../suite/load.js";
import { CTRL_Z, decodeText, decodeUnicode, EncodingError } from "../../support/text-file.js";
import { asBuffer } from "../../support/text.js";
import type { Hasher } from "../hasher.js";
import type { SuiteWriter } from "../writer.js";
import { readOldQuestion, type OldQuestion } from "./question.js";
import { guessText, oldBytesForDos, UTF8_BOM } from "./text.js";

/** All that a guess could give. The first stands for declaring none. */
const ENCODINGS = [undefined, "cp437", "utf-8", "utf-16le", "utf-16be"];
const UNFIT =
  "It asks something else than was recorded, as when it takes with incbin a file that had to be saved again. " +
  "Give it a copy of the old file, and record it again.";

export type OldCase = OldQuestion & { testCase: SuiteCase };

export function resaveJson(writer: SuiteWriter, file: string): void {
  const saved = readHostFile(join(writer.folder, file));
  const text = beforeCtrlZ(guessText(saved));
  if (!gives(text, () => decodeUnicode(saved, file))) writer.edit(file, text, "saved as UTF-8");
}

/** A batch file among the fixtures was decoded, and is now copied. */
export function resaveFixtures(writer: SuiteWriter, fixtures: (DosFile & { host: string })[]): void {
  const shown = (bytes: Uint8Array): string => beforeCtrlZ(asBuffer(bytes).toString("latin1"));
  for (const { host, path } of fixtures.filter(({ path }) => path.endsWith(".BAT"))) {
    const saved = readHostFile(host);
    const old = oldBytesForDos(path, saved);
    if (!gives(shown(old), () => shown(bytesForDos(path, saved)))) writer.edit(host, old, "saved as DOS was given it");
  }
}

/**
 * Declares the encoding of each case that needs one. If no one encoding fits all the files of a recorded case, some are
 * saved again. Of `others`, which no recording vouches for, only those that cannot be read are touched.
 */
export async function declareEncodings(
  writer: SuiteWriter,
  hasher: Hasher,
  suite: Suite,
  recorded: OldCase[],
  others: SuiteCase[],
): Promise<void> {
  const fitting = async ({ testCase, request }: OldCase): Promise<{ encoding?: string } | undefined> => {
    const wanted = await hasher.hash(request);
    for (const encoding of testCase.options.encoding ? [undefined] : ENCODINGS) {
      const options = { encoding, ...testCase.options, kit: request.kit };
      const hash = async (): Promise<string> =>
        hasher.hash(await requestWithoutRecording(suite, { ...testCase, options }));
      if ((await hash().catch(asCaseError)) === wanted) return { encoding };
    }
    return undefined;
  };
  const found = new Map<SuiteCase, { encoding?: string } | undefined>();
  // To save one case's include may leave another case with files in two encodings.
  for (let edits = -1; edits < writer.edits.length;) {
    edits = writer.edits.length;
    for (const oldCase of recorded) {
      const fit = await fitting(oldCase);
      found.set(oldCase.testCase, fit);
      if (!fit && !oldCase.testCase.options.encoding) resaveTexts(writer, oldCase);
    }
  }
  for (const [{ file }, fit] of found) if (!fit) writer.problems.push({ file, message: UNFIT });
  for (const testCase of others) {
    const error = await requestWithoutRecording(suite, testCase).catch(asCaseError);
    if (!(error instanceof EncodingError)) continue;
    try {
      found.set(testCase, await fitting({ testCase, ...readOldQuestion(suite, testCase) }));
    } catch (fault) {
      writer.problems.push({ file: testCase.file, message: asCaseError(fault).message });
    }
  }
  for (const [{ name }, fit] of found) if (fit?.encoding) writer.declare(name, "encoding", fit.encoding);
}

/** A kernel, another suite or `incbin` may read an include too, so includes are saved only if they differ among themselves. */
function resaveTexts(writer: SuiteWriter, oldCase: OldCase): void {
  const includes = includesOf(writer, oldCase);
  if (!ENCODINGS.some((encoding) => areIn(encoding, includes))) {
    for (const [path, bytes] of includes) save(writer, path, bytes, "saved as UTF-8");
  }
  resaveCase(writer, oldCase);
}

/** Saves the case's own file. A byte order mark leaves the case's `encoding` to its includes. */
export function resaveCase(writer: SuiteWriter, oldCase: OldCase, message?: string): void {
  const path = join(writer.folder, oldCase.testCase.file);
  const bytes = oldCase.texts.get(path)!;
  if (oldCase.request.program) save(writer, path, bytes, "saved as DOS was given it");
  else if (areIn(undefined, includesOf(writer, oldCase))) save(writer, path, bytes, message ?? "saved as UTF-8");
  else save(writer, path, Buffer.concat([UTF8_BOM, bytes]), message ?? "saved as UTF-8 with a byte order mark");
}

function includesOf({ folder }: SuiteWriter, { testCase, texts }: OldCase): [string, Buffer][] {
  return [...texts].filter(([path]) => path !== join(folder, testCase.file));
}

/** Whether each file, read in `encoding`, has the text that was guessed. */
function areIn(encoding: string | undefined, texts: [string, Buffer][]): boolean {
  return texts.every(([path, bytes]) =>
    gives(beforeCtrlZ(bytes.toString()), () => decodeText(readHostFile(path), path, encoding)),
  );
}

function save(writer: SuiteWriter, path: string, bytes: Buffer, message: string): void {
  if (!bytes.equals(readHostFile(path))) writer.edit(path, bytes, message);
}

function gives(expected: string, read: () => string): boolean {
  try {
    return read() === expected;
  } catch (error) {
    asCaseError(error);
    return false;
  }
}

function beforeCtrlZ(text: string): string {
  return text.split(CTRL_Z, 1)[0]!;
}
