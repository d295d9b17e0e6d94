import { posix } from "node:path";
import { refusal, tooLarge } from "../contract/errors.js";
import { LIMITS } from "../contract/limits.js";
import type { Content } from "../contract/request.js";
import { MAIN_FILE } from "../contract/sources.js";
import { decodeText } from "../support/text-file.js";
import { contentBytes } from "../support/text.js";
import { references, sourceText } from "./text.js";

/** By `fileKey`: the text of each file that is read as source, and the exact bytes of every other. */
export type SourceFiles = Map<string, string | Buffer>;

/** Gives the text of a file that is read as source. */
export type ReadSource = (file: string, content: Content) => string;

/** A file that comes as bytes is in `encoding`. */
export function sourceReader(encoding?: string): ReadSource {
  return (file, content) => {
    const text = typeof content === "string" ? content : Buffer.from(content.base64, "base64");
    if (text.length <= LIMITS.sourceBytes) {
      return sourceText(typeof text === "string" ? text : decodeText(text, file, encoding));
    }
    const message = `${file} has ${text.length} bytes, over the limit of 1 MiB of source. Move its data to a file for incbin.`;
    throw tooLarge(message);
  };
}

/** One spelling for each name. */
export function fileKey(name: string): string {
  return posix.normalize(name.replaceAll("\\", "/")).replace(/^\//, "");
}

/** The entry that a source means by a name: as in DOS, letter case need not match. */
export function findKey(files: ReadonlyMap<string, unknown>, name: string): string | undefined {
  const key = fileKey(name);
  const lower = key.toLowerCase();
  return files.has(key) ? key : [...files.keys()].find((other) => other.toLowerCase() === lower);
}

/** Tells a request's sources from its data: strings and what `%include` names, less what `incbin` names. */
export function sourceFiles(
  source: Content,
  includes: Record<string, Content> = {},
  read = sourceReader(),
): SourceFiles {
  const given = keyed(source, includes);
  const known = [...given].filter(([key, content]) => key === MAIN_FILE || typeof content === "string");
  const texts = new Map(known.map(([key, content]) => [key, read(key, content)]));
  const data = new Set<string>();
  const seen = new Set<string>();
  // The loop also visits what it adds.
  for (const text of texts.values()) {
    for (const { directive, name } of references(text)) {
      if (seen.has(directive + name)) continue;
      seen.add(directive + name);
      const key = findKey(given, name);
      if (key === undefined || key === MAIN_FILE) continue;
      if (directive === "incbin") data.add(key);
      else if (!texts.has(key)) texts.set(key, read(key, given.get(key)!));
    }
  }
  const files: SourceFiles = new Map();
  for (const [key, content] of given) {
    files.set(key, (data.has(key) ? undefined : texts.get(key)) ?? contentBytes(content, `The include "${key}"`));
  }
  return files;
}

/** Gives each file in one of `folders` its name from there too, unless an earlier file has that name. */
export function withIncludePaths(
  includes: Record<string, Content> = {},
  folders: string[] = [],
): Record<string, Content> {
  if (folders.length === 0) return includes;
  const given = Object.entries(includes);
  const taken = new Set([MAIN_FILE, ...given.map(([name]) => fileKey(name).toLowerCase())]);
  const found = folders.flatMap((folder) =>
    given.flatMap(([name, content]) => {
      const prefix = fileKey(`${folder}/`).toLowerCase();
      const key = fileKey(name);
      const short = key.slice(prefix.length);
      if (!key.toLowerCase().startsWith(prefix) || taken.has(short.toLowerCase())) return [];
      taken.add(short.toLowerCase());
      return [[short, content] as const];
    }),
  );
  return Object.fromEntries([...given, ...found]);
}

function keyed(source: Content, includes: Record<string, Content>): Map<string, Content> {
  const entries = Object.entries(includes);
  if (entries.length > LIMITS.files) {
    throw tooLarge(`${entries.length} includes are over the limit of ${LIMITS.files}. Send fewer.`);
  }
  const given = new Map([[MAIN_FILE, source]]);
  for (const [name, content] of entries) {
    const key = fileKey(name);
    if (key === MAIN_FILE) {
      throw refusal(`The include "${name}" has the main source's own name. Rename it.`);
    }
    if (given.has(key) && JSON.stringify(given.get(key)) !== JSON.stringify(content)) {
      throw refusal(`The include "${name}" is given twice, spelled two ways. Remove one.`);
    }
    given.set(key, content);
  }
  return given;
}
