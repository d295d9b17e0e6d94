import { randomUUID } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { LIMITS, MIB } from "../../src/contract/limits.js";
import type { Marks } from "../../src/contract/marks.js";
import type { Oracle } from "../../src/contract/oracle.js";
import { PARTS_HEADER } from "../../src/contract/parts.js";
import { WARM_UP_CASES } from "../../src/fuzz/core/corpus.js";
import { explore, fuzz } from "../../src/fuzz/index.js";
import { createOracle } from "../../src/oracle/create.js";
import { plantBugs } from "../fuzz/planted.js";
import { scratchFolder } from "../support/scratch.js";
import { roundRobin } from "./round-robin.js";
import { ENDLESS, PATIENTLY, refusalOf, send, serve } from "./serving.js";

const [one, two] = [await serve(), await serve()];
afterAll(() => Promise.all([one.close(), two.close()]));

async function clientOf(...replicas: { url: string }[]) {
  const balancer = await roundRobin(replicas.map(({ url }) => url));
  const remote = await createOracle({ server: balancer.url });
  onTestFinished(() => remote.close().then(balancer.close));
  return { remote, seen: balancer.seen };
}

test("a guided fuzz through a server sends batches, and gives the report of a local one", async () => {
  const { remote, seen } = await clientOf(one);
  const suite = await plantBugs(one.oracle, scratchFolder(), "freedos", ["nothing"]);
  const options = { suite, seed: 1, cases: WARM_UP_CASES + 16, areas: ["memory" as const] };
  const local = await fuzz(one.oracle, options);
  expect(await fuzz(remote, options)).toEqual(local);
  const batches = seen.filter(({ path }) => path === "/v1/batch").map(({ body }) => body);
  expect(batches.some((body) => /"programs":\["[^"]+",".*"coverage"/.test(body))).toBe(true);
});

