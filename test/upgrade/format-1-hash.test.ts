import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { AssembledRequest } from "../../src/contract/request.js";
import { format1Hash } from "../../src/upgrade/format-1/hash.js";

/** Requests, each with the hash that release 0.1.0 or 0.2.0 gave it. */
const RELEASED = readFileSync(new URL("format-1-hashes.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line) as [string, AssembledRequest]);

test("a request has the format-1 hash that its release gave it", () => {
  expect(RELEASED.length).toBeGreaterThan(50);
  expect(RELEASED.map(([, request]) => [format1Hash(request), request])).toEqual(RELEASED);
});
