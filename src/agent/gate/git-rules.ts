import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { git, gitBytes } from "../../host/git.js";
import { isWithin } from "../../suite/layout.js";
import type { Base } from "./base.js";
import { readCheckout, type Checkout } from "./checkout.js";
import { findCommit, readBlob, readTree, type Tree } from "./git.js";

const RULE_FILES = [".gitattributes", ".gitignore"];
/** By these Git changes more than line ends on checkout. */
const CONTENT_ATTRIBUTES = ["ident", "filter", "working-tree-encoding"];
/** check-ignore exits with 1 when it finds nothing. */
const ANSWERS = [0, 1];

/** What Git does to a text file's line ends: nothing, LF on commit, or that and CRLF on checkout. */
export type Conversion = "none" | "on-commit" | "on-checkout";

/** The attributes that are specified for a file. */
type Attributes = Record<string, string>;

/** By path, under the base's attributes and settings. */
export function findConversions(base: Base, paths: string[]): Map<string, Conversion> {
  if (paths.length === 0) return new Map();
  const settings = base.lineEnds ?? readCheckout(base.root).lineEnds;
  const attributes = underRules(base, (folder) => readAttributes(folder, paths));
  return new Map(paths.map((path) => [path, conversionOf(attributes.get(path) ?? {}, settings)]));
}

/** Those of `files` that are on disk as Git's filters give their blobs, if the base has the same filters. */
export function findFiltered(base: Base, files: Tree): Set<string> {
  if (files.size === 0) return new Set();
  const { root } = base;
  const then = underRules(base, (folder) => readAttributes(folder, [...files.keys()]));
  const paths = [...then].filter(([, own]) => CONTENT_ATTRIBUTES.some((name) => name in own)).map(([path]) => path);
  if (paths.length === 0) return new Set();
  const now = readAttributes(root, paths);
  const today = readCheckout(root);
  const { lineEnds = today.lineEnds, filters = today.filters } = base;
  const settings = ["-c", `core.autocrlf=${lineEnds.autocrlf || false}`, "-c", `core.eol=${lineEnds.eol || "native"}`];
  const isAsCheckedOut = (path: string): boolean => {
    const blob = ["cat-file", "--filters", `--path=${path}`, files.get(path)?.id ?? ""];
    return gitBytes(root, [...settings, ...blob]).equals(readFileSync(join(root, path)));
  };
  const hasSameRules = (path: string): boolean =>
    isDeepStrictEqual(then.get(path), now.get(path)) && (!then.get(path)?.filter || filters === today.filters);
  return new Set(paths.filter((path) => hasSameRules(path) && isAsCheckedOut(path)));
}

/** Those of `paths` that the base's .gitignore files ignore. */
export function findIgnored(base: Base, paths: string[]): Set<string> {
  return new Set(paths.length === 0 ? [] : underRules(base, (folder) => askAbout(folder, paths, "check-ignore")));
}

/** As gitattributes(5) has it. */
function conversionOf({ crlf, text = crlf, eol }: Attributes, settings: Checkout["lineEnds"]): Conversion {
  if (text === "unset") return "none";
  if (eol === "crlf") return "on-checkout";
  if (eol === "lf" || text === "input" || settings.autocrlf === "input") return "on-commit";
  if (settings.autocrlf === "true") return "on-checkout";
  if (text === undefined) return "none";
  const isCrlf = settings.eol === "crlf" || (settings.eol !== "lf" && process.platform === "win32");
  return isCrlf ? "on-checkout" : "on-commit";
}

function readAttributes(folder: string, paths: string[]): Map<string, Attributes> {
  const fields = askAbout(folder, paths, "check-attr", "--all");
  const attributes = new Map<string, Attributes>();
  for (let at = 0; at + 3 <= fields.length; at += 3) {
    const [path = "", name = "", value = ""] = fields.slice(at, at + 3);
    attributes.set(path, { ...attributes.get(path), [name]: value });
  }
  return attributes;
}

function askAbout(folder: string, paths: string[], ...command: string[]): string[] {
  const input = paths.map((path) => `${path}\0`).join("");
  const args = ["-c", `core.excludesFile=${join(folder, "none")}`, ...command, "-z", "--stdin"];
  return gitBytes(folder, args, { input, exitCodes: ANSWERS }).toString().split("\0");
}

/** Runs `ask` in a new repository that holds only the rule files of the base's first commit, so no later rule counts. */
function underRules<Result>({ root, commit, start = commit }: Base, ask: (folder: string) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "dos-oracle-rules-"));
  try {
    git(folder, "init", "--quiet", "--template=");
    for (const [path, { id }] of findCommit(root, start) ? readTree(root, start) : []) {
      if (!RULE_FILES.includes(posix.basename(path)) || !isWithin(folder, join(folder, path))) continue;
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), readBlob(root, path, id));
    }
    return ask(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
