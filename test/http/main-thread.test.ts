/** The server's threads run the bundle, so a spy here sees only what the main thread does. */
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { fuzzRequestSchema } from "../../src/contract/fuzz.js";
import { assembleRequestSchema, diffRequestSchema, requestSchema } from "../../src/contract/request.js";
import * as plainText from "../../src/http/plain-text.js";
import { refusalOf, send, serve } from "./serving.js";

vi.mock("../../src/http/plain-text.js", { spy: true });

const { url, oracle, close } = await serve();
afterAll(close);

const validations = [requestSchema, diffRequestSchema, assembleRequestSchema, fuzzRequestSchema].map((schema) =>
  vi.spyOn(schema, "safeParse"),
);
const validationCount = (): number => validations.flatMap((spy) => spy.mock.calls).length;
beforeEach(() => void vi.clearAllMocks());

const commands = ["VER"];
const images = ["freedos", "freedos"];
const input = Array(5000).fill({ key: "F1" });

test("a small request is validated on the main thread", async () => {
  await send(`${url}/v1/run`, { commands });
  expect(validationCount()).toBe(1);
});

test.each([
  ["/v1/run", { commands, input }],
  ["/v1/diff", { commands, input, images }],
  ["/v1/assemble", { source: `ret ;${"a".repeat(300_000)}` }],
])("a large request to %s is not", async (path, request) => {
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
  expect(plainText.transcriptAsText).not.toHaveBeenCalled();
  expect(body).toBe(plainText.transcriptAsText(await oracle.run(request), false));
});
