/**
 * Format 1 is that of releases 0.1.0 and 0.2.0. A recording gets today's hash only if its case, read as those releases
 * read it, has the hash that was recorded. Recordings are written last, so an upgrade that is stopped can be run again.
 */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { DosFile } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import { readHostFile } from "../../host/files.js";
import { asCaseError } from "../../suite/errors.js";
import { CONFIG_FILE, isWithin, listFiles, roleOf } from "../../suite/layout.js";
import { loadSuite, readConfig, type Suite, type SuiteCase } from "../../suite/load.js";
import { groupBy } from "../../support/group-by.js";
import { Hasher } from "../hasher.js";
import type { SuiteWriter } from "../writer.js";
import { format1Hash } from "./hash.js";
import { declareEncodings, resaveFixtures, resaveJson, type OldCase } from "./keep-meaning.js";
import { addLongJumps, withoutLongJumps } from "./long-jumps.js";
import { readOldFixtures, readOldQuestion, withGuessedIncludes } from "./question.js";
import { readOldRecording, toFormat2, type OldRecording } from "./recording.js";
import { declareRequirements } from "./requirements.js";

const CHANGED = "Its case has changed since it was recorded. Undo that and upgrade again, or record it again.";
const NO_CASE = "It has no case. Bring the case back, and upgrade again.";

export async function upgradeFormat1(writer: SuiteWriter): Promise<void> {
  const { folder } = writer;
  if (
    existsSync(join(folder, CONFIG_FILE)) &&
    listOldRecordings(folder, listFiles(folder)).some(({ isFormat1 }) => isFormat1)
  ) {
    resaveJson(writer, CONFIG_FILE);
    for (const file of ownFiles(folder)) if (roleOf(file)?.role === "options") resaveJson(writer, file);
  }
  const suite = loadSuite(folder);
  const recordings = listOldRecordings(folder, ownFiles(folder));
  if (recordings.length === 0) return;

  const hasher = new Hasher();
  const fixtures = readOldFixtures(suite);
  const cases = new Map(suite.cases.map((testCase) => [testCase.name.toLowerCase(), testCase]));
  const matches = new Map<OldRecording, OldCase>();
  for (const recording of recordings) {
    const testCase = caseOf(recording, cases);
    const match = testCase ? await matchCase(hasher, suite, testCase, recording, fixtures) : NO_CASE;
    if (typeof match === "string") writer.problems.push({ file: recording.file, message: match });
    else matches.set(recording, match);
  }

  const isFirstUpgrade = recordings.some(({ isFormat1 }) => isFormat1);
  if (isFirstUpgrade || matches.size > 0) resaveFixtures(writer, fixtures);
  await hasher.readFixtures(suite);
  for (const [, ofCase] of groupBy([...matches.values()], ({ testCase }) => testCase.name)) {
    await addLongJumps(writer, hasher, ofCase);
  }
  const recorded = new Map([...matches.values()].map((match) => [match.testCase, match]));
  const others = isFirstUpgrade ? suite.cases.filter((testCase) => !recorded.has(testCase)) : [];
  await declareEncodings(writer, hasher, suite, [...recorded.values()], others);

  const texts = new Map<string, string>();
  for (const recording of recordings) {
    const match = matches.get(recording);
    const found = match && { hash: await hasher.hash(match.request), kit: await findKit(writer, hasher, match) };
    if (found || recording.isFormat1) texts.set(recording.file, toFormat2(recording, found));
  }
  const kept = [...matches].map(([{ file }, { testCase }]) => ({ testCase, text: texts.get(file)! }));
  declareRequirements(writer, kept);
  for (const [file, text] of texts) writer.writeRecording(file, text);
}

/** The suite's files, less its fixtures. */
function ownFiles(folder: string): string[] {
  const fixtures = readConfig(folder).fixtures.map((fixture) => resolve(folder, fixture));
  return listFiles(folder).filter((file) => !fixtures.some((place) => isWithin(place, join(folder, file))));
}

function listOldRecordings(folder: string, files: string[]): OldRecording[] {
  const recordings = files.filter((file) => roleOf(file)?.role === "recording");
  return recordings.flatMap((file) => readOldRecording(file, readHostFile(join(folder, file))) ?? []);
}

/** The recording may be of any reference, and both its name and the case's may have dots. */
function caseOf({ file }: OldRecording, cases: Map<string, SuiteCase>): SuiteCase | undefined {
  const stem = roleOf(file)!.stem.toLowerCase();
  return [...stem.matchAll(/\./g)].map(({ index }) => cases.get(stem.slice(0, index))).findLast(Boolean);
}

/** Gives the reason instead, if the case is not the one that was recorded. */
async function matchCase(
  hasher: Hasher,
  suite: Suite,
  testCase: SuiteCase,
  recording: OldRecording,
  fixtures: DosFile[],
): Promise<OldCase | string> {
  try {
    const { request: asked, texts } = readOldQuestion(suite, testCase);
    const request = await hasher.assembleFiles({ kit: recording.kit, ...asked }, withGuessedIncludes);
    const source = typeof request.source === "string" ? withoutLongJumps(request.source) : request.source;
    return format1Hash({ ...request, source }, fixtures) === recording.hash ? { testCase, request, texts } : CHANGED;
  } catch (error) {
    return `Its case cannot be asked. ${asCaseError(error).message}`;
  }
}

/** The name of the kit, if the source includes one. */
async function findKit(
  writer: SuiteWriter,
  hasher: Hasher,
  { testCase, request }: OldCase,
): Promise<string | undefined> {
  const { source, includes, kit } = request;
  if (source === undefined) return undefined;
  const assembled = await hasher.assemble({ source, includes, kit }).catch(asCaseError);
  if (!(assembled instanceof OracleError)) return assembled.kit;
  writer.problems.push({ file: testCase.file, message: assembled.message });
  return undefined;
}
