import fc from "fast-check";
import { test } from "vitest";
import { PATIENCE_MS, expectNoTraceOfAny, randomByte } from "../support/dirty-guests.js";

// DMA, interrupt controllers, timer, keyboard, CMOS, IDE, VESA, parallel, VGA, floppy, serial, firmware, PCI, bus master.
// prettier-ignore
const DEVICES = [
  [0, 16], [0x20, 2], [0x40, 4], [0x60, 5], [0x70, 2], [0x80, 16], [0xa0, 2], [0xc0, 32], [0x1f0, 8], [0x1ce, 2], [0x378, 3],
  [0x3c0, 32], [0x3f0, 8], [0x3f8, 8], [0x510, 2], [0xcf8, 8], [0xc000, 16], [0, 0x10000],
] as const;
const port = fc.constantFrom(...DEVICES).chain(([first, count]) => fc.noBias(fc.nat(count - 1)).map((n) => first + n));
const OUTS = [[0xee], [0xee], [0xee], [0xef], [0x66, 0xef], [0xec]];
const access = fc
  .tuple(port, fc.array(randomByte, { minLength: 4, maxLength: 4 }), fc.constantFrom(...OUTS))
  .map(([number, value, out]) => [0xba, number & 0xff, number >> 8, 0x66, 0xb8, ...value, ...out]);

const programs = fc.array(access, { minLength: 100, maxLength: 400 }).map((accesses) => [...accesses.flat(), 0xc3]);

test("random port writes repeat, and leave no trace", () => expectNoTraceOfAny(programs), PATIENCE_MS);
