/**
 * The schemas of the tool list. A client puts all of that list before its model on every turn, and MCP has no way to
 * share a schema between tools. So an argument that several tools take is spelled out in one, and outlined in the others.
 */
import * as z from "zod";
import { debugSchema, debugSwitches } from "../contract/debug-options.js";
import { driveSchema } from "../contract/drives.js";
import { inputItemSchema } from "../contract/input.js";
import type { Tool } from "./tool.js";

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The tool that spells out the shared arguments that it has. */
const MAIN_TOOL = "run_probe";
/** Keywords that tell a model nothing that it needs. The server still enforces them. */
const UNLISTED = [
  ...["$schema", "propertyNames", "contentEncoding", "pattern"],
  ...["minLength", "maxLength", "minItems", "maxItems", "minimum", "exclusiveMinimum"],
];
/** These are taken, and only the docs spell them out. */
const RARE_DRIVE_KEYS = ["layout", "patches"];

export function listedSchema({ name, shape }: Tool, tools: Tool[]): JsonSchema {
  const owners = [...tools.filter((tool) => tool.name === MAIN_TOOL), ...tools];
  const { properties = {}, required } = z.toJSONSchema(z.object(shape), { io: "input", override: trim });
  const seen = new Set<string>();
  const listed = Object.entries(properties as Record<string, JsonSchema>).map(([key, schema]) => {
    const owner = owners.find((tool) => tool.shape[key] === shape[key])?.name;
    return [key, owner === name ? withoutRepeats(schema, seen) : { ...outline(schema), description: `As ${owner}` }];
  });
  return { type: "object", properties: Object.fromEntries(listed), required };
}

function trim({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: JsonSchema }): void {
  if (zodSchema === debugSchema) for (const name in debugSwitches) delete jsonSchema.properties?.[name];
  if (zodSchema === driveSchema) for (const name of RARE_DRIVE_KEYS) delete jsonSchema.properties?.[name];
  // The description of `input` has its kinds of item, in a quarter of the room.
  if (zodSchema === inputItemSchema) jsonSchema.anyOf = [{ type: "string" }, { type: "object" }];
  for (const keyword of UNLISTED) delete jsonSchema[keyword];
  if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

/** Outlines each kind of object, such as `{ base64 }`, after the first time that a tool spells it out. */
function withoutRepeats(schema: JsonSchema, seen: Set<string>): JsonSchema {
  const { description, ...structure } = schema;
  if (schema.type === "object") {
    const key = JSON.stringify(structure);
    if (seen.has(key)) return { description, type: "object" };
    seen.add(key);
  }
  const { anyOf, items, properties, additionalProperties } = schema;
  const inner = (each: unknown): JsonSchema => withoutRepeats(each as JsonSchema, seen);
  return {
    ...schema,
    anyOf: anyOf?.map(inner),
    items: items ? inner(items) : undefined,
    properties: properties && Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, inner(each)])),
    additionalProperties: additionalProperties ? inner(additionalProperties) : undefined,
  };
}

/** The type alone, without which a model may send an object as a string. Some clients refuse a list without `items`. */
function outline({ anyOf, type, items }: JsonSchema): JsonSchema {
  if (anyOf) return { anyOf: [...new Map(anyOf.map((each) => [each.type, outline(each)])).values()] };
  return type === "array"
    ? { type, items: (items as JsonSchema).type === "string" ? { type: "string" } : {} }
    : { type };
}
