import type { FastifyRequest } from "fastify";
import { OracleError } from "../contract/errors.js";
import { requestShape } from "../contract/request.js";
import { passedLimit } from "../contract/size.js";

const ENVELOPE_LIMITS = { characters: 1024 * 1024, values: 10_000 };

/**
 * The MCP SDK validates a message on the main thread, and may quote any of it in its answer. It passes over the request
 * keys among a tool's arguments, which the oracle checks, so only those may be large.
 */
export async function refuseLargeEnvelope({ body }: FastifyRequest): Promise<void> {
  const passed = passedLimit((Array.isArray(body) ? body : [body]).map(withoutRequestKeys), ENVELOPE_LIMITS);
  if (!passed) return;
  const message = `The message is over the limit of ${passed}, not counting a tool's "files" and other request keys. Send less.`;
  throw new OracleError("too-large", message);
}

function withoutRequestKeys(message: unknown): unknown {
  if (!isObject(message) || message.method !== "tools/call") return message;
  const { params } = message;
  if (!isObject(params) || !isObject(params.arguments)) return message;
  const others = Object.entries(params.arguments).filter(([name]) => !Object.hasOwn(requestShape, name));
  return { ...message, params: { ...params, arguments: Object.fromEntries(others) } };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
