import type { RegisterSet, Stop } from "../contract/stop.js";
import { hex } from "../support/hex.js";

const SHORT_HISTORY = 6;
const DUMP_ROW_BYTES = 16;
const REGISTER_ORDER = "ax bx cx dx si di bp sp ds es ss cs ip flags".split(" ");

/** All of a stop, for a terminal or a model. */
export function stopLines(stop: Stop, title = "Stop"): string[] {
  const section = (name: string, lines: string[] = []): string[] =>
    lines.length > 0 ? [`${name}:`, ...lines.map((line) => `  ${line}`)] : [];
  const body = [
    registerLine(stop.registers),
    `stack: ${stop.stack.map((word) => hex(word)).join(" ")}`,
    ...section("code", stop.code),
    ...section("open calls", stop.calls),
    ...section("history", stop.history),
    ...(stop.dumps ?? []).flatMap((dump) => section(`${dump.place} at ${dump.address}`, dumpRows(dump))),
  ];
  return [headline(stop, title), ...body.map((line) => `  ${line}`)];
}

/** Numbered, so that a long list can be talked about. */
export function stopListLines(stops: Stop[]): string[] {
  return stops.flatMap((stop, index) => stopLines(stop, `Stop ${index + 1}`));
}

/** About ten lines: what went wrong, at which instruction, inside which call, and the last few jumps. */
export function shortPostMortem(stop: Stop): string[] {
  const body = [
    ...stop.code.filter((line) => line.startsWith(">")),
    registerLine(stop.registers),
    ...stop.calls.slice(-2).map((call) => `in ${call}`),
    ...(stop.history ?? []).slice(-SHORT_HISTORY).map((line) => `after ${line}`),
  ];
  return [headline(stop, "Post-mortem"), ...body.map((line) => `  ${line}`)];
}

export function registerLine(registers: RegisterSet): string {
  const wide = (name: string): string => (`e${name}` in registers ? `e${name}` : name);
  const names = [...REGISTER_ORDER.map(wide), ...["fs", "gs"].filter((name) => registers[name])];
  return names
    .map((name) => `${name.toUpperCase()}=${hex(registers[name] ?? 0, /^e..$/.test(name) ? 8 : 4)}`)
    .join(" ");
}

/** `0A12:0105 (again+2, probe.asm:7)`, or the address alone. */
export function showPlace({ address, symbol, source }: Pick<Stop, "address" | "symbol" | "source">): string {
  const names = [symbol, source].filter(Boolean).join(", ");
  return `${address}${names && ` (${names})`}`;
}

function headline(stop: Stop, title: string): string {
  return `${title} at ${showPlace(stop)}: ${stop.reason}`;
}

function dumpRows({ hex: digits, text }: NonNullable<Stop["dumps"]>[number]): string[] {
  const bytes = digits.match(/../g) ?? [];
  return Array.from({ length: Math.ceil(bytes.length / DUMP_ROW_BYTES) }, (_, row) => {
    const [from, to] = [row * DUMP_ROW_BYTES, (row + 1) * DUMP_ROW_BYTES];
    return `+${hex(from, 3)}  ${bytes
      .slice(from, to)
      .join(" ")
      .padEnd(3 * DUMP_ROW_BYTES)} ${text.slice(from, to)}`;
  });
}
