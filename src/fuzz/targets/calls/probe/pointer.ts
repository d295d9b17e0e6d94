import type { Pointer, Value } from "../case.js";
import { inRegisters } from "../run/captures.js";
import { numeral } from "./syntax.js";

/** Instructions that leave a pointer in ES:DI. They change no other register, but may change the flags. */
export function pointerLines({ from, hops = [] }: Pointer, addressOf: (value: Value) => string): string[] {
  const lines = typeof from === "string" ? fromRegisters(from) : ["push cs", "pop es", `mov di, ${addressOf(from)}`];
  for (const [kind, offset] of hops) {
    const [sign, distance] = [offset < 0 ? "-" : "+", numeral(Math.abs(offset))];
    const stored = `[es:di${offset === 0 ? "" : sign + distance}]`;
    if (kind === "add") lines.push(`${offset < 0 ? "sub" : "add"} di, ${distance}`);
    else if (kind === "segment") lines.push(`mov es, ${stored}`, "mov di, 0");
    else lines.push(`${kind === "far" ? "les" : "mov"} di, ${stored}`);
  }
  return lines;
}

function fromRegisters(place: Extract<Pointer["from"], string>): string[] {
  const { segment, offset, paragraphs } = inRegisters(place);
  const name = segment.toLowerCase();
  if (paragraphs) return [`mov di, ${name}`, "dec di", "mov es, di", "mov di, 0"];
  const toEs = name === "es" ? [] : name === "ds" ? ["push ds", "pop es"] : [`mov es, ${name}`];
  return [...toEs, ...(offset === "DI" ? [] : [`mov di, ${offset?.toLowerCase() ?? 0}`])];
}
