import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import * as z from "zod";
import { git, tryGit } from "../../host/git.js";
import { sha256 } from "../../support/hash.js";

/** The settings by which the files of a clean work tree differ from their commit. */
export const checkoutSchema = z.object({
  /** Git's `core.autocrlf` and `core.eol`. */
  lineEnds: z.object({ autocrlf: z.string(), eol: z.string() }),
  /** Git's `core.fileMode`: whether files keep their executable bit. */
  fileMode: z.boolean(),
  /** A hash of the `filter` settings, such as those of Git LFS. */
  filters: z.string(),
  /** The files and folders that a sparse checkout leaves out. */
  sparse: z.array(z.string()),
});

export type Checkout = z.infer<typeof checkoutSchema>;

export function readCheckout(root: string): Checkout {
  const setting = (name: string): string => tryGit(root, "config", "--type=bool-or-str", name)?.toLowerCase() ?? "";
  return {
    lineEnds: { autocrlf: setting("core.autocrlf"), eol: setting("core.eol") },
    fileMode: process.platform !== "win32" && setting("core.fileMode") !== "false",
    filters: sha256(tryGit(root, "config", "--get-regexp", "^filter\\.") ?? ""),
    sparse: setting("core.sparseCheckout") === "true" ? listLeftOut(root) : [],
  };
}

function listLeftOut(root: string): string[] {
  const isAbsent = (path: string): boolean => !lstatSync(join(root, path), { throwIfNoEntry: false });
  const outermost = (path: string): string => (isAbsent(posix.dirname(path)) ? outermost(posix.dirname(path)) : path);
  const skipped = git(root, "ls-files", "-t", "-z")
    .split("\0")
    .flatMap((entry) => (entry.startsWith("S ") ? [entry.slice("S ".length)] : []));
  return [...new Set(skipped.filter(isAbsent).map(outermost))];
}
