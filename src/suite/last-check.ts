import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { compareProgress, passingCases } from "../compare/scores.js";
import type { CheckReport, Progress } from "../contract/check.js";
import { writeFileAtomic } from "../support/atomic.js";
import { attempt } from "../support/attempt.js";
import { sha256 } from "../support/hash.js";
import { userDirectories } from "../support/paths.js";
import type { Suite } from "./load.js";

const lastCheckSchema = z.object({ format: z.literal(1), passed: z.array(z.string()) });

/**
 * What a check has gained and lost since the last of that suite, which it then replaces. A partial run speaks only for
 * the cases that it asked. The last check is kept in the cache, so any fault in reading or writing it only means no news.
 */
export function progressSinceLastCheck({ folder }: Pick<Suite, "folder">, report: CheckReport): Progress | undefined {
  const path = join(userDirectories().cache, "checks", `${sha256(`${folder}\0${report.reference}`)}.json`);
  const asked = new Set(report.results.map(({ file }) => file));
  const before = attempt(() => lastCheckSchema.parse(JSON.parse(readFileSync(path, "utf8"))).passed);
  const notAsked = report.partial ? (before ?? []).filter((file) => !asked.has(file)) : [];
  const passed = [...notAsked, ...passingCases(report.results)];
  if (before || !report.partial) attempt(() => writeFileAtomic(path, JSON.stringify({ format: 1, passed })));
  return before && compareProgress(before, passed);
}
