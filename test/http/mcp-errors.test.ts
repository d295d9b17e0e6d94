import { afterAll, expect, test } from "vitest";
import { LIMITS } from "../../src/contract/limits.js";
import { JSON_TYPE, serve } from "./serving.js";

const { url, close } = await serve();
afterAll(close);

const ACCEPT = { accept: "application/json, text/event-stream" };
const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
const [LARGE, HUGE, MANY] = ["a".repeat(100_000), "a".repeat(2_000_000), Array(20_000).fill(0)];
const message = (method: string, params: object, id: unknown = 1) => ({ jsonrpc: "2.0", id, method, params });
const withArguments = (method: string, given: object) => message(method, { name: "compare", arguments: given });
const post = (body: RequestInit["body"], headers: object = JSON_TYPE) => ({ method: "POST", body, headers });

test.each<[string, number, number, { method: string; body?: RequestInit["body"]; headers?: object }]>([
  ["malformed JSON", 400, -32_700, post("{")],
  ["an empty body", 400, -32_700, post("")],
  ["JSON that is no message", 400, -32_600, post("null")],
  ["a body over the limit", 413, -32_600, post(" ".repeat(LIMITS.bodyBytes + 1))],
  ["a list over the limit", 413, -32_600, post(JSON.stringify(Array(LIMITS.listItems + 1).fill(0)))],
  ["a huge id", 413, -32_600, post(JSON.stringify(message("ping", {}, HUGE)))],
  ["a huge address", 413, -32_600, post(JSON.stringify(message("resources/read", { uri: HUGE })))],
  ["a huge name of a key", 413, -32_600, post(JSON.stringify(message("ping", { [HUGE]: 1 })))],
  ["a huge argument of a prompt", 413, -32_600, post(JSON.stringify(withArguments("prompts/get", { args: HUGE })))],
  ["a huge list of images", 413, -32_600, post(JSON.stringify(withArguments("tools/call", { images: MANY })))],
  ["a batch that is huge together", 413, -32_600, post(JSON.stringify(Array(20).fill(message("ping", {}, LARGE))))],
  ["text", 415, -32_000, post(PING, { "content-type": "text/plain" })],
  ["a form", 415, -32_000, post(new FormData(), {})],
  ["no body and no type", 415, -32_000, post(undefined, {})],
  ["GET", 405, -32_000, { method: "GET" }],
  ["DELETE", 405, -32_000, { method: "DELETE", headers: JSON_TYPE }],
  ["PUT", 405, -32_000, { ...post("{"), method: "PUT" }],
])("%s at /mcp is a %i with the JSON-RPC error %i", async (_, status, code, { headers, ...options }) => {
  const response = await fetch(`${url}/mcp`, { ...options, headers: { ...ACCEPT, ...headers } });
  expect([response.status, response.headers.get("allow")]).toEqual([status, status === 405 ? "POST" : null]);
  expect(await response.json()).toMatchObject({ jsonrpc: "2.0", id: null, error: { code, message: /\w/ } });
});
