import type { Member } from "../../../../../calls/structures/member.js";
import { CDS } from "../../../../../calls/structures/tables.js";
import { EMPTY, filler, type FuzzCall, type Text } from "../../case.js";
import { multiplex } from "../../functions.js";
import { defineMoves, type Draft } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";
import { attributes, openMode, stamp } from "../numbers.js";

/** With 0 for A:, as in routines/redirector.asm. */
const DRIVE = { remote: 4, local: 2 };
const STARTED = "redirector";
const NOTES = { symbol: "remote_notes" };
const ERRORS = [2, 3, 5, 5, 0x12, 0x20, 0x35, 0x41, 0x50];
const ON_REMOTE = "a name on a remote drive";
// prettier-ignore
const PATHS = [
  "E:FILE1", "E:\\FILE1", "e:file2.txt", "E:\\DIR1\\FILE1", "E:/dir1/../FILE1", "E:\\DIR1", "E:\\FILELONGER.EXTRA", "E:\\",
  "E:FILE*.T?T", "E:*.*", "E:\\NUL", "E:..\\FILE1", "\\\\SERVER\\SHARE\\FILE1",
];
const NOTED: Member[] = [
  { name: "remote_functions", offset: 2, bytes: 4, kind: "text" },
  { name: "remote_argument", offset: 6, bytes: 2 },
  { name: "remote_position", offset: 8, bytes: 2 },
  { name: "remote_data", offset: 10, bytes: 1 },
  { name: "remote_name", offset: 11, bytes: 32, kind: "asciiz" },
  { name: "remote_new_name", offset: 43, bytes: 32, kind: "asciiz" },
];
const REQUESTS = [{ name: "remote_requests", offset: 0, bytes: 1 }, ...NOTED.map((one) => ({ ...one, onlyIfSet: 0 }))];
const FOUND = { label: "remote_found", data: [filler(64)] };

/** Calls on a drive that a redirector of the case's own gives. What DOS asks of it is part of each answer. */
export const REMOTE = defineMoves([
  [8, (draft) => remote(draft, draft.random.pick([0x39, 0x3a, 0x41, 0x4300, 0x4301, 0x4301]), { DX: path(draft) })],
  [
    2,
    (draft) =>
      remote(draft, 0x56, { DX: path(draft), DI: draft.random.percent(80) ? path(draft) : { text: "C:FILE9" } }),
  ],
  [2, (draft) => remote(draft, 0x60, { SI: path(draft) })],
  [3, (draft) => remote(draft, draft.random.pick([0x1c, 0x32, 0x36, 0x36, 0x47]), { DL: DRIVE.remote + 1 })],
  [2, (draft) => remote(draft, draft.random.pick([0x4408, 0x4409, 0x4409, 0x440e]), { BL: DRIVE.remote + 1 })],
  [7, useFile],
  [3, search],
  [3, enter],
  [6, useFcb],
  [3, network],
  [1, (draft) => draft.call(multiplex(0x1100), {}, { needs: draft.notes(start) })],
]);

function start(draft: Draft): string {
  draft.run("start_redirector", {}, { saves: STARTED });
  return STARTED;
}

function path({ random }: Draft): Text {
  return { text: random.pick(random.percent(60) ? PATHS.slice(0, 4) : PATHS), about: ON_REMOTE };
}

function remote(draft: Draft, fn: number, args: FuzzCall["args"], rest: Partial<FuzzCall> = {}): FuzzCall {
  const needs = draft.notes(start);
  const error = draft.random.percent(15) ? draft.random.pick(ERRORS) : 0;
  const stores: FuzzCall["stores"] = [
    [NOTES, 0, 0],
    [{ symbol: "remote_error" }, 0, error],
  ];
  return draft.call(fn, args, { needs, stores, reads: [{ from: NOTES, members: REQUESTS }], ...rest });
}

