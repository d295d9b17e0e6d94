import { EXTENDED_ERROR } from "../../../../calls/fields.js";
import type { Member } from "../../../../calls/structures/member.js";
import { ELSEWHERE } from "../../../../calls/comparable.js";
import { CHUNK_BYTES } from "../../../../calls/record.js";
import { FLAG } from "../../../../calls/registers.js";
import { groupBy } from "../../../../support/group-by.js";
import { ARENA_PARAGRAPHS, type Value } from "../case.js";
import type { Difference } from "../run/compare.js";
import type { PlannedCall } from "../run/plan.js";
import { afterCall } from "./operands.js";
import { pointerLines } from "./pointer.js";
import { numeral, withOffset } from "./syntax.js";
import { isWatched, linesAfter } from "./watch.js";

const HANDLER_NOTES: Record<string, [variable: string, offset: number]> = {
  critical_errors: ["errors", 0],
  critical_ah: ["error_ax", 1],
  critical_drive: ["error_ax", 0],
  critical_code: ["error_di", 0],
  breaks: ["breaks", 0],
};
const NO_SEGMENT = "0000";
/** So much of the buffer is shown after the bytes that a call was asked for. */
const GUARD_BYTES = 4;

/** The variable in which a probe's handler must note this field. */
export function handlerVariable({ field }: Difference): string | undefined {
  return field.group === "handler" ? HANDLER_NOTES[field.name]?.[0] : undefined;
}

/** The lines after a call that print these fields, which are of one group. `label` is in quotes. */
export function showLines(
  label: string,
  shown: Difference[],
  call: PlannedCall,
  addressOf: (value: Value) => string,
): string[] {
  const show = (items: string[]): string[] => (items.length > 0 ? [`show ${label}, ${items.join(", ")}`] : []);
  const names = shown.map(({ field }) => field.name);
  const { field } = shown[0]!;
  switch (field.group) {
    case "outcome":
      return show(["al"]);
    case "end":
    case "output":
      return [`say ${label.slice(0, -1)} has returned"`];
    case "extended":
      return ["dos 59h, bx=0", ...show(names.map((name) => `${name}=${EXTENDED_ERROR[name]?.toLowerCase()}`))];
    case "handler":
      return show(names.map((name) => `${name}=byte [${afterCall(call, withOffset(...HANDLER_NOTES[name]!))}]`));
    case "data": {
      const bytes = Math.min(CHUNK_BYTES, Math.max(call.transfer - field.offset, 0) + GUARD_BYTES);
      return [
        `show_text ${label}, ${afterCall(call, field.offset > 0 ? `buffer+${field.offset}` : "buffer")}, ${bytes}`,
      ];
    }
    case "memory": {
      const byPlace = [...groupBy(shown, (one) => ("place" in one.field ? one.field.place : ""))];
      return byPlace.flatMap(([place, fields], index) => {
        const lines = showMemory(label, fields, call, place, addressOf);
        return index < byPlace.length - 1 ? keepingRegisters(lines) : lines;
      });
    }
    default:
      return [
        ...linesAfter(label, shown, call, addressOf),
        ...showRegisters(label, shown),
        ...showInputs(label, shown, call, addressOf),
      ];
  }
}

/** The next structure may be found by the same registers. */
function keepingRegisters(lines: string[]): string[] {
  const changed = ["ax", "bp", "di", "es"].filter((name) => lines.some((line) => changes(line, name)));
  return [...changed.map((name) => `push ${name}`), ...lines, ...changed.toReversed().map((name) => `pop ${name}`)];
}

function changes(line: string, register: string): boolean {
  const [mnemonic, operand] = line.split(/[ ,]/);
  return mnemonic === "les" ? register === "es" || register === "di" : operand === register;
}

function showInputs(
  label: string,
  shown: Difference[],
  call: PlannedCall,
  addressOf: (value: Value) => string,
): string[] {
  return call.captures.flatMap(({ key, place, bytes }) => {
    const isShown = shown.some(({ field }) => field.group === "kept" && field.inputAt === key);
    return isShown && "value" in place
      ? [`show_text ${label}, ${afterCall(call, addressOf(place.value))}, ${bytes}`]
      : [];
  });
}

