import { OK } from "../calls/conventions.js";
import { functionOf } from "../calls/record.js";
import { DOS } from "../calls/table/index.js";
import { recordOf, type CallDifference } from "../compare/calls.js";
import type { CallRecord } from "../contract/call.js";
import type { WhyCause, WhyReport } from "../contract/why.js";
import { groupBy } from "../support/group-by.js";
import { hex } from "../support/hex.js";
import { shellQuote } from "../support/shell.js";
import { describeCall, describeError, functionNumber } from "./call-text.js";
import { indent } from "./finding.js";
import { showLine } from "./output-text.js";
import { callTitle, traceLine } from "./trace-line.js";

const MAX_DIFF_LINES = 16;
const MAX_VALUE_LENGTH = 60;

/** The causes, each with the program's call and its probe, and then what was found to be harmless. */
export function formatWhy({ suite, file, causes, harmless, diff, parting, warnings }: WhyReport): string {
  if (diff === undefined) return `${file} passes: the candidate gives the reference's answer.`;
  const diffLines = diff.split("\n");
  const functions = [...groupBy(harmless, (each) => each.function).keys()];
  const canRecord = causes[0]?.source !== undefined && causes[0].file === undefined;
  return [
    [
      `${file} fails.`,
      indent(
        [...diffLines.slice(0, MAX_DIFF_LINES), ...(diffLines.length > MAX_DIFF_LINES ? ["..."] : [])].join("\n"),
        2,
      ),
    ],
    ...causes.map(causeLines),
    causes.length === 0 ? ["No cause was found."] : [],
    parting ? ["The two runs first part here:", indent(parting, 2)] : [],
    [
      ...(functions.length > 0 ? [`Tested, and harmless: differences in ${functions.join(", ")}.`] : []),
      ...warnings.map((warning) => `Warning: ${warning}`),
      ...(canRecord
        ? [`Add the first probe to the suite: dos-oracle why ${shellQuote(suite)} ${shellQuote(file)} --record`]
        : []),
    ],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function causeLines(cause: WhyCause, index: number): string[] {
  const { title, confirmed, call, source, options, reference = "", candidate = "", detail, file } = cause;
  const heading = [`Cause ${index + 1}, ${confirmed ? "confirmed" : "not confirmed"}: ${title}`, indent(call, 2)];
  if (source === undefined) return heading;
  const output = (sign: string, text: string): string[] =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => sign + showLine(line));
  return [
    ...heading,
    `  This probe shows it without the program${options ? `, with the options ${JSON.stringify(options)}` : ""}:`,
    indent(source.trimEnd(), 4),
    indent([...output("-", reference), ...output("+", candidate), ...(detail ? [`+${detail}`] : [])].join("\n"), 2),
    ...(file ? [`  It is now ${file}.`] : []),
  ];
}

/** As in `56h`, `INT 2Fh 1605h` or `INT 25h`. */
export function functionName(call: CallRecord): string {
  const service = typeof call.interrupt === "number" && call.interrupt !== DOS ? `INT ${hex(call.interrupt, 2)}h` : "";
  return `${service} ${functionNumber(functionOf(call))}`.trim();
}

/** As in `56h rename`. */
export function nameOf(call: CallRecord): string {
  return callTitle({ step: 0, interrupt: call.interrupt, ...describeCall(call) });
}

export function lineOf(call: CallRecord): string {
  return showLine(traceLine({ step: 0, interrupt: call.interrupt, ...describeCall(call) }));
}

/** The reference's call after a minus, and the candidate's after a plus. */
export function showCall({ calls, kind }: CallDifference): string {
  const missing = kind === "printing" ? "the same call, which prints its text and keeps the registers" : "no such call";
  return calls.map((call, side) => `${"-+"[side]}${call ? lineOf(call) : missing}`).join("\n");
}

/** What the candidate does at a call, and what the reference does. */
export function describeLead(difference: CallDifference): string {
  return showLine(`${nameOf(recordOf(difference))} ${contrastOf(difference)}`);
}

function contrastOf({ kind, calls, fields: [first], fact }: CallDifference): string {
  const contrast = (values: { reference: string; candidate: string }): string =>
    `${cut(values.candidate)}, not ${cut(values.reference)}`;
  if (fact) return `${kind === "table" ? "gives" : "leaves"} the ${fact.name} as ${contrast(fact)}`;
  if (kind === "return") return calls[0]?.after ? "does not return" : "returns, and should not";
  if (!first) return "prints something else";
  const { field, reference, candidate } = first;
  const name = field.name.replaceAll("_", " ");
  switch (field.group) {
    case "outcome":
      if (candidate === OK) return `succeeds, and should give ${outcomeText(reference)}`;
      return `gives ${outcomeText(candidate)}, ${reference === OK ? "and should succeed" : `not ${outcomeText(reference)}`}`;
    case "kept":
      return `${candidate === "kept" ? "keeps" : "changes"} ${field.inputAt ? `the bytes at ${field.inputAt}` : name}, and should not`;
    case "data":
      return `gives other bytes, from about offset ${field.offset} of its buffer`;
    default:
      if (candidate === "kept") return `keeps ${name}, and should set it`;
      if (reference === "kept") return `sets ${name}, and should keep it`;
      return `gives ${name} ${contrast(first)}`;
  }
}

/** An error code has four digits, and a status in AL two. */
export function outcomeText(outcome: string): string {
  return outcome.length > 2 ? describeError(Number.parseInt(outcome, 16)) : `AL=${outcome}`;
}

function cut(value: string): string {
  return value.length > MAX_VALUE_LENGTH ? `${value.slice(0, MAX_VALUE_LENGTH)}...` : value;
}
