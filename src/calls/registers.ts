import type { RegisterSet } from "../contract/stop.js";
import { FLAG } from "../machine/registers.js";
import { hex } from "../support/hex.js";

export { FLAG };

/** A register, a half of one or a flag, by a name such as `AX`, `DL` or `CF`. */
export function registerOf(registers: RegisterSet, name: string): number {
  if (name === "CF" || name === "ZF") return (registers.flags ?? 0) & (name === "CF" ? FLAG.carry : FLAG.zero) ? 1 : 0;
  if (!isHalf(name)) return registers[name.toLowerCase()] ?? 0;
  return ((registers[wordOf(name)] ?? 0) >> (name.endsWith("H") ? 8 : 0)) & 0xff;
}

/** With as many digits as the register has. */
export function showRegister(registers: RegisterSet, name: string): string {
  return hex(registerOf(registers, name), name.endsWith("F") ? 1 : isHalf(name) ? 2 : 4);
}

/** The key of a register in a `RegisterSet`: `dx` for DX, DH and DL. */
export function wordOf(name: string): string {
  return (isHalf(name) ? `${name[0]}x` : name).toLowerCase();
}

/** The two registers of a pair such as `DS:DX`. The second is undefined for a single register. */
export function partsOf(location: string): [first: string, second?: string] {
  return location.split(":") as [string, string?];
}

function isHalf(name: string): boolean {
  return name.endsWith("H") || name.endsWith("L");
}
