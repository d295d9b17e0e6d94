import { expect, test } from "vitest";
import { findClobbered } from "../../src/calls/clobbers.js";
import { AREAS, DOS_FUNCTIONS, findFunction } from "../../src/calls/table/index.js";

const range = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, n) => first + n);
const isUnknown = (ax: number): boolean => findFunction(0x21, ax).spec.name === "unknown";

test("the table has every function of DOS 6, and DR DOS's own IOCTL calls", () => {
  const families = [0x33, 0x37, 0x43, 0x44, 0x4b, 0x57, 0x58, 0x5c, 0x5d, 0x5e, 0x5f, 0x66];
  const plain = range(0, 0x6c).filter((ah) => !families.includes(ah));
  const subfunctions = [
    [range(0x3300, 0x3306), range(0x3700, 0x3703), 0x4300, 0x4301, range(0x4400, 0x4411)],
    [0x4b00, 0x4b01, 0x4b03, 0x4b05, 0x5700, 0x5701, range(0x5800, 0x5803), 0x5c00, 0x5c01, range(0x5d00, 0x5d0a)],
    [range(0x5e00, 0x5e05), range(0x5f00, 0x5f05), 0x5f07, 0x5f08, 0x6601, 0x6602],
    [0x4412, 0x4414, range(0x4416, 0x4418), 0x4451, 0x4452, 0x4454, range(0x4456, 0x4459)],
  ].flat(2);
  expect([...plain.map((ah) => ah << 8), ...subfunctions].filter(isUnknown)).toEqual([]);
  expect([0x4413, 0x4b02, 0xe000].filter(isUnknown)).toHaveLength(3);
});

test("no function is in two areas", () => {
  expect(Object.values(AREAS).flatMap(Object.keys)).toHaveLength(Object.keys(DOS_FUNCTIONS).length);
});

test("AL picks a function only where DOS lets it", () => {
  const names = [0x003d, 0x3d02, 0x6501, 0x6520].map((ax) => findFunction(0x21, ax).spec.name);
  expect(names).toEqual(["terminate", "open", "extended country info", "capitalize character"]);
});

test.each([
  { ax: 0x4100, change: { ax: 2, si: 1 }, clobbered: ["SI"] },
  { ax: 0x4100, change: { esi: 0x10000, flags: 0x400 }, clobbered: ["ESI", "DF"] },
  { ax: 0x3f00, change: { dx: 1, ds: 1 }, clobbered: ["DX", "DS"] },
  { ax: 0x4200, change: { dx: 1 }, clobbered: [] },
  { ax: 0x3500, change: { es: 1, bx: 1 }, clobbered: [] },
  { ax: 0x3300, change: { dx: 0x0001 }, clobbered: [] },
  { ax: 0x3300, change: { dx: 0x0100 }, clobbered: ["DH"] },
  { ax: 0x0200, change: { ax: 0x0041 }, clobbered: ["AH"] },
  { ax: 0x4800, change: { bx: 1 }, clobbered: ["BX"] },
  { ax: 0x4800, change: { bx: 1, flags: 1 }, clobbered: [] },
])("AX=$ax that changes $change has clobbered $clobbered", ({ ax, change, clobbered }) => {
  const call = { interrupt: 0x21, before: { ax }, after: { ax, ...change } };
  expect(findClobbered(findFunction(0x21, ax).spec, call)).toEqual(clobbered);
});
