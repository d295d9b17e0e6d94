import { expect, test } from "vitest";
import type { BootDisk } from "../../src/contract/block.js";
import { KEY_LIST } from "../../src/contract/keys/index.js";
import { parseRequest } from "../../src/contract/parse.js";
import type { AssembledRequest, Request } from "../../src/contract/request.js";
import { createJob } from "../../src/engine/job/job.js";

const hashOf = (request: Request): string =>
  createJob(parseRequest(request) as AssembledRequest, {} as BootDisk).requestSha256;
const exact = (text: string) => ({ base64: Buffer.from(text, "latin1").toString("base64") });

/** Each differs from the others in a key that is part of the question. */
const QUESTIONS: Request[] = [
  { program: { name: "A.COM", ...exact("\xc3") } },
  { program: { name: "B.COM", ...exact("\xc3") } },
  { program: { name: "B.COM", ...exact("\x90") } },
  { source: "nop" },
  ...(
    [
      {},
      { commands: ["VER"] },
      { includes: { "a.inc": "nop" } },
      { args: "a" },
      { launch: "direct" },
      { launch: "direct", loadSegment: 0x3000 },
      { files: { A: "a" } },
      { bootFiles: { A: "a" } },
      { configSys: "" },
      { addConfigSys: "" },
      { input: "a" },
      { input: ["a", { key: "F1" }] },
      { input: [{ key: "F1" }, "a"] },
      { drives: { A: { size: "360K" } } },
      { drives: { A: { size: "360K" } }, input: [{ insert: "A", disk: { size: "360K", files: { A: "a" } } }] },
      { drives: { A: { size: "360K" } }, input: [{ insert: "A", disk: { size: "360K", files: { A: "b" } } }] },
      { bootInput: "a" },
      { serialInput: "a" },
      { printer: "offline" },
      { collect: ["A"] },
      { inspect: ["mcb"] },
      { screen: true },
      { screenshot: true },
      { clock: "2000-01-01T00:00:00" },
      { timeLimitMs: 1 },
    ] satisfies Request[]
  ).map((keys) => ({ source: "ret", ...keys })),
];

test("every key that is part of the question changes its hash", () => {
  const counted = KEY_LIST.flatMap(([name, { hash }]) => (hash === "never" ? [] : [name]));
  expect(QUESTIONS.flatMap(Object.keys)).toEqual(expect.arrayContaining(counted));
  expect(new Set(QUESTIONS.map(hashOf)).size).toBe(QUESTIONS.length);
});

test.each<[Request, Request]>([
  [{ files: { "a/b": "é\n" } }, { files: { "C:\\A\\B": exact("\x82\r\n") } }],
  [{ collect: ["a/*.*"] }, { collect: ["C:\\A\\"] }],
  [{ input: "a\n" }, { input: ["a\r\n"] }],
  [
    { program: { name: "a.bat", ...exact("\xc3\xa9\n") } },
    { program: { name: "A.BAT", ...exact("\x82\r\n") }, encoding: "cp437" },
  ],
  [{}, { trace: true, image: "other", kit: "1" }],
])("two spellings of one question have one hash: %j", (one, other) => {
  expect(hashOf({ commands: ["VER"], ...one })).toBe(hashOf({ commands: ["VER"], ...other }));
});

test("the hashes that recordings of format 2 hold do not move", () => {
  expect(QUESTIONS.map((request) => hashOf(request).slice(0, 6)).join(" ")).toMatchInlineSnapshot(
    `"5d92d1 b08c9a 04062a bd677a 55c3b9 92676d 787391 3405da df0fd2 dedcce 87a8a8 085616 9f4bcb 6ab6c6 4b525d aa7e4f 0fd194 5ca8d2 1c681d 45f640 9b9092 1372c1 d1f1e0 2cab3c e81739 1e0e1b d0a457 3fd9a9 176264"`,
  );
});
