/**
 * The schemas of the tool list. Each explains itself, since Claude Code loads one tool at a time. Each is small, since
 * Codex drops every description from a schema of over 5,000 bytes.
 */
import * as z from "zod";
import { OPTIONS, describeOptions, isOption } from "./options.js";
import type { Tool } from "./tool.js";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Keywords that tell a model nothing that it needs. The server still enforces them. */
const UNLISTED = [
  ...["$schema", "propertyNames", "contentEncoding", "pattern"],
  ...["minLength", "maxLength", "minItems", "maxItems", "minimum", "exclusiveMinimum"],
];
/** Their descriptions spell out what they hold, in less room than a schema. */
const OUTLINED = ["files", "source", "input"];

export function listedSchema({ shape, asks }: Tool): JsonSchema {
  const listed = Object.fromEntries(Object.entries(shape).filter(([name]) => !(asks && isOption(name))));
  const { properties = {}, required } = jsonSchemaOf(listed);
  for (const name of OUTLINED) {
    const schema = properties[name] as JsonSchema | undefined;
    if (schema) properties[name] = { description: schema.description, ...outline(schema) };
  }
  if (asks) properties[OPTIONS] = { description: describeOptions(Object.keys(shape)), ...outline({ type: "object" }) };
  return { type: "object", properties, required };
}

/** The whole schema of every option of these tools. */
export function optionsSchema(tools: Tool[]): JsonSchema {
  const options = tools.flatMap(({ shape, asks }) => Object.entries(shape).filter(([name]) => asks && isOption(name)));
  return jsonSchemaOf(Object.fromEntries(options));
}

function jsonSchemaOf(shape: z.ZodRawShape): JsonSchema {
  return z.toJSONSchema(z.object(shape), { io: "input", override: trim });
}

function trim({ jsonSchema }: { jsonSchema: JsonSchema }): void {
  for (const keyword of UNLISTED) delete jsonSchema[keyword];
  if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

/**
 * The type alone, without which a model may send an object as a string. Some clients refuse a list without `items`, or
 * take an object that lists no properties for an empty one.
 */
function outline({ anyOf, type, items }: JsonSchema): JsonSchema {
  if (anyOf) return { anyOf: [...new Map(anyOf.map((each) => [each.type, outline(each)])).values()] };
  if (type === "array") return { type, items: outline(items as JsonSchema) };
  return type === "object" ? { type, additionalProperties: true } : { type };
}
