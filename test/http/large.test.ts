import { afterAll, expect, test } from "vitest";
import { LIMITS } from "../../src/contract/limits.js";
import { createOracle } from "../../src/oracle/create.js";
import { CLIENTS, overHttp } from "../mcp/clients.js";
import { ENDLESS, holdWorker, refusalOf, send, serve, untilPool } from "./serving.js";

const { url, oracle, close } = await serve();
afterAll(close);

const commands = ["VER"];
const BIG = { base64: Buffer.alloc(1_500_000, "0123456789\r\n").toString("base64") };
const LARGE = { commands, files: { BIG }, collect: ["BIG"] };

test.each([
  [`{"files":{${'"A":"",'.repeat(50_000)}"B":""}}`, '"files" has 50001 files, over the limit of 2000. Send fewer.'],
  [`{"input":[${"1,".repeat(100_000)}1]}`, '"input" has 100001 items, over the limit of 100000. Send fewer.'],
  [`[${`[${"1,".repeat(999)}1],`.repeat(500)}1]`, "The body has 500501 values, over the limit of 500000. Send fewer."],
  ["[".repeat(100_000), "The request nests lists and objects over the limit of 64 deep. No key takes that."],
])("body %# is refused by its counts, before it is parsed", async (body, message) => {
  expect(refusalOf(await send(`${url}/v1/run`, body))).toEqual({ status: 413, code: "too-large", message });
});

test("commas and brackets inside a string are not counted", async () => {
  const files = { "A.TXT": `\\"${"[,".repeat(200_000)}\\` };
  expect((await send(`${url}/v1/run`, { commands, files })).status).toBe(200);
});

test("input has a limit", async () => {
  expect(refusalOf(await send(`${url}/v1/run`, { commands, input: ["a".repeat(LIMITS.inputKeys), "b"] }))).toEqual({
    status: 413,
    code: "too-large",
    message: '"input" has 4194305 keys, over the limit of 4194304. Put the text in a file, and redirect it with <.',
  });
});

test("a large request is refused in the words of a small one, and a long name is not sent back whole", async () => {
  const bad = { commands, clock: "noon" };
  expect((await send(`${url}/v1/run`, { ...LARGE, ...bad })).body).toBe((await send(`${url}/v1/run`, bad)).body);
  const { status, body } = await send(`${url}/v1/run`, { commands, files: { ["A".repeat(1_000_000)]: "" } });
  expect([status, body.length < 25_000, body]).toEqual([400, true, expect.stringContaining("is not an 8.3 name")]);
});

test("a large request and its large answer cross the threads unchanged", async () => {
  const expected = await oracle.run(LARGE);
  expect(expected.files).toEqual({ BIG });
  const remote = await createOracle({ server: url });
  expect(await remote.run(LARGE)).toEqual(expected);
  const images = ["freedos", "freedos"];
  expect(await remote.diff({ ...LARGE, images })).toEqual({
    agree: true,
    patch: "",
    transcripts: [expected, expected],
  });
  await remote.close();
});

test.each(["current", 2025] as const)("a %s MCP client gets a large result whole", async (era) => {
  const client = await CLIENTS[era](overHttp(url));
  const expected = await oracle.run(LARGE);
  const { text, structuredContent } = await client.call("run_commands", { ...LARGE, json: true });
  expect([JSON.parse(text), structuredContent]).toEqual([expected, expected]);
  expect((await client.call("run_commands", LARGE)).text).toContain("--- file BIG, 1500000 bytes\n0123456789\n");
  await client.close();
});

test.each([
  ["/v1/run", { commands }],
  ["/v1/run", LARGE],
  ["/v1/diff", { ...LARGE, images: ["freedos", "freedos"] }],
])("answer %# has its type and its length", async (path, request) => {
  const { headers, body } = await send(url + path, request);
  expect(headers).toMatchObject({
    "content-type": "application/json; charset=utf-8",
    "content-length": String(Buffer.byteLength(body)),
  });
});

test("a 2025 MCP client can cancel a large call that no worker has read yet", async () => {
  const headers = { accept: "application/json, text/event-stream", "mcp-session-id": "one" };
  const post = (message: object) => send(`${url}/mcp`, { jsonrpc: "2.0", ...message }, headers);
  const drop = await holdWorker(url);
  const call = post({
    id: 7,
    method: "tools/call",
    params: { name: "run_probe", arguments: { ...ENDLESS, files: { BIG } } },
  });
  await untilPool(url, { queued: 1 });
  expect((await post({ method: "notifications/cancelled", params: { requestId: 7 } })).status).toBe(202);
  drop();
  expect((await call).status).toBe(499);
  await untilPool(url, { running: 0, queued: 0 });
});

test("boot files over the fuzzer's limit are an error of the MCP tool", async () => {
  const client = await CLIENTS.current(overHttp(url));
  const { text } = await client.call("find_differences", {
    images: ["freedos", "freedos"],
    bootFiles: { A: BIG, B: BIG },
  });
  expect(text).toMatch(/^too-large: The boot files are over the limit/);
  await client.close();
});
