import { expect, test } from "vitest";
import { compareEffects } from "../../src/compare/effects.js";
import { BOOT_DISK, EFFECT_LIMITS, type Damage, type Effects, type FileChange } from "../../src/contract/effects.js";
import { withinLimits } from "../../src/support/effects.js";

const SCREEN = { only: [], missing: [] };
const ON_HOST = { screen: undefined };
const LOST: Damage = { kind: "lost-clusters", disk: BOOT_DISK, detail: "cluster 5" };
const VECTOR: Damage = { kind: "vector", vector: 0x20, detail: "" };

function file(path: string, more: Partial<FileChange> = {}): FileChange {
  return { disk: BOOT_DISK, path, type: "file", change: "made", attributes: 0x20, size: 1, sha256: "a", ...more };
}

function kinds(...sides: [Partial<Effects>, Partial<Effects>]): string[] {
  const answer = (side: Partial<Effects>) => ({
    outcome: "completed" as const,
    outputBase64: btoa("one two"),
    effects: { files: [], openFiles: [], screen: SCREEN, damage: [], ...side },
  });
  return compareEffects(answer(sides[0]), answer(sides[1])).map((each) => ("aspect" in each ? each.aspect : each.kind));
}

test.each<[string, Partial<FileChange>, string[]]>([
  ["was there before", { change: "changed" }, []],
  ["has other bytes", { sha256: "b" }, ["content"]],
  ["has another size", { size: 2, sha256: "b" }, ["content"]],
  ["has other attributes", { attributes: 0 }, ["attributes"]],
  ["is a folder", { type: "folder" }, ["presence"]],
  ["is gone", { change: "removed" }, ["presence"]],
  ["is on another disk", { disk: "A:" }, ["presence", "presence"]],
])("a file that %s on the candidate", (_, more, expected) => {
  expect(kinds({ files: [file("F")] }, { files: [file("F", more)] })).toEqual(expected);
});

test("temporary files are paired by content, and with no file that the program named", () => {
  const temporary = (path: string, sha256: string): FileChange => file(path, { sha256, isTemporary: true });
  const files = [temporary("A", "1"), temporary("B", "2")];
  expect(kinds({ files }, { files: [temporary("C", "2"), temporary("D", "1")] })).toEqual([]);
  expect(kinds({ files }, { files: [temporary("C", "1"), temporary("D", "3")] })).toEqual(["content"]);
  expect(kinds({ files }, { files: [temporary("C", "1"), file("D", { sha256: "2" })] })).toHaveLength(2);
});

test("damage counts unless the reference has the same, and the candidate need not have the reference's", () => {
  expect(kinds({ damage: [LOST] }, { damage: [{ ...LOST, detail: "cluster 9" }, VECTOR] })).toEqual(["damage"]);
  expect(kinds({ damage: [VECTOR] }, { damage: [{ ...VECTOR, vector: 0x24 }] })).toEqual(["damage"]);
  expect(kinds({ damage: [LOST] }, {})).toEqual([]);
});

test("an open file excuses itself and lost clusters, and nothing else", () => {
  const candidate = { files: [file("OPEN"), file("OTHER")], damage: [LOST, VECTOR] };
  expect(kinds({ openFiles: ["OPEN"] }, candidate)).toEqual(["damage", "presence"]);
});

test("a candidate that completes is not excused by a file that it alone left open", () => {
  const candidate = { files: [file("F", { sha256: "b" })], openFiles: ["F"], damage: [LOST] };
  expect(kinds({ files: [file("F")] }, candidate)).toEqual(["damage", "content"]);
});

test("a candidate may log to COM1 where the reference sends nothing, and may not print", () => {
  const sent = (path: string, sha256 = "a") => ({ files: [file(path, { type: "device", sha256 })] });
  expect(kinds({}, sent("COM1"))).toEqual([]);
  expect(kinds(sent("COM1"), sent("COM1", "b"))).toEqual(["content"]);
  expect(kinds({}, sent("PRN"))).toEqual(["presence"]);
});

test("a host program is not held to attributes, labels or the layout of its output, but to words on the screen", () => {
  const files = [
    file("", { type: "label" }),
    file("OLD", { change: "changed", source: { disk: BOOT_DISK, path: "OLD" } }),
    file("TEMP", { isTemporary: true }),
  ];
  expect(kinds({ files }, { files: [file("ANY", { attributes: undefined })], ...ON_HOST })).toEqual([]);
  expect(kinds({ screen: { only: ["  two"], missing: ["one two"] } }, ON_HOST)).toEqual([]);
  expect(kinds({ screen: { only: ["three"], missing: [] } }, ON_HOST)).toEqual(["screen-only"]);
});

test("a file beyond the limit of the list is still compared", () => {
  const many = Array.from({ length: EFFECT_LIMITS.entries }, (_, index) => file(`A${index}`));
  const side = (sha256: string): Effects =>
    withinLimits({ files: [...many, file("Z", { sha256 })], openFiles: [], screen: SCREEN, damage: [] });
  expect(side("a").files).toHaveLength(EFFECT_LIMITS.entries);
  expect(kinds(side("a"), side("a"))).toEqual([]);
  expect(kinds(side("a"), side("b"))).toEqual(["unlisted-effects"]);
});
