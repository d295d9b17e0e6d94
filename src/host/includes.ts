import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { refusal, type OracleError } from "../contract/errors.js";
import type { Content } from "../contract/request.js";
import { KIT_FILE } from "../contract/sources.js";
import { exactContent } from "./content.js";
import { createTally, readHostFile } from "./files.js";
import { includeNames } from "./include-names.js";

interface Source {
  path: string;
  text: string;
}

export interface Include {
  /** Its absolute path. */
  file: string;
  content: Content;
}

export interface IncludeSearch {
  /** Gives the text of a host file. */
  read(path: string): string;
  /** More folders to look in, as NASM's -I gives. */
  folders?: string[];
  /** They may spell the name of a file. */
  defines?: Record<string, string>;
}

/**
 * The files that a source includes, and those that they include, under the names that the sources give them. A name is
 * looked for from the source's folder, then from the including file's, then from `folders`. One that is not there is
 * for NASM to report.
 */
export function findIncludes(
  path: string,
  text: string,
  { read, folders = [], defines = {} }: IncludeSearch,
): Map<string, Include> {
  const home = dirname(resolve(path));
  const defined = Object.entries(defines).map(([name, value]) => `%define ${name} ${value}\n`);
  const sources: Source[] = [{ path: resolve(path), text: defined.join("") + text }];
  const found = new Map<string, Include>();
  const count = createTally(`What "${path}" includes`);
  // An included file can define the name that an earlier one includes, so each round reads them all again.
  for (let scanned = 0; scanned < sources.length;) {
    scanned = sources.length;
    for (const [index, names] of includeNames(sources.map((source) => source.text)).entries()) {
      for (const { name, binary } of names) {
        const places = [home, dirname(sources[index]?.path ?? path), ...folders];
        const file = places.reduce<string | undefined>(
          (first, place) => first ?? locate(resolve(place), name),
          undefined,
        );
        if (!file) continue;
        const earlier = found.get(name);
        if (earlier && earlier.file !== file) {
          throw badInclude(path, name, `which is both "${earlier.file}" and "${file}". Write each with its folder.`);
        }
        if (earlier && !(binary && typeof earlier.content === "string")) continue;
        if (!folders.some((folder) => isInside(folder, file))) checkReach(path, name, file);
        count(statSync(file).size);
        const content = binary ? exactContent(readHostFile(file)) : read(file);
        found.set(name, { file, content });
        if (typeof content === "string") sources.push({ path: file, text: content });
      }
    }
  }
  return found;
}

/** Finds a file as DOS would, in either case and with either slash. An absolute name is never looked for. */
function locate(folder: string, name: string): string | undefined {
  if (/^([\\/]|[a-z]:)/i.test(name)) return undefined;
  try {
    const path = name.split(/[\\/]/).reduce((parent, part) => join(parent, spellingIn(parent, part)), folder);
    return statSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

function spellingIn(folder: string, name: string): string {
  if (existsSync(join(folder, name))) return name;
  // Most probes name the built-in kit, and listing a suite's folder for each would cost the square of its size.
  const entries = name === KIT_FILE ? [name.toUpperCase()] : readdirSync(folder).sort();
  return entries.find((entry) => entry.toLowerCase() === name.toLowerCase()) ?? name;
}

/** A source may come from anyone, and its includes may be sent to a server: it reads only its own project. */
function checkReach(source: string, name: string, file: string): void {
  const home = realpathSync(dirname(source));
  const real = realpathSync(file);
  const project = projectOf(home);
  const fromProject = relative(project, real);
  if (isAbsolute(fromProject) || fromProject.split(sep)[0] === "..") {
    throw badInclude(source, name, `which is outside its project, "${project}". Copy the file beside the source.`);
  }
  if (relative(home, real).split(sep).some(isHidden)) {
    const fault = "which is a hidden file. Copy it beside the source, under a name with no leading dot.";
    throw badInclude(source, name, fault);
  }
}

/** A folder that the user named is within reach, but for its hidden files. */
function isInside(folder: string, file: string): boolean {
  const way = relative(realpathSync(folder), realpathSync(file));
  return !isAbsolute(way) && !way.split(sep).some((name) => name.startsWith("."));
}

/** The Git work tree around a folder, or else the folder's parent. */
function projectOf(home: string): string {
  for (let folder = home; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  const parent = dirname(home);
  return parent === dirname(parent) ? home : parent;
}

function isHidden(name: string): boolean {
  return name.startsWith(".") && name !== "..";
}

function badInclude(source: string, name: string, fault: string): OracleError {
  return refusal(`"${source}" includes "${name}", ${fault}`);
}
