import { basename } from "node:path";
import * as z from "zod";
import { contentsSchema } from "../content.js";
import { refusal } from "../errors.js";
import { TABLE_NAMES, type TableName } from "../inspection.js";
import { DEBUG_DEFAULTS, DEBUG_LIMITS, debugSchema, traceOptionsSchema, type TraceOptions } from "../debug-options.js";
import { checkPlaces } from "../place.js";
import { checkSymbolFiles, splitSegment } from "../symbol-files.js";
import { defineKey } from "./define.js";
import { listFlag, numberFlag, switchFlag, type Flag } from "./flags.js";

type Traced = NonNullable<TraceOptions["interrupts"]>[number];

const SCOPES = traceOptionsSchema.shape.from.unwrap().options;

/** Ways to look inside a run. */
export const debugKeys = {
  trace: defineKey({
    schema: z.union([z.boolean(), traceOptionsSchema], {
      error: `must be true, or { "interrupts": [33, "driver"], "from": "program" }: vectors from 0 to 255, and one of ${SCOPES.join(", ")}`,
    }),
    description: "true lists the program's INT 21h calls. An object lists any interrupts, with all registers.",
    hash: "never",
    flags: {
      trace: switchFlag("list the program's INT 21h calls"),
      traceInt: commaFlag("list", "trace these interrupts with all registers, in hex: 13,21,2F,driver", parseVector),
      traceFrom: scopeFlag("where the trace begins"),
    },
    fromFlags: ({ traceInt: interrupts, traceFrom: from }) => withoutAbsent({ interrupts, from }) ?? true,
  }),

  inspect: defineKey({
    schema: z.array(z.enum(TABLE_NAMES)),
    description: "DOS's tables to decode, as the last program asks to end.",
    hash: (names) => (names.length > 0 ? TABLE_NAMES.filter((name) => names.includes(name)) : undefined),
    flags: { inspect: commaFlag("tables", `decode DOS's tables: ${TABLE_NAMES.join(",")}`, parseTable) },
  }),

  debug: defineKey({
    schema: debugSchema,
    description:
      'Breakpoints and watchpoints. A place is SEG:OFF, a symbol, FILE:LINE or "int 21/3D"; +LENGTH may follow.',
    hash: "never",
    check: checkPlaces,
    flags: {
      break: listFlag("place", 'stop at SEG:OFF, a symbol, FILE:LINE or a call such as "int 21/3D"'),
      watch: listFlag("place[+length]", "stop where this memory is written"),
      dump: listFlag("place[+length]", "show this memory at each stop"),
      history: numberFlag("n", "show the last n jumps, calls, returns and interrupts at each stop", {
        min: 0,
        max: DEBUG_LIMITS.history,
      }),
      maxStops: numberFlag("n", `list at most n stops (default: ${DEBUG_DEFAULTS.maxStops})`, {
        min: 1,
        max: DEBUG_LIMITS.stops,
      }),
      debugFrom: scopeFlag("where stops begin to count"),
    },
    fromFlags: ({ break: stops, watch, dump, history, maxStops, debugFrom: from }) =>
      withoutAbsent({ break: stops, watch, dump, history, maxStops, from }),
  }),

  symbols: defineKey({
    schema: contentsSchema,
    description: "Maps and listings of a kernel or driver, by file name. NAME@0060 gives the segment.",
    hash: "never",
    check: checkSymbolFiles,
    flags: { symbols: listFlag("file[@segment]", "a listing of NASM, MASM or JWasm, or a map, of a kernel or driver") },
    fromFlags({ symbols = [] }, host) {
      const short = symbols.map((given) => basename(given));
      const names = new Set(short).size === short.length ? short : symbols;
      const read = (given: string): { base64: string } =>
        host.bytes(splitSegment(given).name, DEBUG_LIMITS.symbolBytes);
      return Object.fromEntries(symbols.map((given, index) => [names[index]!, read(given)]));
    },
    form: "uploads",
  }),
};

/** Repeatable, and each value may be a list. */
function commaFlag<Item>(placeholder: string, help: string, parseItem: (text: string) => Item): Flag<Item[]> {
  const parse = (text: string, earlier: Item[] = []): Item[] => [
    ...earlier,
    ...text.split(",").map((item) => parseItem(item.trim().toLowerCase())),
  ];
  return { placeholder, help, parse };
}

function scopeFlag(help: string): Flag<(typeof SCOPES)[number]> {
  return { placeholder: SCOPES.join("|"), help, parse: (text) => oneOf(SCOPES, text) };
}

function parseVector(text: string): Traced {
  const digits = /^(?:0x)?([\da-f]{1,2})h?$/.exec(text)?.[1];
  if (digits) return Number.parseInt(digits, 16);
  if (text === "driver") return text;
  throw refusal('Give vectors in hex, or "driver", as in 13,21,driver.');
}

function parseTable(text: string): TableName {
  return oneOf(TABLE_NAMES, text);
}

function oneOf<Name extends string>(names: readonly Name[], text: string): Name {
  const name = names.find((each) => each === text);
  if (name) return name;
  throw refusal(`"${text}" is not one of ${names.join(", ")}.`);
}

function withoutAbsent<Values extends object>(values: Values): Values | undefined {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.length > 0 ? (Object.fromEntries(given) as Values) : undefined;
}
