import { hex } from "../../src/support/hex.js";
import { AREAS, DOS_FUNCTIONS } from "../../src/calls/table/index.js";
import { SYSTEMS, type Entry } from "./entries.js";

const ALL_AGREE = "all agree";
const ALL_DIFFER = "all three differ";
export const VERDICTS = [ALL_AGREE, ...Object.values(SYSTEMS).map((system) => `${system} differs`), ALL_DIFFER];

export function verdictOf({ answers }: Entry): string {
  if (answers.length !== 2) return answers.length === 1 ? ALL_AGREE : ALL_DIFFER;
  return `${answers.find(({ systems }) => systems.length === 1)?.systems[0]} differs`;
}

/** A row for each function that a probe asks about, and a list of the others. */
export function functionsSection(entries: Entry[]): string[] {
  const general = Object.entries(AREAS).flatMap(([area, table]) => (area === "dr-dos" ? [] : Object.keys(table)));
  const functions = general.map(Number).sort((a, b) => axOf(a) - axOf(b));
  const askingOf = (fn: number): Entry[] => entries.filter((entry) => entry.functions.includes(fn));
  const covered = functions.filter((fn) => askingOf(fn).length > 0);
  return [
    "## By DOS function",
    `The probes ask about ${covered.length} of the ${functions.length} functions of INT 21h that the trace knows, DR DOS's own aside. A probe is\n` +
      "listed under each function that it calls, other than for set-up, in the column of its answer as a whole.",
    verdictTable(
      "function",
      covered.map((fn) => [`${numberOf(fn)} ${DOS_FUNCTIONS[fn]?.name}`, askingOf(fn)]),
    ),
    `No probe asks about: ${functions
      .filter((fn) => !covered.includes(fn))
      .map(numberOf)
      .join(", ")}.`,
  ];
}

export function verdictTable(heading: string, rows: [title: string, entries: Entry[]][]): string {
  const link = ({ name }: Entry): string => `[${name.split("/").at(-1)}](#${name.replace("/", "")})`;
  const cells = (entries: Entry[]): string[] =>
    VERDICTS.map((verdict) =>
      entries
        .filter((entry) => verdictOf(entry) === verdict)
        .map(link)
        .join(", "),
    );
  const lines = [[heading, ...VERDICTS], ...rows.map(([title, entries]) => [title, ...cells(entries)])];
  const [head, ...body] = lines.map((line) => `| ${line.join(" | ")} |`);
  return [head, `|${"---|".repeat(VERDICTS.length + 1)}`, ...body].join("\n");
}

function axOf(fn: number): number {
  return fn > 0xff ? fn : fn << 8;
}

function numberOf(fn: number): string {
  return `${hex(fn, fn > 0xff ? 4 : 2)}h`;
}
