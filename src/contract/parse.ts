import type * as z from "zod";
import { refuseOversized } from "./counts.js";
import { refusal } from "./errors.js";
import { KEY_LIST } from "./keys/index.js";
import { assembleRequestSchema, diffRequestSchema, requestSchema } from "./request.js";
import type { AssembleRequest, DiffRequest, Request } from "./request.js";

const MAX_KEY_SHOWN = 80;

export function parseRequest(value: unknown): Request {
  return checkKeys(parseWith(requestSchema, value));
}

export function parseDiffRequest(value: unknown): DiffRequest {
  return checkKeys(parseWith(diffRequestSchema, value));
}

export function parseAssembleRequest(value: unknown): AssembleRequest {
  return parseWith(assembleRequestSchema, value);
}

/** Validates against any schema, and words the first fault as an `invalid-request`. `file` is where the value was. */
export function parseWith<Schema extends z.ZodObject>(schema: Schema, value: unknown, file?: string): z.infer<Schema> {
  refuseOversized(value);
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const where = issue?.path.length ? `${file ? `${file}: ` : ""}"${issue.path.join(".")}"` : (file ?? "The request");
  if (issue?.code !== "unrecognized_keys") throw refusal(`${where}: ${issue?.message}.`);
  const keys = Object.keys(schema.shape).join(", ");
  const advice = issue.path.length ? "Check its spelling, or remove it." : `Remove it. The keys are: ${keys}.`;
  throw refusal(`${where} has the unknown key "${issue.keys[0]?.slice(0, MAX_KEY_SHOWN)}". ${advice}`);
}

function checkKeys<Parsed extends Omit<Request, "image">>(request: Parsed): Parsed {
  const given = (["commands", "program", "source"] as const).filter((key) => request[key] !== undefined);
  if (given.length === 0 || (given.includes("program") && given.includes("source"))) {
    const fault = `Give exactly one of "commands", "program" and "source"; this has ${given.join(" and ") || "none"}.`;
    throw refusal(given.length === 0 ? fault : `${fault} Only "commands" may go with another, and then run first.`);
  }
  const values: Record<string, unknown> = request;
  for (const [name, { onlyWith, check }] of KEY_LIST) {
    if (values[name] === undefined) continue;
    if (onlyWith && !onlyWith.keys.some((key) => given.includes(key))) {
      throw refusal(`"${name}" goes with ${onlyWith.keys.map((key) => `"${key}"`).join(" or ")}. ${onlyWith.advice}`);
    }
    check?.(values[name], values);
  }
  return request;
}
