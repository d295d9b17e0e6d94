import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { BootDisk } from "../../src/contract/block.js";
import { parseRequest } from "../../src/contract/parse.js";
import type { Request } from "../../src/contract/request.js";
import { createJob } from "../../src/engine/job/job.js";
import { hashInput } from "../../src/engine/job/request-hash-input.js";

/** Seeded random requests, each with the hash that 0.1.0 gave it. */
const RELEASED = readFileSync(new URL("request-hashes.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line) as [string, Request]);

const hashOf = (request: Request): string => createJob(parseRequest(request), {} as BootDisk).requestSha256;

test("a request that 0.1.0 accepted has the hash that it had then", () => {
  expect(RELEASED.length).toBeGreaterThan(50);
  expect(RELEASED.map(([, request]) => [hashOf(request), request])).toEqual(RELEASED);
});

test("an item of input that 0.1.0 did not know counts, and so does its position", () => {
  const inputs = [
    ["ab"],
    ["a", { key: "Ctrl+Break" }, "b"],
    ["ab", { key: "Ctrl+Break" }],
    ["a", { eject: "A" }, "b"],
    ["a", { eject: "B" }, "b"],
  ];
  expect(new Set(inputs.map((input) => JSON.stringify(hashInput(input)))).size).toBe(inputs.length);
  expect(hashInput(["a", "\n", { eject: "A" }])).toEqual(hashInput(["a", { key: "Enter" }, { eject: "A" }]));
});
