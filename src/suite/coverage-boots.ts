import type { MarkOptions } from "../contract/marks.js";
import type { Request } from "../contract/request.js";
import { sha256OfJson } from "../support/hash.js";

/** A program that ends at once. Its run shows which files boot, and where their code is. */
export const SURVEY: Request = { source: "org 100h\nmov ax, 4C00h\nint 21h", debug: { postMortem: false } };
/** Cases that differ in only these keys have the same boot. */
const AFTER_BOOT = new Set(["source", "includes", "kit", "program", "args", "commands", "input", "collect"]);

/** Requests with the same key boot alike, and have the same files written for them. */
export function bootKeyOf(request: Request): string {
  return sha256OfJson(Object.entries(request).filter(([name]) => !AFTER_BOOT.has(name)));
}

/** The first case of each kind of boot runs that boot under the marks. The others start from its snapshot. */
export function eachBootOnce(): (request: Request) => MarkOptions {
  const seen = new Set<string>();
  return (request) => {
    const key = bootKeyOf(request);
    const from = seen.has(key) ? "shell" : "boot";
    seen.add(key);
    return { from };
  };
}
