import { hex } from "../../../../support/hex.js";
import type { LabelledData, Datum } from "../case.js";

const INDENT = " ".repeat(8);
const MIN_REPEATS = 4;
const PLAIN = /^[ !#-~]*$/;

export function numeral(value: number): string {
  return value < 10 ? String(value) : `${hex(value, 2).replace(/^(?=[A-F])/, "0")}h`;
}

/** Whether it can stand between double quotes. */
export function isPlain(text: string): boolean {
  return PLAIN.test(text);
}

export function withOffset(base: string, offset: number): string {
  return offset === 0 ? base : `${base}+${numeral(offset)}`;
}

/** Writes data as the operands of `db`. */
export function byteList(data: Datum[]): string {
  return data.flatMap(operandsOf).join(", ");
}

export function blockLine({ label, data }: LabelledData): string {
  const words = data.flatMap((datum) => (typeof datum === "object" && "word" in datum ? [datum.word] : []));
  const wordList = words.map((word) => (typeof word === "number" ? numeral(word) : word.label)).join(", ");
  return `${label}: ${words.length > 0 ? `dw ${wordList}` : `db ${byteList(data)}`}`;
}

/** Indents each line that has no label, and folds a run of equal lines. */
export function layOut(given: string[]): string[] {
  const lines = renumbered(given);
  const result: string[] = [];
  for (let index = 0; index < lines.length;) {
    const period = [1, 2].find((length) => repeatsAt(lines, index, length) >= MIN_REPEATS);
    const [once, repeats] = [
      lines.slice(index, index + (period ?? 1)).map(indent),
      period ? repeatsAt(lines, index, period) : 1,
    ];
    result.push(...(period ? [`%rep ${repeats}`, ...once, "%endrep"] : once));
    index += repeats * once.length;
  }
  return result;
}

/** Numbers each kind of label from 1, and leaves the number off where there is only one. */
function renumbered(lines: string[]): string[] {
  const labels = lines.flatMap((line) => /^[a-z]+\d+(?=:)/.exec(line) ?? []);
  const stemOf = (label: string): string => label.replace(/\d+$/, "");
  const rename = (token: string): string => {
    if (!labels.includes(token)) return token;
    const alike = labels.filter((label) => stemOf(label) === stemOf(token));
    return stemOf(token) + (alike.length > 1 ? alike.indexOf(token) + 1 : "");
  };
  return lines.map((line) => line.replace(/"[^"]*"|\b[a-z]+\d+\b/g, rename));
}

function repeatsAt(lines: string[], start: number, period: number): number {
  let end = start + period;
  while (end < lines.length && lines[end] === lines[end - period]) end++;
  return Math.floor((end - start) / period);
}

function indent(line: string): string {
  if (line === "" || /^(;|%(end)?macro|\w+ +equ )/.test(line)) return line;
  const [, label, rest = ""] = /^([\w.]+:) *(.*)/.exec(line) ?? [];
  return label === undefined ? INDENT + line : `${label.padEnd(INDENT.length - 1)} ${rest}`.trimEnd();
}

function operandsOf(datum: Datum): string[] {
  if (typeof datum === "number") return [numeral(datum)];
  if (typeof datum !== "string") return "zeros" in datum ? [`${datum.zeros} dup 0`] : [];
  return (datum.match(/[ !#-~]+|([^])\1{2,}|[^]/g) ?? []).map((run) =>
    isPlain(run) ? `"${run}"` : `${run.length > 1 ? `${run.length} dup ` : ""}${numeral(run.charCodeAt(0))}`,
  );
}
