/** The server's threads run the bundle, so a spy here sees only what the main thread does. */
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { fuzzRequestSchema } from "../../src/contract/fuzz.js";
import { assembleRequestSchema, diffRequestSchema, requestSchema } from "../../src/contract/request.js";
import { transcriptAsText } from "../../src/http/plain-text.js";
import { createServedOracle } from "../../src/http/served-oracle.js";
import { startServer } from "../../src/http/server.js";
import { refusalOf, send } from "./serving.js";

const oracle = createServedOracle({ workers: 1 });
const inWorker = vi.spyOn(oracle, "inWorker");
const { url, close } = await startServer(oracle, { host: "127.0.0.1", port: 0 });
afterAll(() => close().then(() => oracle.close()));

const validations = [requestSchema, diffRequestSchema, assembleRequestSchema, fuzzRequestSchema].map((schema) =>
  vi.spyOn(schema, "safeParse"),
);
const validationCount = (): number => validations.flatMap((spy) => spy.mock.calls).length;
afterAll(() => void vi.restoreAllMocks());
beforeEach(() => void vi.clearAllMocks());

const commands = ["VER"];
const images = ["freedos", "freedos"];
const input = Array(6000).fill({ key: "F1" });

test("the spies see a request that the main thread validates", async () => {
  await oracle.run({ commands });
  expect(validationCount()).toBe(1);
});

test.each([
  ["/v1/run", { commands }],
  ["/v1/run", { commands, input }],
  ["/v1/diff", { commands, input, images }],
  ["/v1/assemble", { source: `ret ;${"a".repeat(300_000)}` }],
])("request %# is validated in a worker, not on the main thread", async (path, request) => {
  expect([(await send(url + path, request)).status, validationCount()]).toEqual([200, 0]);
});

test("a key that validation drops is dropped from a large request too", async () => {
  const body = `{"files":{"__proto__":5},${JSON.stringify({ commands, input }).slice(1)}`;
  expect(JSON.parse((await send(`${url}/v1/run`, body)).body)).toEqual(await oracle.run(JSON.parse(body)));
});

test("boot files far over the fuzzer's limit are refused before they are validated", async () => {
  const includes = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`I${index}`, 0]));
  const bootFiles = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [index, { source: "", includes }]));
  expect(refusalOf(await send(`${url}/v1/fuzz`, { images, bootFiles }))).toMatchObject({ code: "too-large" });
  expect(validationCount()).toBe(0);
});

test("a long trace is put into words in a thread", async () => {
  const source = "org 100h\nmov cx, 500\nagain: mov ah, 19h\nint 21h\nloop again\nret\n";
  const request = { source, trace: { interrupts: [0x21] } };
  const { body } = await send(`${url}/v1/run`, request, { accept: "text/plain" });
  const replies = await Promise.all(inWorker.mock.results.map(({ value }) => value));
  expect(replies).toMatchObject([{ chunks: [new TextEncoder().encode(body)] }]);
  expect(body).toBe(transcriptAsText(await oracle.run(request), false));
});

test("the bytes of a large body move to the worker, and are not copied", async () => {
  await send(`${url}/v1/run`, { commands, input });
  expect(inWorker.mock.calls).toMatchObject([["run", { body: { bytes: { length: 0 } } }, expect.anything()]]);
});

test("the request keys of an MCP call reach the main thread only as bytes", async () => {
  const params = { name: "run_commands", arguments: { commands, input, maxChars: 300 } };
  const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  const { body } = await send(`${url}/mcp`, message, { accept: "application/json, text/event-stream" });
  expect([body, validationCount()]).toEqual([expect.stringContaining("freedos: completed"), 0]);
  const bytes = expect.any(Uint8Array);
  expect(await inWorker.mock.results[0]!.value).toMatchObject({
    params: { arguments: { commands: bytes, input: bytes, maxChars: 300 } },
  });
});
