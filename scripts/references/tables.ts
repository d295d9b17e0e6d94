import * as z from "zod";

type JsonSchema = z.core.JSONSchema.JSONSchema;

export function keyTable(schema: z.ZodObject, keep: (key: string) => boolean = () => true): string {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io: "input" });
  const rows = Object.entries(properties as Record<string, JsonSchema>)
    .filter(([key]) => keep(key))
    .map(([key, value]) => [
      code(required.includes(key) ? key : `${key}?`),
      code(typeOf(value)),
      value.description ?? "",
    ]);
  return table(
    ["key", "type", "meaning"],
    rows.map(([key = "", type = "", meaning = ""]) => [key, type, escaped(meaning)]),
  );
}

function typeOf(schema: JsonSchema): string {
  const { anyOf, items, properties, additionalProperties, type } = schema;
  const literals = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (literals) return literals.map((value) => JSON.stringify(value)).join(" | ");
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (items) return `[${typeOf(items as JsonSchema)}]`;
  if (properties && "digest" in properties) return "transcript";
  if (properties) return `{ ${Object.keys(properties).join(", ")} }`;
  if (type === "object") return `{ name: ${typeOf(additionalProperties as JsonSchema)} }`;
  return [type ?? "any"].flat().join(" | ");
}

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** Descriptions are plain text, with DOS paths and wildcards in them. */
export function escaped(text: string): string {
  return text.replace(/[\\*]/g, "\\$&");
}

export function code(text: string): string {
  return `\`${text}\``;
}