function useFile(draft: Draft): void {
  const { random } = draft;
  const { saves = "" } = random.pick([
    () => remote(draft, 0x3d, { DX: path(draft), AL: openMode(random) }),
    () => remote(draft, 0x3d, { DX: path(draft), AL: random.pick([2, 0x42]) }),
    () => remote(draft, random.pick([0x3c, 0x5b]), { DX: path(draft), CX: attributes(random) }),
    () => remote(draft, 0x6c, { SI: path(draft), BX: 2, CX: 0, DX: random.pick([1, 0x11, 0x12]) }),
  ])();
  const BX = { variable: saves };
  const { date, time } = stamp(random);
  for (let left = random.between(1, 4); left > 0; left--) {
    random.pick([
      () => remote(draft, random.pick([0x3f, 0x40]), { BX, CX: random.pick([0, 1, 30, 100, 101]) }),
      () => remote(draft, random.pick([0x3f, 0x40]), { BX, CX: 10 }),
      () => remote(draft, random.pick([0x4200, 0x4201, 0x4202]), { BX, CX: 0, DX: random.pick([0, 7, 200]) }),
      () => remote(draft, random.pick([0x4400, 0x4406, 0x440a, 0x5700, 0x68]), { BX }),
      () => remote(draft, 0x5701, { BX, CX: time, DX: date }),
      () => remote(draft, random.pick([0x5c00, 0x5c01]), { BX, CX: 0, DX: 1, SI: 0, DI: 5 }),
      () => remote(draft, 0x3e, { BX: { variable: remote(draft, 0x45, { BX }).saves ?? "" } }),
    ])();
  }
  remote(draft, 0x3e, { BX });
}

function search(draft: Draft): void {
  const saves = draft.name("search");
  remote(draft, 0x4e, { DX: path(draft), CX: draft.random.pick([0, 0x16, 8]) }, { dta: FOUND, saves });
  for (let left = draft.random.below(3); left > 0; left--) remote(draft, 0x4f, {}, { dta: FOUND, needs: saves });
}

/** DOS keeps the current directory of a remote drive itself. */
function enter(draft: Draft): void {
  remote(draft, 0x3b, { DX: { text: draft.random.pick(["E:DIR1", "E:\\DIR1", "E:..", "E:\\"]), about: ON_REMOTE } });
  draft.run("find_cds", { DL: DRIVE.remote }, { needs: STARTED, reads: [{ from: "ES:DI", members: CDS }] });
  remote(draft, 0x47, { DL: DRIVE.remote + 1 });
  if (draft.random.percent(50)) return;
  remote(draft, 0x0e, { DL: DRIVE.remote }, { isFixed: true });
  remote(draft, 0x19, {});
  remote(draft, draft.random.pick([0x4300, 0x4301, 0x41]), { DX: { text: "FILE1", about: ON_REMOTE } });
  draft.call(0x0e, { DL: DRIVE.local }, { isFixed: true });
}

function useFcb(draft: Draft): void {
  const { random } = draft;
  const fn = random.pick([0x0f, 0x0f, 0x0f, 0x11, 0x11, 0x13, 0x16, 0x17, 0x23]);
  const DX = fcbBlock(draft.name("fcb"), {
    name: random.pick(["FILE1", "FILE1", "FILE?.*"]),
    drive: DRIVE.remote + 1,
    about: ON_REMOTE,
    ...(fn === 0x17 && { newName: "FILE9" }),
    ...(random.percent(30) && { attributes: random.pick([0, 2, 0x10]) }),
  });
  const next = { needs: DX.label };
  remote(draft, fn, { DX }, { saves: DX.label, ...(fn === 0x11 && { dta: FOUND }) });
  if (fn === 0x11) for (let left = 2; left > 0; left--) remote(draft, 0x12, { DX }, { ...next, dta: FOUND });
  if (fn !== 0x0f && fn !== 0x16) return;
  const transfer = random.pick([0x14, 0x15, 0x21, 0x22, 0x27, 0x28]);
  const dta = [0x14, 0x21, 0x27].includes(transfer) ? EMPTY : draft.pattern();
  remote(draft, transfer, { DX, CX: random.below(3) }, { ...next, dta });
  remote(draft, 0x10, { DX }, next);
}

/** DOS only passes these on. */
function network(draft: Draft): void {
  const { random } = draft;
  random.pick([
    () => remote(draft, 0x5f01, { BL: 4, BH: 1 }),
    () => remote(draft, 0x5f03, { SI: { text: "F:" }, DI: { text: "\\\\SERVER\\SHARE" }, BL: 4, CX: 0 }),
    () => remote(draft, 0x5f04, { SI: { text: "F:" } }),
    () => remote(draft, random.pick([0x5e02, 0x5e04]), { BX: 0, CX: 2, DX: 0 }),
    () => remote(draft, random.pick([0x5d08, 0x5d09]), { DL: 1 }),
  ])();
}