function showRegisters(label: string, shown: Difference[]): string[] {
  const items: string[] = [];
  const later: string[] = [];
  for (const difference of shown) {
    const { field } = difference;
    if ((field.group === "kept" && field.inputAt) || isWatched(difference)) continue;
    const [first = "", second] = (field.group === "result" ? field.location : field.name).toLowerCase().split(":");
    const isSegment = first === "ds" || first === "es" || (field.group === "result" && field.kind === "segment");
    if (first === "df" || first === "if") {
      later.push("pushf", "pop bp", `and bp, ${numeral(FLAG.direction | FLAG.interrupt)}`, `show ${label}, flags=bp`);
    } else if (isSegment) later.push(...showSegment(label, first, first, difference));
    else items.push(first);
    if (second !== undefined && difference.reference !== ELSEWHERE) items.push(second);
  }
  return [...(items.length > 0 ? [`show ${label}, ${items.join(", ")}`] : []), ...later];
}

function showMemory(
  label: string,
  shown: Difference[],
  call: PlannedCall,
  key: string,
  addressOf: (value: Value) => string,
): string[] {
  const { place } = call.captures.find((capture) => capture.key === key)!;
  const lines: string[] = [];
  let address = (offset: number): string => `es:${numeral(offset)}`;
  if ("value" in place) address = (offset) => afterCall(call, withOffset(addressOf(place.value), offset));
  else if ("from" in place) {
    lines.push(...pointerLines(place, addressOf));
    address = (offset) => withOffset("es:di", offset);
  } else if (place.offset) address = (offset) => withOffset(`${place.segment}:${place.offset}`.toLowerCase(), offset);
  else if (!place.paragraphs) lines.push(`mov es, ${place.segment.toLowerCase()}`);
  else lines.push(`mov bp, ${place.segment.toLowerCase()}`, "dec bp", "mov es, bp");

  const items: string[] = [];
  const later: string[] = [];
  for (const difference of shown) {
    const { field } = difference;
    if (field.group !== "memory") continue;
    const { name, offset, bytes, kind, mask } = field.member;
    if (kind === "text") later.push(`show_text ${label}, ${address(offset)}, ${bytes}`);
    else if (kind === "asciiz") later.push(`show_text ${label}, ${address(offset)}`);
    else if (kind === "segment") later.push(...showSegment(label, name, `[${address(offset)}]`, difference));
    else if (mask !== undefined)
      later.push(`mov ax, [${address(offset)}]`, `and ax, ${numeral(mask)}`, `show ${label}, ${name}=ax`);
    else items.push(...numberItems(field.member, address));
  }
  return [...lines, ...(items.length > 0 ? [`show ${label}, ${items.join(", ")}`] : []), ...later];
}

function numberItems({ name, offset, bytes }: Member, address: (offset: number) => string): string[] {
  const low = `${name}=${bytes === 1 ? "byte " : ""}[${address(offset)}]`;
  return bytes > 2 ? [low, `high_word=[${address(offset + 2)}]`] : [low];
}

/** A segment itself depends on the kernel's size. So this prints no more of it than is the same on every right kernel. */
function showSegment(label: string, name: string, operand: string, { reference, candidate }: Difference): string[] {
  if (reference === NO_SEGMENT) return [`show ${label}, ${name}=${operand}`];
  const inAx = operand === "ax" ? [] : [`mov ax, ${operand}`];
  const lessCs = [...inAx, "mov bp, cs", "sub ax, bp"];
  if (reference !== ELSEWHERE && reference !== "changed") return [...lessCs, `show ${label}, ${name}_less_cs=ax`];
  const isBelow = (limit: number, fact: string): string[] => [
    ...[`cmp ax, ${numeral(limit)}`, "sbb ax, ax", "neg ax"],
    `show ${label}, ${name}_${fact}=al`,
  ];
  if (candidate === NO_SEGMENT) return [...inAx, ...isBelow(1, "is_zero")];
  return [...lessCs, ...isBelow(ARENA_PARAGRAPHS.end + 1, "is_in_program")];
}
