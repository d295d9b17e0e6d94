/**
 * The MCP SDK validates a message on the main thread, and may quote any of it in its answer. It passes over the request
 * keys among a tool's arguments, which the oracle checks. So only those may be large, and they pass it sealed as bytes.
 */
import { deserialize, serialize } from "node:v8";
import { tooLarge } from "../contract/errors.js";
import { requestShape } from "../contract/request.js";
import { passedLimit } from "../contract/size.js";
import { OPTIONS } from "../mcp/options.js";
import { parseJsonBody } from "./json-body.js";

const ENVELOPE_LIMITS = { characters: 1024 * 1024, values: 10_000 };

/** Gives a message, or a batch of them, with its request keys sealed. */
export function readMcpBody(bytes: Uint8Array): unknown {
  const body = parseJsonBody(bytes);
  const sealed = Array.isArray(body) ? body.map(seal) : seal(body);
  const passed = passedLimit(sealed, ENVELOPE_LIMITS);
  if (!passed) return sealed;
  const message = `The message is over the limit of ${passed}, not counting a tool's "files" and other request keys. Send less.`;
  throw tooLarge(message);
}

/** A tool's arguments as they were sent. */
export function unseal(input: object): object {
  return mapValues(input, (value) => (isSealed(value) ? deserialize(value) : value));
}

export function isSealed(value: unknown): value is Uint8Array {
  return value instanceof Uint8Array;
}

function seal(message: unknown): unknown {
  if (!isObject(message) || message.method !== "tools/call") return message;
  const { params } = message;
  if (!isObject(params) || !isObject(params.arguments)) return message;
  const sealKey = (value: unknown, name: string): unknown =>
    Object.hasOwn(requestShape, name) ? serialize(value) : value;
  const input = mapValues(params.arguments, (value, name) =>
    name === OPTIONS && isObject(value) ? mapValues(value, sealKey) : sealKey(value, name),
  );
  return { ...message, params: { ...params, arguments: input } };
}

function mapValues(object: object, map: (value: unknown, name: string) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value, name)]));
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
