// The functions of the table that few programs call, DR DOS's own among them. Most kernels refuse most of them.
// AX=4B80h is left out: on DR DOS it starts the code behind a PSP, and never comes back.
import { DEFAULT_DTA, EMPTY, filler, type FuzzCall, type LabelledData, type Read, type Text } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { attributes, drive } from "../numbers.js";

const PASSWORDS = ["SECRET", "SECRET", "OTHER"];
/** Bit 15 also sets the password. The others guard deleting, writing and reading. */
export const RIGHTS = [0x8ddd, 0x8555, 0x8111, 0x8444, 0x8888, 0x8fff, 0x8000, 0x0ddd, 0x0111, 0];
/** Of a floppy of 360K, of one of 1.44M, and of a hard disk. */
const BPBS = [
  [0, 2, 2, 1, 0, 2, 112, 0, 0xd0, 2, 0xfd, 2, 0],
  [0, 2, 1, 1, 0, 2, 224, 0, 0x40, 0x0b, 0xf0, 9, 0],
  [0, 2, 4, 1, 0, 2, 0, 2, 0x00, 0xf0, 0xf8, 60, 0],
];
/** After a lead byte, a backslash or a small letter is half of a character. */
const DOUBLE_BYTE_NAMES = [
  "FILE\x83\\",
  "FILE\x83a",
  "FILE123\x83a",
  "FILE.AB\x83a",
  "DIR\x83\\\\FILE1",
  "FILE\x83",
  "FILE\x83.",
];
export const LEAD_BYTES = 0x9f81;
const DPB_START = [2, 4, 6, 8, 0x0a, 0x0c, 0x0e].map((offset) => ({ name: `dpb_word_${offset}`, offset, bytes: 2 }));

export const RARE_ON_FILES = defineMoves([
  [3, usePassword],
  [
    1,
    (draft) =>
      draft.call(draft.random.pick([0x4302, 0x4304, 0x4305, 0x4306, 0x4307]), { DX: draft.path("file"), CX: 0 }),
  ],
  [1, (draft) => draft.call(draft.random.pick([0x5702, 0x5703, 0x5704]), { CX: 0, SI: 0xffff, DI: EMPTY })],
  [1, serverCall],
]);

export const DOUBLE_BYTES = defineMoves([[1, useDoubleBytes]]);

export const RARE = defineMoves([
  [2, (draft) => draft.call(draft.random.pick([0x4412, 0x4418, 0x4451, 0x4452, 0x4452, 0x4458]))],
  [1, (draft) => draft.call(draft.random.pick([0x4416, 0x4456]), { DL: draft.random.pick([0, 1, 0x20]) })],
  [
    1,
    (draft) => draft.call(draft.random.pick([0x4417, 0x4457]), { DH: draft.random.below(3), DL: 0 }, { isFixed: true }),
  ],
  [
    1,
    (draft) => draft.call(draft.random.pick([0x4459, 0x445a]), { BX: 0, CL: 0x19, CX: 0x19, DX: 0 }, { isFixed: true }),
  ],
  [1, (draft) => draft.call(0x4b05, { DX: block(draft, [1, ...new Array<number>(8).fill(0)]) }, { isFixed: true })],
  [2, (draft) => draft.call(draft.random.pick([0x3303, 0x3304, 0x3702, 0x6301, 0x6302, 0x64]), { DL: 0 })],
  [1, (draft) => draft.call(0x63, { AL: draft.random.pick([0, 0, 3]) })],
  [1, (draft) => setAndGet(draft, 0x3703, { DL: draft.random.pick([0, 0xff]) }, 0x3702)],
  [1, (draft) => setAndGet(draft, 0x3701, { DL: 0x2d }, 0x3700, { DL: 0x2f })],
  [1, (draft) => setAndGet(draft, 0x6602, { BX: draft.random.pick([437, 850, 0]), DX: 437 }, 0x6601)],
  [
    1,
    (draft) => draft.call(0x38, { AL: draft.random.pick([1, 49, 0xff]), BX: draft.random.pick([1, 999]), DX: 0xffff }),
  ],
  [2, capitalizeName],
  [3, countryTable],
  [1, (draft) => draft.run("map_case", { AL: draft.random.pick([0x61, 0x81, 0x82, 0xa4, 0xe1]) })],
  [2, setExtendedError],
  [2, translateBpb],
  [2, machineName],
  [
    2,
    (draft) =>
      draft.call(
        draft.random.pick([0x5d01, 0x5d02, 0x5d03, 0x5d04, 0x5d05]),
        { DX: parameters(draft, {}) },
        { isFixed: true },
      ),
  ],
  [1, (draft) => draft.call(draft.random.pick([0x5d06, 0x5d07, 0x5d08, 0x5d09, 0x5d0b, 0x5d0c]), { DL: 0 })],
  [
    1,
    (draft) =>
      draft.call(draft.random.pick([0x5e02, 0x5e03, 0x5e04, 0x5e05, 0x5f00, 0x5f01, 0x5f02, 0x5f05]), { CX: 0 }),
  ],
  [
    1,
    (draft) => draft.call(draft.random.pick([0x5f03, 0x5f04]), { SI: { text: "F:" }, DI: { text: "\\\\A\\B" }, BL: 4 }),
  ],
  [1, disableDrive],
  [1, (draft) => draft.call(draft.random.pick([0x6d, 0x6e, 0x6f00, 0x6f01, 0x6f02, 0x6f03]), { DX: { text: "NONE" } })],
  [2, selectDrive],
]);

