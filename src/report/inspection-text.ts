import { TABLE_NAMES, type Inspection, type Table, type TableEntry } from "../contract/inspection.js";
import { hex } from "../support/hex.js";

/** Fields that DOS programmers read in hex, and their digits. Counts and sizes stay decimal. */
// prettier-ignore
const HEX_FIELDS: Record<string, number> = {
  segment: 4, owner: 4, parent: 4, environment: 4, memoryEnd: 4, paragraphs: 4, mode: 4, deviceInfo: 4, flags: 4,
  time: 4, date: 4, strategy: 4, interrupt: 4, attributes: 2, media: 2, vector: 2,
};

/** `inspect` as text: a heading for each table and a line for each entry, so that two answers diff well. */
export function inspectionLines(inspection: Inspection): string[] {
  return TABLE_NAMES.flatMap((name) => {
    const table = inspection[name];
    return table ? [`${name}:`, ...tableLines(table).map((line) => `  ${line}`)] : [];
  });
}

export function tableLines({ layout, entries, problems = [] }: Table): string[] {
  return [
    ...(layout ? [`layout: ${layout}`] : []),
    ...entries.flatMap(entryLines),
    ...problems.map(({ kind, message, raw }) => `${kind}: ${message}${raw ? ` raw=${raw}` : ""}`),
  ];
}

function entryLines(entry: TableEntry): string[] {
  const isPart = (value: unknown): value is TableEntry => value instanceof Object && !Array.isArray(value);
  const fields = Object.entries(entry).filter(([, value]) => !isPart(value));
  const parts = Object.entries(entry).flatMap(([name, value]) =>
    isPart(value) ? entryLines(value).map((line) => `  ${name}: ${line}`) : [],
  );
  return [fields.map(([name, value]) => `${name}=${show(name, value)}`).join(" "), ...parts];
}

function show(name: string, value: TableEntry[string]): string {
  if (Array.isArray(value)) return value.map((item) => item ?? "-").join(",");
  const digits = HEX_FIELDS[name];
  if (typeof value === "number" && digits) return `${hex(value, digits)}h`;
  return typeof value === "string" && /^$|\s/.test(value) ? `"${value}"` : String(value);
}
