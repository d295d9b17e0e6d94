/** What a suite's files asked of releases 0.1.0 and 0.2.0. */
import { dirname, join, resolve } from "node:path";
import { sourceFiles } from "../../assembler/files.js";
import type { DosFile } from "../../contract/block.js";
import { LIMITS } from "../../contract/limits.js";
import type { AssembleRequest, Request } from "../../contract/request.js";
import { MAIN_FILE } from "../../contract/sources.js";
import { dosEntry } from "../../disk/names.js";
import { exactContent } from "../../host/content.js";
import { readHostFile } from "../../host/files.js";
import { isLitter } from "../../host/litter.js";
import { isSource, programName, readSourceTree } from "../../host/question.js";
import { walk } from "../../host/walk.js";
import { withLineEnds } from "../../suite/line-ends.js";
import type { Suite, SuiteCase } from "../../suite/load.js";
import { readOldSource } from "./hash.js";
import { guessText, oldBytesForDos, oldSourceText } from "./text.js";

/** A case that has gained any other key has changed, although format 1 does not hash that key. */
// prettier-ignore
const KEYS = [
  "commands", "includes", "kit", "args", "launch", "loadSegment", "files", "bootFiles", "configSys", "input", "bootInput",
  "serialInput", "printer", "drives", "collect", "trace", "inspect", "screen", "screenshot", "clock", "timeLimitMs",
];

export interface OldQuestion {
  /** It means the same today, since nothing in it is left to guess. */
  request: Request;
  /** The host files that were read as text, each with bytes that are read so today. */
  texts: Map<string, Buffer>;
}

export function readOldQuestion({ folder }: Suite, { file, options }: SuiteCase): OldQuestion {
  const path = join(folder, file);
  const known = Object.entries(options).filter(([key]) => KEYS.includes(key));
  const request: Request = { ...Object.fromEntries(known), encoding: "cp437" };
  if (!isSource(path)) {
    const bytes = oldBytesForDos(path, readHostFile(path));
    const program = { name: programName(path), ...exactContent(bytes) };
    return { request: { ...request, program }, texts: new Map([[path, bytes]]) };
  }
  const texts = new Map<string, Buffer>();
  const read = (source: string): string => {
    const text = guessText(readHostFile(source, LIMITS.sourceBytes));
    texts.set(source, Buffer.from(text));
    // A host file lost a CR before its line ends were made alike, so CR CR LF was one line end.
    return oldSourceText(text.replaceAll("\r\n", "\n"));
  };
  const { source, includes } = readSourceTree(path, { read }).keys;
  return {
    request: { ...request, ...withGuessedIncludes({ source, includes: { ...includes, ...options.includes } }) },
    texts,
  };
}

/** Turns each include that was given as bytes, and read as source, into its text. */
export function withGuessedIncludes({
  source,
  includes,
}: AssembleRequest): Pick<AssembleRequest, "source" | "includes"> {
  const files = [...sourceFiles(source, includes, readOldSource)].filter(([name]) => name !== MAIN_FILE);
  const contents = files.map(([name, content]) => [
    name,
    typeof content === "string" ? content : exactContent(content),
  ]);
  return { source, includes: Object.fromEntries(contents) };
}

/** The files that the fixtures put on C:, and the folders that hold none. */
export function readOldFixtures({ folder, config }: Suite): (DosFile & { host: string })[] {
  const entries = config.fixtures.flatMap((fixture) => [
    ...walk(resolve(folder, fixture), { links: "all", skip: isLitter }),
  ]);
  const parents = new Set(entries.map(({ name }) => dirname(name).toUpperCase()));
  return entries.flatMap(({ name, path: host, kind }) => {
    if (kind === "folder") {
      return parents.has(name.toUpperCase()) ? [] : [{ host, path: dosEntry(`${name}/`), bytes: Buffer.alloc(0) }];
    }
    const bytes = withLineEnds(name, oldBytesForDos(name, readHostFile(host)), "\r\n");
    return [{ host, path: dosEntry(name), bytes: oldBytesForDos(name, bytes) }];
  });
}