function block(draft: Draft, words: number[]): LabelledData {
  return { label: draft.name("parameters"), data: words.map((word) => ({ word })) };
}

function setAndGet(
  draft: Draft,
  setter: number,
  args: FuzzCall["args"],
  getter: number,
  back?: FuzzCall["args"],
): void {
  draft.call(setter, args);
  draft.call(getter);
  if (back) draft.call(setter, back);
}

/** The list of AH=5Dh: AX, BX, CX, DX, SI, DI, DS, ES, a reserved word, a machine and a process. */
function parameters(draft: Draft, { ax = 0, bx = 0, cx = 0, text = "NONE" }): LabelledData {
  const name = { label: draft.name("path"), data: [text, 0] };
  const data = [ax, bx, cx, name, 0, 0, 0, 0, 0, 0, 0].map((word) => ({ word }));
  return { label: draft.name("parameters"), data, segments: [{ offset: 12 }, { offset: 14 }, { offset: 20 }] };
}

/** Only here do delete and rename take wildcards. Each of these calls has a result in AX, if only by failing. */
function serverCall(draft: Draft): void {
  const ax = draft.random.pick([0x1900, 0x3e00, 0x4100, 0x4300]);
  const DX = parameters(draft, { ax, bx: 99, text: draft.random.pick(["C:\\NONE*.*", "C:\\NONE\\NONE"]) });
  draft.call(0x5d00, { DX }, { isFixed: true });
}

function setExtendedError(draft: Draft): void {
  const { random } = draft;
  draft.call(0x5d0a, { DX: parameters(draft, { ax: random.pick([0, 2, 0x53]), bx: 0x0304, cx: 0x0200 }) });
  draft.call(0x59, { BX: 0 });
}

/** It has room for a search's results, since it may stay the disk transfer area. */
export function passwordBlock(draft: Draft, text: string): LabelledData {
  return { label: draft.name("password"), data: [text.padEnd(8), { zeros: 56 }] };
}

/** DR DOS takes a password after a name, or from the one that is set for all. */
function usePassword(draft: Draft): void {
  const { random } = draft;
  const isDirectory = random.percent(25);
  const DX = isDirectory ? draft.plainPath("new directory") : draft.someFile();
  const padded = (text: string): LabelledData => passwordBlock(draft, text);
  const withPassword = (): Text => ({ text: `${DX.text};${random.pick(PASSWORDS)}`, about: "a name with a password" });
  const setGlobal = (text: string): unknown => draft.call(random.pick([0x4414, 0x4454]), { DX: padded(text) });
  if (isDirectory) draft.call(0x39, { DX: random.percent(50) ? DX : withPassword() });
  draft.call(0x4303, { DX, CX: random.pick(RIGHTS) }, { dta: padded(PASSWORDS[0]!) });
  const isGlobal = random.percent(30);
  if (isGlobal) setGlobal(random.pick(PASSWORDS));
  for (let left = 2; left > 0; left--) {
    const fn = random.pick(
      isDirectory ? [0x3a, 0x4300, 0x4302, 0x4e, 0x56] : [0x3c, 0x3d, 0x3d, 0x41, 0x4301, 0x4302, 0x4303, 0x4e, 0x56],
    );
    const args = { DX: random.percent(50) ? DX : withPassword(), CX: attributes(random) & 7 };
    const dta = fn === 0x4e ? DEFAULT_DTA : fn === 0x4303 ? padded(random.pick(PASSWORDS)) : undefined;
    const { saves } = draft.call(fn, fn === 0x56 ? { ...args, DI: draft.plainPath("new file") } : args, { dta });
    if (saves !== undefined) draft.call(0x3e, { BX: { variable: saves } });
  }
  if (isGlobal) setGlobal("");
}

