import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import * as z from "zod";
import { isWithin } from "../../suite/layout.js";
import { git, gitWithInput, type Tree } from "./git.js";

const RULE_FILES = [".gitattributes", ".gitignore"];

/** Git's `core.autocrlf` and `core.eol`. */
export const lineEndSettingsSchema = z.object({ autocrlf: z.string(), eol: z.string() });
export type LineEndSettings = z.infer<typeof lineEndSettingsSchema>;

/** What Git does to a text file's line ends: nothing, LF on commit, or that and CRLF on checkout. */
export type Conversion = "none" | "on-commit" | "on-checkout";

export function readLineEndSettings(root: string): LineEndSettings {
  const setting = (name: string): string => git(root, "config", "--type=bool-or-str", name)?.toLowerCase() ?? "";
  return { autocrlf: setting("core.autocrlf"), eol: setting("core.eol") };
}

/** Git's `core.fileMode`: whether this work tree's files keep their executable bit. */
export function readFileMode(root: string): boolean {
  return process.platform !== "win32" && git(root, "config", "--type=bool", "core.fileMode") !== "false";
}

/** By path, under the attributes that `tree` has. */
export function findConversions(
  root: string,
  tree: Tree,
  settings: LineEndSettings,
  paths: string[],
): Map<string, Conversion> {
  const fields = askUnderRules(root, tree, paths, "check-attr", "text", "crlf", "eol");
  const conversions = new Map<string, Conversion>();
  // Each path has three answers, each of them a path, an attribute and its value.
  while (fields.length >= 9) {
    const [path = "", , text = "", , , crlf = "", , , eol = ""] = fields.splice(0, 9);
    conversions.set(path, conversionOf(text === "unspecified" ? crlf : text, eol, settings));
  }
  return conversions;
}

/** Those of `paths` that the .gitignore files of `tree` ignore. */
export function findIgnored(root: string, tree: Tree, paths: string[]): Set<string> {
  return new Set(askUnderRules(root, tree, paths, "check-ignore"));
}

/** As gitattributes(5) has it. */
function conversionOf(text: string, eol: string, settings: LineEndSettings): Conversion {
  if (text === "unset") return "none";
  if (eol === "crlf") return "on-checkout";
  if (eol === "lf" || text === "input" || settings.autocrlf === "input") return "on-commit";
  if (settings.autocrlf === "true") return "on-checkout";
  if (text === "unspecified") return "none";
  const isCrlf = settings.eol === "crlf" || (settings.eol !== "lf" && process.platform === "win32");
  return isCrlf ? "on-checkout" : "on-commit";
}

/** Asks Git in a new repository that holds only the rule files of `tree`, so that no rule added since has a say. */
function askUnderRules(root: string, tree: Tree, paths: string[], ...command: string[]): string[] {
  if (paths.length === 0) return [];
  const folder = mkdtempSync(join(tmpdir(), "dos-oracle-rules-"));
  try {
    git(folder, "init", "--quiet", "--template=");
    for (const [path, { id }] of tree) {
      if (!RULE_FILES.includes(posix.basename(path)) || !isWithin(folder, join(folder, path))) continue;
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      // Asked in the file's own folder, which may be a submodule.
      writeFileSync(join(folder, path), git(dirname(join(root, path)), "cat-file", "blob", id) ?? "");
    }
    const input = paths.map((path) => `${path}\0`).join("");
    const args = ["-c", `core.excludesFile=${join(folder, ".git", "none")}`, ...command, "-z", "--stdin"];
    return gitWithInput(folder, input, args)?.split("\0") ?? [];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
