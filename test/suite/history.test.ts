import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { CheckReport } from "../../src/contract/check.js";
import { MAX_SCORES } from "../../src/contract/history.js";
import { addToHistory } from "../../src/suite/history.js";
import { scratchFolder } from "../support/scratch.js";

const DAY_MS = 86_400_000;
const scored = (passed: number, more = {}) =>
  ({ passed, accepted: 0, total: 9, candidate: true, partial: false, ...more }) as CheckReport;
const newFile = (): string => join(scratchFolder({}), "scores.json");

test("a history has each whole check of a candidate, and the two ends of a run of equal scores", () => {
  const path = newFile();
  for (const [day, passed] of [1, 2, 2, 2, 2, 3].entries()) addToHistory(path, scored(passed), new Date(day * DAY_MS));
  addToHistory(path, scored(9, { candidate: false }));
  const scores = addToHistory(path, scored(8, { partial: true }));
  expect(scores.map(({ time, passed }) => `${time.slice(8, 10)}:${passed}`)).toEqual(["01:1", "02:2", "05:2", "06:3"]);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({ format: 1, scores });
});

test("a full history drops a score of its busiest time, and keeps the early months", () => {
  const path = newFile();
  const times = Array.from({ length: MAX_SCORES }, (_, at) => (at < 10 ? at * DAY_MS : 10 * DAY_MS + at));
  const full = times.map((time, at) => ({ time: new Date(time).toISOString(), passed: at % 9, accepted: 0, total: 9 }));
  writeFileSync(path, JSON.stringify({ format: 1, scores: full }));
  const scores = addToHistory(path, scored(9));
  expect([scores.length, scores.at(-1)?.passed]).toEqual([MAX_SCORES, 9]);
  expect(scores.slice(0, 11)).toEqual(full.slice(0, 11));
});

test.each(['{"format":2,"scores":[]}', "my notes"])("a file that holds %s is refused, and kept", (text) => {
  const path = newFile();
  writeFileSync(path, text);
  expect(() => addToHistory(path, scored(1))).toThrow("no history of format 1");
  expect(readFileSync(path, "utf8")).toBe(text);
});