test("an exploration through two replicas writes the cases of a local one", async () => {
  const { remote } = await clientOf(one, two);
  const exploreWith = async (oracle: Oracle) => {
    const suite = scratchFolder({ "oracle.json": JSON.stringify({ format: 1, reference: "freedos" }) });
    const report = await explore(oracle, { suite, seed: 1, cases: 2, areas: ["memory"], function: "49" });
    const folder = join(suite, "explored");
    return { ...report, suite: readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8")) };
  };
  const local = await exploreWith(one.oracle);
  expect(local.gained.instructions).toBeGreaterThan(0);
  expect(await exploreWith(remote)).toEqual(local);
});

test("a server's coverage has neither the reference's files nor its instructions", async () => {
  const { remote } = await clientOf(one);
  let marks: Marks | undefined;
  await remote.run(
    { commands: ["VER"] },
    { marks: { from: "boot", withFiles: true, take: (taken) => (marks = taken) } },
  );
  expect(marks).toEqual({ log: new Uint8Array(), places: expect.any(Uint32Array) });
  expect(marks?.places?.length).toBeGreaterThan(0);
});

const NOTE = "a long note\n".repeat(200);
const typeNote = (text: string) => ({ bootFiles: { "NOTE.TXT": text }, commands: ["TYPE NOTE.TXT"] });
const copiesIn = (seen: { body: string }[]) => seen.filter(({ body }) => body.includes("a long note")).length;

test("a file travels once to a server, and again when it has changed or another client sends it", async () => {
  const { remote, seen } = await clientOf(one);
  for (const text of [NOTE, NOTE, NOTE, `${NOTE}more\n`, NOTE])
    expect((await remote.run(typeNote(text))).output).toBe(text);
  expect(copiesIn(seen)).toBe(2);
  const other = await clientOf(one);
  await other.remote.run(typeNote(NOTE));
  expect(copiesIn(other.seen)).toBe(1);
  expect(other.seen[0]?.parts).not.toBe(seen[0]?.parts);
});

test("under round robin a file soon stops travelling, though each second try goes to the replica that has it", async () => {
  const { remote, seen } = await clientOf(one, two);
  for (let call = 0; call < 12; call++) expect((await remote.run(typeNote(NOTE))).output).toBe(NOTE);
  expect([copiesIn(seen), copiesIn(seen.slice(-6))]).toEqual([4, 0]);
});

test("an overlay's file travels once, and one that is in a call twice arrives twice", async () => {
  const { remote, seen } = await clientOf(one);
  const overlay = scratchFolder();
  for (const name of ["A.TXT", "B.TXT"]) writeFileSync(join(overlay, name), NOTE.replaceAll("\n", "\r\n"));
  const ask = async () => (await remote.run({ commands: ["TYPE A.TXT", "TYPE B.TXT"] }, { overlay })).output;
  expect([await ask(), await ask()]).toEqual([NOTE + NOTE, NOTE + NOTE]);
  expect(seen[1]?.body.length).toBeLessThan(NOTE.length);
});

test("parts that are unknown, misdescribed or too large together are refused", async () => {
  const post = async (parts: string, body = "{}") =>
    refusalOf(await send(`${one.url}/v1/run`, body, { [PARTS_HEADER]: parts }));
  const id = randomUUID();
  expect(await post(`1,${id},1`)).toMatchObject({ status: 409 });
  for (const parts of ["3", "1", "1,,1", "x=2", `${id}=`, `${id}2`]) {
    expect(await post(parts), parts).toMatchObject({ status: 400, message: expect.stringContaining(PARTS_HEADER) });
  }
  const repeated = [`${id}=${MIB}`, ...Array<string>(LIMITS.bodyBytes / MIB).fill(id)].join();
  expect(await post(repeated, " ".repeat(MIB))).toMatchObject({ code: "too-large" });
});

/** Forty NOPs, a first DOS call, the code in `rest`, and a word of 0. */
const variant = (rest: string): Buffer => Buffer.from(`${"90".repeat(40)}b430cd21${rest}0000`, "hex");
const bytes = variant("b8004ccd21");
const request = { program: { name: "X.COM", base64: bytes.toString("base64") } };
const result = { start: 0, endPointer: 0x100 + bytes.length - 2 };
const bodyOf = (...programs: string[]) => ({ format: 1, request, batch: { programs, result } });

test.each([
  ["is cut short", '{ "format": 1,', 400, "not JSON"],
  ["has another format", { ...bodyOf(), format: 2 }, 400, '"format"'],
  ["has a program that is not base64", bodyOf("!"), 400, '"batch.programs.0"'],
  ["has a program too large for a .COM", bodyOf(Buffer.alloc(0xff01).toString("base64")), 413, "65280 bytes"],
  ["covers an unknown image", { ...bodyOf(), coverage: { system: { image: "absent" } } }, 404, '"absent"'],
])("a batch that %s is refused", async (_, body, status, text) => {
  const refusal = refusalOf(await send(`${one.url}/v1/batch`, body));
  expect(refusal).toMatchObject({ status, message: expect.stringContaining(text) });
});

test("a caller that leaves in a batch frees its worker", async () => {
  const leaving = new AbortController();
  const remote = await createOracle({ server: one.url });
  onTestFinished(() => remote.close());
  // INC DWORD [200h], ROL EBX, and a jump back.
  const programs = Array<Uint8Array>(32).fill(variant("66ff06000266d1c3ebf6"));
  const endless = remote.runBatch(
    { ...request, timeLimitMs: ENDLESS.timeLimitMs },
    { programs, result },
    { signal: leaving.signal },
  );
  await expect.poll(() => one.oracle.stats().running, PATIENTLY).toBe(1);
  leaving.abort();
  await expect(endless).rejects.toMatchObject({ code: "aborted" });
  expect(await remote.runBatch(request, { programs: [bytes], result })).toEqual([expect.any(Object)]);
});

test("a batch of too many programs is refused, and the client sends it as several", async () => {
  const batch = { programs: Array<Uint8Array>(33).fill(bytes), result };
  const { remote } = await clientOf(one);
  expect((await remote.runBatch(request, batch)).filter(Boolean)).toHaveLength(33);
  const whole = bodyOf(...batch.programs.map(() => request.program.base64));
  expect(refusalOf(await send(`${one.url}/v1/batch`, whole))).toMatchObject({
    status: 400,
    message: expect.stringContaining("32"),
  });
});
