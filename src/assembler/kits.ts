import { readFileSync } from "node:fs";
import { refusal } from "../contract/errors.js";
import { KIT_FILE } from "../contract/sources.js";
import { sha256 } from "../support/hash.js";
import { packagePath } from "../support/paths.js";
import { encodeSource, sourceText } from "./text.js";

/** One version of probe.inc. */
export interface Kit {
  /** For `provenance.kit`: the version, and a hash that shows any edit of the text. */
  name: string;
  text: string;
  /** The text as NASM is given it. */
  bytes: Buffer;
}

/** The folder of each version, oldest first. A released kit is never edited, because recordings name it. */
const FOLDERS = new Map([
  ["1", "probes/kit/1"],
  ["2", "probes"],
]);
const KIT_NAME = /^(\d+)(?:-[0-9a-f]{12})?$/;

const loaded = new Map<string, Kit>();

/** The kit of a request that names none. */
export function currentKit(): Kit {
  return load([...FOLDERS.keys()].at(-1)!);
}

/** A kit by its version, or by its name in a provenance. */
export function kitNamed(name: string): Kit {
  const version = KIT_NAME.exec(name)?.[1];
  if (version !== undefined && FOLDERS.has(version)) return load(version);
  const known = [...FOLDERS.keys()].join(" or ");
  const message = `There is no kit ${JSON.stringify(name.slice(0, 40))}. Give ${known}, or upgrade dos-oracle if a newer release named it.`;
  throw refusal(message);
}

/** The built-in kit that a source's own file is an unchanged copy of, if any. */
export function kitCopiedBy(file: string, content: string | Buffer): Kit | undefined {
  if (file.split("/").at(-1) !== KIT_FILE) return undefined;
  return [...FOLDERS.keys()].map(load).find(({ text }) => text === content);
}

function load(version: string): Kit {
  let kit = loaded.get(version);
  if (!kit) {
    const text = sourceText(readFileSync(packagePath(FOLDERS.get(version)!, KIT_FILE), "utf8"));
    kit = { name: `${version}-${sha256(text).slice(0, 12)}`, text, bytes: encodeSource(KIT_FILE, text).bytes };
    loaded.set(version, kit);
  }
  return kit;
}
