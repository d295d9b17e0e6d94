// The lines around a call with which a probe shows what no register of an 8086 does.
import type { Value } from "../case.js";
import type { Difference } from "../run/compare.js";
import { STAY_MASKED, UPPER_JUNK, WIDE_REGISTERS } from "../run/layout.js";
import type { PlannedCall } from "../run/plan.js";
import type { ProbeData } from "./data.js";
import { numeral } from "./syntax.js";

const READ_MASKS = ["in al, 0A1h", "mov ah, al", "in al, 21h"];
/** The register in which `find_changes` tells of each. */
const IN_MEMORY: Record<string, string> = { memory: "al", bios_data: "ah" };

export function isWatched({ field: { group, name } }: Difference): boolean {
  return group === "kept" && (name in IN_MEMORY || name === "irq_masks" || isWide(name));
}

/** These come before the call's registers are loaded, and keep their lower halves. */
export function linesBefore(shown: Difference[], data: ProbeData): string[] {
  const names = namesOf(shown);
  const wide = names.filter(isWide).flatMap((name) => {
    const register = name.toLowerCase();
    if (!register.startsWith("e")) return [`push ${numeral(UPPER_JUNK)}`, `pop ${register}`];
    return [`push ${numeral(UPPER_JUNK)}`, `push ${register.slice(1)}`, `pop ${register}`];
  });
  const masks = [
    "push ax",
    ...READ_MASKS,
    `and al, ${numeral(STAY_MASKED)}`,
    "out 21h, al",
    "mov [masks], ax",
    "pop ax",
  ];
  return [
    ...wide,
    ...(names.includes("irq_masks") && data.word("masks") ? masks : []),
    ...(names.some((name) => name in IN_MEMORY) ? [`call ${data.symbol("remember")}`] : []),
  ];
}

/** These come straight after the call, since the kit's own buffer is in the program's memory. They keep every register. */
export function linesAfter(
  label: string,
  shown: Difference[],
  { writable }: PlannedCall,
  addressOf: (value: Value) => string,
): string[] {
  const names = namesOf(shown);
  const lines: string[] = [];
  const items = names.filter((name) => name in IN_MEMORY).map((name) => `${name}_changed=${IN_MEMORY[name]}`);
  if (items.length > 0) {
    for (const { value, bytes } of names.includes("memory") ? writable : [])
      lines.push(`mov si, ${addressOf(value)}`, `mov cx, ${bytes}`, "call allow");
    lines.push("call find_changes", `show ${label}, ${items.join(", ")}`);
  }
  if (names.includes("irq_masks"))
    lines.push(...READ_MASKS, "xor ax, [cs:masks]", `show ${label}, irq_masks_changed=ax`);
  const wide = names.filter(isWide).flatMap((name) => {
    const register = name.toLowerCase();
    if (!register.startsWith("e")) return [`show ${label}, ${name}=${register}`];
    return [`ror ${register}, 16`, `show ${label}, upper_${name}=${register.slice(1)}`, `ror ${register}, 16`];
  });
  const kept =
    lines.length > 0 ? ["pushf", "pushad", "push ds", "push es", ...lines, "pop es", "pop ds", "popad", "popf"] : [];
  return [...(shown.length > items.length ? kept : lines), ...wide];
}

function namesOf(shown: Difference[]): string[] {
  return shown.filter(isWatched).map(({ field }) => field.name);
}

function isWide(name: string): boolean {
  return WIDE_REGISTERS.includes(name.toLowerCase());
}
