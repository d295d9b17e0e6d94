import { existsSync, statSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { refusal } from "../contract/errors.js";
import type { Requirement } from "../contract/check.js";
import { parseCaseOptions, parseConfig } from "./config.js";
import type { CaseOptions, SuiteConfig } from "./config.js";
import { listHostPaths } from "./host-paths.js";
import { CONFIG_FILE, displayPath, isWithin, listFiles, readText, recordingFile, roleOf } from "./layout.js";
import type { Role } from "./layout.js";

const IMAGE_NAME = /^[^\\/:*?"<>|]+$/;

export interface SuiteCase {
  /** Its path in the suite, less the extension. */
  name: string;
  /**
   * Its program or source, or its NAME.case.json if it is `commands` alone. This and the next two are relative to the
   * suite's folder. Those two need not exist.
   */
  file: string;
  recording: string;
  acceptance: string;
  /** The request keys of its NAME.case.json, whose host paths are relative to `file`'s folder. */
  options: Omit<CaseOptions, "require" | "masks" | "comment">;
  /** Its own, or else the suite's. */
  require?: Requirement;
  /** The suite's, and then its own. */
  masks: string[];
}

export interface Suite {
  folder: string;
  config: SuiteConfig;
  cases: SuiteCase[];
  /** Recordings, options and acceptances that belong to no case. */
  orphans: string[];
}

/** Finds a suite's cases, and refuses a suite that tries to leave one out. `reference` overrides its own. */
export function loadSuite(path: string, options: { reference?: string } = {}): Suite {
  const folder = resolve(path);
  const written = readConfig(folder);
  const config = { ...written, reference: options.reference ?? written.reference };
  if (!IMAGE_NAME.test(config.reference)) {
    throw refusal(`The reference "${config.reference}" is not the name of an image. See: dos-oracle image list`);
  }
  const fixtureFolders = config.fixtures.map((fixture) => findFixtures(folder, fixture));
  const isFixture = (file: string): boolean => fixtureFolders.some((place) => isWithin(place, join(folder, file)));
  const files = listFiles(folder).filter((file) => !isFixture(file));
  const cases = findCases(folder, files, config);
  const names = new Set(cases.map(({ name }) => name.toLowerCase()));
  const orphans = files.filter((file) => isOrphan(file, names, config.reference));
  for (const place of fixtureFolders) refuseHiddenCases(place, orphans);
  return { folder, config, cases, orphans };
}

export function readConfig(folder: string): SuiteConfig {
  const path = join(folder, CONFIG_FILE);
  if (!existsSync(path)) {
    const shown = displayPath(folder);
    throw refusal(`${shown} is not a suite: it has no ${CONFIG_FILE}. Make one with: dos-oracle init ${shown}`);
  }
  return parseConfig(readText(path), displayPath(path));
}

function findFixtures(folder: string, fixture: string): string {
  const place = resolve(folder, fixture);
  if (isWithin(place, folder)) {
    throw refusal(`The fixtures folder "${fixture}" holds the whole suite, so no case would be asked. Name another.`);
  }
  if (!statSync(place, { throwIfNoEntry: false })?.isDirectory()) {
    throw refusal(`There is no fixtures folder ${displayPath(place)}. Make it, or take it out of ${CONFIG_FILE}.`);
  }
  return place;
}

// Names are compared in lower case, as DOS, Windows and macOS take them.
function findCases(folder: string, files: string[], config: SuiteConfig): SuiteCase[] {
  const { reference } = config;
  const [options, recordings] = [byStem(files, "options"), byStem(files, "recording")];
  const acceptances = byStem(files, "acceptance");
  const optionsIn = (file: string): CaseOptions =>
    parseCaseOptions(readText(join(folder, file)), displayPath(join(folder, file)));
  const parsed = new Map([...options].map(([stem, { file }]) => [stem, optionsIn(file)]));
  const named = [...options].flatMap(([stem, { file }]) => placesNamedBy(join(folder, file), parsed.get(stem)!));
  const answered = new Set([...recordings.keys()].flatMap(stemsOfRecording));
  const isData = (file: string): boolean => {
    const stem = roleOf(file)?.stem.toLowerCase() ?? "";
    return !answered.has(stem) && !options.has(stem) && named.some((place) => isWithin(place, join(folder, file)));
  };
  const programs = byStem(
    files.filter((file) => !isData(file)),
    "case",
  );
  const commandsAlone = [...options].filter(([stem]) => !programs.has(stem) && parsed.get(stem)!.commands);
  const all = [...programs, ...commandsAlone].sort(([, a], [, b]) => (a.file < b.file ? -1 : 1));
  return all.map(([stem, { name, file }]) => {
    const { require = config.require, masks = [], comment, ...keys } = parsed.get(stem) ?? {};
    const ofReference = `${stem}.${reference.toLowerCase()}`;
    return {
      name,
      file,
      recording: recordings.get(ofReference)?.file ?? recordingFile(name, reference),
      acceptance: acceptances.get(ofReference)?.file ?? `${name}.${reference}.accepted`,
      options: keys,
      masks: [...(config.masks ?? []), ...masks],
      ...(require && { require }),
    };
  });
}

function placesNamedBy(path: string, options: CaseOptions): string[] {
  const places = listHostPaths(options, dirname(path));
  const around = places.find((place) => isWithin(place, path));
  if (around === undefined) return places;
  throw refusal(
    `${displayPath(path)} names ${displayPath(around)}, which holds the case itself. Give its files a folder of their own.`,
  );
}

/** The cases that a recording may belong to, since a reference's name may have dots of its own. */
function stemsOfRecording(stem: string): string[] {
  return [...stem.matchAll(/\./g)].map(({ index }) => stem.slice(0, index));
}

/** The files of one role, by their lower-case path less the suffix. */
function byStem(files: string[], role: Role): Map<string, { name: string; file: string }> {
  const found = new Map<string, { name: string; file: string }>();
  for (const file of files) {
    const own = roleOf(file);
    if (own?.role !== role) continue;
    const twin = found.get(own.stem.toLowerCase())?.file;
    if (twin && role === "case") throw refusal(`The cases ${twin} and ${file} would share one recording. Rename one.`);
    if (twin) throw refusal(`${twin} and ${file} differ only in letter case, and belong to one case. Remove one.`);
    found.set(own.stem.toLowerCase(), { name: own.stem, file });
  }
  return found;
}

function isOrphan(file: string, names: Set<string>, reference: string): boolean {
  const found = roleOf(file.toLowerCase());
  if (!found || found.role === "case") return false;
  if (found.role === "options") return !names.has(found.stem);
  const suffix = `.${reference.toLowerCase()}`;
  if (found.stem.endsWith(suffix)) return !names.has(found.stem.slice(0, -suffix.length));
  return !stemsOfRecording(found.stem).some((stem) => names.has(stem));
}

function refuseHiddenCases(fixtureFolder: string, orphans: string[]): void {
  const fixtures = listFiles(fixtureFolder);
  const recordings = [...orphans, ...fixtures].filter((file) => roleOf(file)?.role === "recording");
  for (const fixture of fixtures) {
    const found = roleOf(posix.basename(fixture));
    if (found?.role !== "case") continue;
    const recording = recordings.find((file) =>
      posix.basename(file).toLowerCase().startsWith(`${found.stem.toLowerCase()}.`),
    );
    if (!recording) continue;
    throw refusal(
      `${displayPath(join(fixtureFolder, fixture))} has the recording ${posix.basename(recording)}, but lies among ` +
        "the fixtures, where it is never asked. No case can be left out. Move it back.",
    );
  }
}
