/** The probes that come with the package, with their recorded answers. */
import { existsSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { packagePath } from "../support/paths.js";
import { recordingFile } from "./layout.js";
import { loadSuite } from "./load.js";
import { readRecording, type Recording } from "./recording.js";

/** The systems whose answers are recorded, by their images' names. */
export const SYSTEMS = { freedos: "FreeDOS", drdos6: "DR DOS", msdos622: "MS-DOS" } as const;

export interface CatalogueEntry {
  name: string;
  /** Its source, in probes/. */
  file: string;
  /** The files that it includes from there, but for the kit. */
  includes: string[];
  question: string;
  controls: string;
  /** Each different answer, with the systems that give it and the first one's file. */
  answers: { systems: string[]; recording: Recording; file: string }[];
}

const HEADER = /^(?:;|::) (.+\?)\r?\n(?:;|::) (Controls: .+)/;

export function readCatalogue(): CatalogueEntry[] {
  return loadSuite(packagePath("probes")).cases.map(readEntry);
}

function readEntry({ name, file }: Pick<CatalogueEntry, "name" | "file">): CatalogueEntry {
  const source = readFileSync(packagePath("probes", file), "utf8");
  const [, question, controls] = HEADER.exec(source) ?? [];
  if (!question || !controls) throw new Error(`probes/${file} must start with its question, then "Controls: ".`);
  const answers: CatalogueEntry["answers"] = [];
  for (const [image, system] of Object.entries(SYSTEMS)) {
    const recorded = recordingFile(name, image);
    const recording = readRecording(packagePath("probes", recorded));
    if (!recording) throw new Error(`${name} has no answer yet. Run: npm start -- record probes --reference ${image}`);
    const same = answers.find((answer) => answer.recording.digest === recording.digest);
    if (same) same.systems.push(system);
    else answers.push({ systems: [system], recording, file: recorded });
  }
  const includes = [...source.matchAll(/^%include "(?!probe\.inc)(.+)"/gm)]
    .map(([, include = ""]) => posix.join(posix.dirname(file), include))
    .filter((include) => existsSync(packagePath("probes", include)));
  return { name, file, includes, question, controls, answers };
}