function useDoubleBytes(draft: Draft): void {
  const { random } = draft;
  const needs = draft.name("has_lead_bytes");
  draft.run("set_lead_bytes", { BX: LEAD_BYTES }, { saves: needs });
  for (let left = 3; left > 0; left--) {
    const name = { text: random.pick(DOUBLE_BYTE_NAMES), about: "a name with a double-byte character" };
    const fn = random.pick([0x29, 0x39, 0x4300, 0x60, 0x60, 0x6522]);
    const text = { label: draft.name("text"), data: [name.text, 0] };
    const parsed = { SI: name, AL: 0, DI: { label: draft.name("parsed"), data: [filler(37)] } };
    draft.call(fn, fn === 0x29 ? parsed : fn === 0x60 ? { SI: name } : { DX: fn === 0x6522 ? text : name }, { needs });
  }
  draft.run("set_lead_bytes", { BX: 0 }, { needs });
}

/** Each of these is a pointer to a length, and so many bytes. */
function countryTable(draft: Draft): void {
  const [AL, bytes] = draft.random.pick([
    [2, 130],
    [4, 130],
    [5, 10],
    [6, 258],
    [7, 4],
  ] as const);
  const DI = { label: draft.name("table"), data: [filler(8)] };
  const members = [{ name: "country_table", offset: 0, bytes, kind: "text" } as const];
  const reads: Read[] = [{ from: "ES:DI", hops: [["far", 1]], members }];
  draft.call(0x65, { AL, BX: 0xffff, CX: 5, DX: 0xffff, DI }, { reads, isFixed: true });
}

function capitalizeName(draft: Draft): void {
  const fn = draft.random.pick([0x65a0, 0x65a1, 0x65a2]);
  if (fn === 0x65a0) return void draft.call(fn);
  const DX = { label: draft.name("text"), data: ["az`\x81Az", 0] };
  draft.call(
    fn,
    { DX, CX: 5 },
    { reads: [{ from: DX, members: [{ name: "text", offset: 0, bytes: 7, kind: "text" }] }] },
  );
}

function translateBpb(draft: Draft): void {
  const SI = { label: draft.name("bpb"), data: [...draft.random.pick(BPBS), { zeros: 12 }] };
  const BP = { label: draft.name("dpb"), data: [filler(64)] };
  draft.call(0x53, { SI, BP }, { reads: [{ from: BP, members: DPB_START }], withOtherEs: false, withDirection: false });
}

function machineName(draft: Draft): void {
  if (draft.random.percent(70))
    draft.call(0x5e01, { DX: { text: "MACHINE".padEnd(15) }, CH: draft.random.below(2), CL: 7 });
  draft.call(0x5e00, { DX: EMPTY });
}

function disableDrive(draft: Draft): void {
  const DL = draft.random.pick([0, 1, 4, 26]);
  for (const fn of [0x5f08, 0x5f07]) {
    draft.call(fn, { DL }, { isFixed: true });
    draft.call(0x4409, { BL: DL + 1 });
  }
}

/** D: and E: are below LASTDRIVE, and have no disk. */
function selectDrive(draft: Draft): void {
  draft.call(0x0e, { DL: draft.random.pick([3, 4, 5, 25, 26, 0xff]) }, { isFixed: true });
  draft.call(0x19);
  draft.call(0x0e, { DL: 2 }, { isFixed: true });
  draft.call(draft.random.pick([0x4408, 0x4409, 0x440e, 0x440f]), { BL: drive(draft.random) });
}
