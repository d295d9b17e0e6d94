import { CTRL_C, EMPTY, filler, type LabelledData, type Setup } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";

const LINES = ["abc\r", "\r", "ab\bc\r", "abcdefgh\r", "a\tb\r", "ab\x1bc\r", "a\x1ab\r", "Az\x81\r"];
/** F1, Up and Del, as the BIOS has them: a scan code, and no character. */
const EXTENDED_KEYS = ["\u3b00", "\u4800", "\u5300"];
/** F1 to F6, Ins, Del, the arrows, Home, End, Ctrl with Left and Right, and the control keys that an editor may know. */
// prettier-ignore
const EDITING_KEYS = [
  ..."\u3b00\u3c00\u3d00\u3e00\u3f00\u4000\u5200\u5300\u4b00\u4d00\u4800\u5000\u4700\u4f00\u7300\u7400",
  ..."\x01\x02\x04\x05\x06\x07\b\t\n\x0b\x12\x14\x15\x16\x17\x18\x19\x1b\x7f", ..."ad x ad \x81",
];
const TEMPLATE = "ab cd e";
/** More lines than a move reads, since some calls wait for ever at the end of a file. */
const REDIRECTED_TEXT = "ab\r\ncdefg\r\nh\r\nij\r\nk\r\nl\r\n";
const RAW_DEVICE = 0xa0;

export const CONSOLE_INPUT = defineMoves([
  [5, readKey],
  [4, readLine],
  [10, editLine],
  [2, readExtendedKey],
  [2, readLineInPieces],
  [1, readRaw],
  [1, pollAtCtrlC],
  [3, readRedirected],
]);

/** DR DOS has a second line editor, with a history. Other systems pass over the line. */
export function chooseEditor({ random }: Draft): Setup | undefined {
  return random.percent(30) ? { addConfigSys: "HISTORY=ON\n" } : undefined;
}

function readKey(draft: Draft): void {
  const { random, model } = draft;
  if (!model.hasKeyboardInput) return;
  if (random.percent(30)) draft.call(random.pick([0x06, 0x0b]), { DL: 0xff });
  const isBreak = random.percent(15);
  const typed = type(draft, isBreak ? `${CTRL_C}a` : random.pick(["a", "Z", "\r", "\t", "\x1a", "\x81", "ab"]));
  if (!isBreak && random.percent(40)) draft.call(0x0b);
  const fn = random.pick(isBreak ? [0x06, 0x07] : [0x01, 0x06, 0x07, 0x08, 0x0c]);
  draft.call(
    fn,
    fn === 0x0c ? { AL: random.pick([0, 6]), DL: 0xff, DX: 0xff } : fn === 0x06 ? { DL: 0xff } : {},
    typed,
  );
  if (fn === 0x0c) draft.call(0x0b);
  flush(draft);
}

function readLine(draft: Draft): void {
  const { random, model } = draft;
  if (!model.hasKeyboardInput) return;
  const text = random.pick(LINES);
  const typed = type(draft, text);
  if (random.percent(35)) draft.call(0x3f, { BX: 0, CX: 20, DX: EMPTY }, typed);
  else draft.call(0x0a, { DX: lineBuffer(draft) }, typed);
  flush(draft);
}

/** The buffer holds an earlier line. F2 and F4 take the key after them, so a letter comes before Enter. */
function editLine(draft: Draft): void {
  const { random, model } = draft;
  if (!model.hasKeyboardInput) return;
  const keys = Array.from({ length: random.between(1, 7) }, () => random.pick(EDITING_KEYS));
  const DX = { label: draft.name("line"), data: [random.pick([8, 12]), TEMPLATE.length, `${TEMPLATE}\r`, filler(6)] };
  const typed = type(draft, `${random.pick(["", "ab c"])}${keys.join("")}e\r`);
  if (random.percent(75)) draft.call(0x0a, { DX }, typed);
  else draft.call(0x3f, { BX: 0, CX: 130, DX: EMPTY }, typed);
  flush(draft);
}

/** It takes two calls: one gives a zero, and the next the scan code. */
function readExtendedKey(draft: Draft): void {
  const { random, model } = draft;
  if (!model.hasKeyboardInput) return;
  const typed = type(draft, random.pick(EXTENDED_KEYS));
  const fn = random.pick([0x01, 0x06, 0x07, 0x08]);
  for (const each of [fn, 0x0b, fn]) draft.call(each, each === 0x06 ? { DL: 0xff } : {}, typed);
}

/** What a short read leaves of a line is for the next. */
function readLineInPieces(draft: Draft): void {
  if (!draft.model.hasKeyboardInput) return;
  const typed = type(draft, "abc\r");
  for (const CX of [draft.random.between(1, 4), 20]) draft.call(0x3f, { BX: 0, CX, DX: EMPTY }, typed);
}

/** Raw mode neither edits nor waits for Enter. The last key ends the line for a kernel that does. */
function readRaw(draft: Draft): void {
  if (!draft.model.hasKeyboardInput) return;
  const BX = draft.open(0x3d, { DX: { text: "CON", about: "a device" }, AL: 2 });
  draft.call(0x4401, { BX, DX: RAW_DEVICE });
  const typed = type(draft, `${draft.random.pick(["abc", "a\bc", "a\x1ac"])}\r`);
  draft.call(0x3f, { BX, CX: 3, DX: EMPTY }, typed);
  draft.call(0x3e, { BX });
  flush(draft);
}

/** Only a call that does not wait: some kernels drop the keys after a Ctrl-C. A child tries the others. */
function pollAtCtrlC(draft: Draft): void {
  if (!draft.model.hasKeyboardInput) return;
  type(draft, CTRL_C);
  draft.call(0x0b);
  flush(draft);
}

function readRedirected(draft: Draft): void {
  const { random } = draft;
  const DX = { label: "lines", data: [REDIRECTED_TEXT], about: "some lines" };
  const BX = draft.open(0x3c, { DX: draft.plainPath("new file"), CX: 0 });
  draft.call(0x40, { BX, DX, CX: REDIRECTED_TEXT.length }, { saves: "written" });
  draft.call(0x4200, { BX, CX: 0, DX: 0 }, { needs: "written", saves: "rewound" });
  draft.call(0x46, { BX, CX: 0 }, { needs: "rewound", saves: "redirected" });
  const read = (fn: number, args = {}): unknown => draft.call(fn, args, { needs: "redirected" });
  for (let left = 3; left > 0; left--) {
    random.pick([
      () => read(random.pick([0x01, 0x07, 0x08])),
      () => read(random.pick([0x06, 0x0b]), { DL: 0xff }),
      () => read(0x0a, { DX: lineBuffer(draft) }),
      () => read(0x0c, { AL: random.pick([1, 7, 8]), DX: 0 }),
      () => read(0x3f, { BX: 0, CX: 3, DX: EMPTY }),
    ])();
  }
  if (random.percent(50)) return;
  draft.call(0x4202, { BX, CX: 0, DX: 0 });
  for (const fn of [0x0b, 0x06]) read(fn, { DL: 0xff });
}

/** Gives what a call that reads these keys needs. */
function type(draft: Draft, text: string): { needs: string } {
  const saves = draft.name("typed");
  draft.add({ kind: "keys", text, saves });
  return { needs: saves };
}

function lineBuffer(draft: Draft): LabelledData {
  return { label: draft.name("line"), data: [draft.random.pick([0, 1, 2, 3, 4, 5, 9, 10]), 0, filler(12)] };
}

function flush(draft: Draft): void {
  draft.call(0x0c, { AL: 0, DX: 0 });
}
