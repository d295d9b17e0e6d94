import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import type { CheckReport } from "../contract/check.js";
import { messageOf, refusal } from "../contract/errors.js";
import { MAX_SCORES, type Score } from "../contract/history.js";
import { MIB } from "../contract/limits.js";
import { onHost, readHostFile } from "../host/files.js";
import { writeFileAtomic } from "../support/atomic.js";
import { attempt } from "../support/attempt.js";
import { sha256 } from "../support/hash.js";
import { userDirectories } from "../support/paths.js";

const FORMAT = 1;

const count = z.int().min(0);
const scoreSchema = z.object({ time: z.iso.datetime(), passed: count, accepted: count, total: count });
const historySchema = z.object({ format: z.literal(FORMAT), scores: z.array(scoreSchema) });

/**
 * Adds to the store's history of this suite and reference. A store may be read-only, which must not fail a check, so a
 * fault only goes to `warn`.
 */
export function keepScore(folder: string, report: CheckReport, warn?: (message: string) => void): Score[] {
  const path = join(userDirectories().store, "history", `${sha256(`${resolve(folder)}\0${report.reference}`)}.json`);
  try {
    return addToHistory(path, report);
  } catch (error) {
    warn?.(`The score is not in the history. ${messageOf(error)}`);
    return attempt(() => readHistory(path)) ?? [];
  }
}

/**
 * Adds a check's score to the history in a file, and gives all of it. Only a check of a whole suite with a candidate has
 * a score to keep. A file that is no history of this format is refused, and left as it is.
 */
export function addToHistory(path: string, report: CheckReport, now: Date = new Date()): Score[] {
  const earlier = readHistory(path);
  if (report.partial || !report.candidate) return earlier;
  const { passed, accepted, total } = report;
  const score = { time: now.toISOString(), passed, accepted, total };
  // Of a run of equal scores, the first and the last say all.
  const isRepeat = earlier.length >= 2 && earlier.slice(-2).every((each) => areEqual(each, score));
  const scores = thinned([...(isRepeat ? earlier.slice(0, -1) : earlier), score]);
  const lines = scores.map((each) => JSON.stringify(each)).join(",\n");
  onHost("write", path, () => writeFileAtomic(path, `{"format":${FORMAT},"scores":[\n${lines}\n]}\n`));
  return scores;
}

function readHistory(path: string): Score[] {
  if (!existsSync(path)) return [];
  const text = readHostFile(path, MIB).toString();
  const history = attempt(() => historySchema.parse(JSON.parse(text)));
  if (history) return history.scores;
  throw refusal(
    `"${path}" is no history of format ${FORMAT}. If a newer dos-oracle wrote it, use that. Or move it away.`,
  );
}

function areEqual(a: Score, b: Score): boolean {
  return a.passed === b.passed && a.accepted === b.accepted && a.total === b.total;
}

/** Drops the scores that lie closest in time to their neighbours, so that a busy day takes no month's place. */
function thinned(scores: Score[]): Score[] {
  while (scores.length > MAX_SCORES) {
    const times = scores.map(({ time }) => Date.parse(time));
    const spans = times.slice(2).map((time, index) => time - times[index]!);
    scores.splice(spans.indexOf(Math.min(...spans)) + 1, 1);
  }
  return scores;
}
