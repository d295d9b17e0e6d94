import { expect, test } from "vitest";
import { agree, type DetailedAnswer } from "../../src/compare/differences.js";
import { maskText } from "../../src/compare/mask-text.js";
import { leavesNothing, maskAnswers } from "../../src/compare/masks.js";
import type { Effects, FileChange } from "../../src/contract/effects.js";
import { sha256 } from "../../src/support/hash.js";

const FREE = "[0-9,]+ bytes free";
const base64 = (text: string): string => Buffer.from(text, "latin1").toString("base64");

function answer(output: string, more: Partial<DetailedAnswer> = {}): DetailedAnswer {
  return { outcome: "completed", outputBase64: base64(output), steps: [], files: {}, ...more };
}

function withEffects(effects: Partial<Effects>): DetailedAnswer {
  return answer("", {
    effects: { files: [], openFiles: [], damage: [], screen: { only: [], missing: [] }, ...effects },
  });
}

function written(text: string): FileChange {
  const content = { size: text.length, sha256: sha256(Buffer.from(text, "latin1")), base64: base64(text) };
  return { disk: "boot disk", path: "LOG", type: "file", change: "made", attributes: 0x20, ...content };
}

const agreeUnder = (masks: string[], a: DetailedAnswer, b: DetailedAnswer): boolean =>
  agree(...maskAnswers([a, b], masks));

test.each([
  ["what a mask matches may differ, in length too", [FREE], "A 1,024 bytes free\r\n", "A 7 bytes free\r\n", true],
  ["the rest of its line may not", [FREE], "A 1 bytes free\r\n", "B 7 bytes free\r\n", false],
  ["it may not be missing", [FREE], "A\r\n1 bytes free", "A\r\n", false],
  ["it may not move", [FREE], "1 bytes free:A", ":A1 bytes free", false],
  ["it may not come twice", [FREE], "A 1 bytes free", "A 1 bytes free 1 bytes free", false],
  ["a placeholder that the guest prints is no match", [FREE], "A 1 bytes free", "A <masked>", false],
  ["a line end beside a match is compared", ["v.*"], "A v1\r\nB", "A v2\nB", false],
  ["a dot stops at the line's end", ["v.*"], "v1\r\nA", "v2\r\nB", false],
  ["^ and $ match at each line, and \\n matches CR LF", ["^v\\d$\\n"], "A\r\nv1\r\nB", "A\r\nv2\r\nB", true],
  ["each side may match a mask of its own", ["DR DOS.*", "FreeDOS.*"], "A DR DOS 6", "A FreeDOS 1.3", true],
  ["no mask sees what another has left", ["\\d", "a<masked>b"], "a1b.", "7.", false],
  ["what an optional mask matches may be missing", ["(Copyright.*\\n)?"], "Copyright X\r\nA", "A", true],
  ["characters are those of code page 437", ["é+"], "A\x82\x82\xff", "A\x82\xff", true],
])("%s", (_, masks, a, b, isSame) => {
  expect(agreeUnder(masks, answer(a), answer(b))).toBe(isSame);
});

test("a masked file keeps the size that it has on the disk, for the report", () => {
  const side = withEffects({ files: [written("7 bytes free")] });
  expect(maskAnswers([side, side], [FREE])[0].effects?.files[0]?.size).toBe(12);
});

test("an offset moves with the text before it", () => {
  const { text, offsetOf } = maskText("a\r\n12\r\nb", ["\\d+"]);
  expect([text, [0, 3, 4, 5, 7, 8].map(offsetOf)]).toEqual(["a\r\n<masked>\r\nb", [0, 3, 3, 11, 13, 14]]);
});

test.each<[string, (text: string) => DetailedAnswer]>([
  ["a collected file", (text) => answer("", { files: { LOG: { base64: base64(text) } } })],
  ["a file that was written", (text) => withEffects({ files: [written(text)] })],
  [
    "a large file that was written and collected",
    (text) => {
      const { base64 = "", ...change } = written(text);
      return { ...withEffects({ files: [change] }), files: { LOG: { base64 } } };
    },
  ],
  ["text that went only to the screen", (text) => withEffects({ screen: { only: [text], missing: [] } })],
  ["output that was erased", (text) => withEffects({ screen: { only: [], missing: [text] } })],
  [
    "the screen, and the cursor after it",
    (text) => answer("", { screen: { lines: ["", text], cursor: { row: 1, column: text.length + 1 } } }),
  ],
])("masks cover %s", (_, make) => {
  expect(agreeUnder([], make("A 1,024 bytes free"), make("A 7 bytes free"))).toBe(false);
  expect(agreeUnder([FREE], make("A 1,024 bytes free"), make("A 7 bytes free"))).toBe(true);
  expect(agreeUnder([FREE], make("A 1,024 bytes free"), make("B 7 bytes free"))).toBe(false);
});

test("masks cover no binary file, and no attribute", () => {
  const [one, two] = [written("\0 1 bytes free"), written("\0 2 bytes free")];
  expect(agreeUnder([FREE], withEffects({ files: [one] }), withEffects({ files: [two] }))).toBe(false);
  const [plain, hidden] = [written("1 bytes free"), { ...written("2 bytes free"), attributes: 0x22 }];
  expect(agreeUnder([FREE], withEffects({ files: [plain] }), withEffects({ files: [hidden] }))).toBe(false);
});

test("equal files stay equal where only one side has their content", () => {
  const file = written("1 bytes free");
  const hashOnly = { ...file, base64: undefined };
  expect(agreeUnder([FREE], withEffects({ files: [file] }), withEffects({ files: [hashOnly] }))).toBe(true);
});

test.each([
  [[".*"], answer("A=1\r\nB=2\r\n"), true],
  [["A.*", "B.*"], answer("A=1\r\nB=2\r\n"), true],
  [["\\w+"], answer("A=1\r\n"), true],
  [["\\d"], answer("A=1\r\n"), false],
  [[".*"], answer(""), false],
  [["A.*"], answer("A=1\r\n", { files: { LOG: { base64: base64("B") } } }), false],
  [[".+"], withEffects({ files: [written("A")] }), true],
])("whether the masks %j leave nothing to compare, %#", (masks, given, isNothing) => {
  expect(leavesNothing(given, masks)).toBe(isNothing);
});
