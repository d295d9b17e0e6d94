import { DRIVE_PARAMETERS } from "../../../../../calls/structures/drive.js";
import { MCB, MCB_MEMBERS } from "../../../../../calls/structures/mcb.js";
import type { Member } from "../../../../../calls/structures/member.js";
import { PSP, PSP_DETAILS, PSP_MEMBERS, PSP_STACK } from "../../../../../calls/structures/psp.js";
import * as tables from "../../../../../calls/structures/tables.js";
import { ARENA, makeCall, type Hop, type Read, type Setup, type Variable } from "../../case.js";
import { LOOK } from "../../functions.js";
import { defineMoves, type Draft } from "../draft.js";
import { BAD_HANDLES, stamp } from "../numbers.js";
import { write } from "./handles.js";
import { MEMORY, blocksOf } from "./memory.js";
import { SPARE, loadOnly, runAny } from "./processes.js";

const { LISTS } = tables;
const DEVICES = ["NUL", "CON", "AUX", "PRN", "CLOCK$", "COM1", "LPT1"];
const DRIVE = { A: 0, C: 2 };
const SIZES = ["360K", "720K", "1.2M", "1.44M"] as const;
const DPB_DRIVE = DRIVE_PARAMETERS.slice(0, 1);
/** An SFT of DR DOS 6.0 points to no DPB. One is known by its size of a sector. */
const DPB_OF_FILE: Omit<Read, "from"> = { members: DRIVE_PARAMETERS.slice(0, 2), mark: [2, 512] };
const MCB_NAME: Member = { name: "mcb_name", offset: MCB.name, bytes: 8, kind: "asciiz" };
/** Of a PSP's first FCB, its second and its tail. */
const COPIED_WORDS = [PSP.fcbs[0] + 2, PSP.fcbs[1] + 2, PSP.tail];

export const TABLES = defineMoves([
  [4, listOfLists],
  [12, fileEntry],
  [3, deviceEntry],
  [2, (draft) => lookAtSft(draft, draft.random.pick([3, 4, 19, 20]), tables.SFT_OF_DEVICE.slice(2, 4))],
  [5, currentDirectory],
  [5, driveParameters],
  [3, findDevice],
  [5, memoryChain],
  [3, ownPsp],
  [3, newPsp],
  [2, (draft) => loadOnly(draft, loadedPsp())],
  [1, runAny],
  [4, swappableData],
  [2, useEntry],
  [2, biosData],
]);

export function chooseDisk({ random }: Draft): Setup | undefined {
  return random.percent(30)
    ? { drives: { A: { size: random.pick(SIZES), files: { "DIR1/FILE1": "text" } } } }
    : undefined;
}

function listOfLists(draft: Draft): void {
  const { random } = draft;
  const at = (members: Member[], ...hops: Hop[]): Read => ({ from: "ES:BX", hops, members });
  const device = (name: string): Member[] =>
    tables.DEVICE_HEADER.map((one) => ({ ...one, name: `${name}_${one.name}` }));
  const setsRetries = random.percent(30);
  if (setsRetries) draft.call(0x440b, { CX: random.between(1, 3), DX: random.between(1, 5) });
  const reads = [
    at(tables.LIST_OF_LISTS),
    at(device("first"), ["add", LISTS.nul]),
    at(device("console"), ["far", LISTS.console]),
    at(device("clock"), ["far", LISTS.clock]),
    at(DPB_DRIVE, ["far", LISTS.firstDpb]),
    at(MCB_MEMBERS.slice(0, 1), ["segment", LISTS.firstMcb]),
    ...(setsRetries ? [at(tables.SHARING_RETRIES, ["add", LISTS.retries])] : []),
  ];
  draft.call(0x52, {}, { reads: reads.filter((_, index) => index === 0 || random.percent(60)) });
}

function lookAtSft(draft: Draft, BX: Variable | number, members: Member[], pointedTo?: Omit<Read, "from">): void {
  const further: Read[] = pointedTo ? [{ from: "ES:DI", hops: [["far", tables.SFT_DEVICE]], ...pointedTo }] : [];
  draft.run("find_sft", { BX }, { reads: [{ from: "ES:DI", members }, ...further] });
}

/** Does the entry follow what is done with its file? */
function fileEntry(draft: Draft): void {
  const { random } = draft;
  const open = (fn: number): Variable =>
    draft.open(fn, { DX: fn === 0x3d ? draft.someFile() : draft.plainPath("new file") });
  const BX = random.percent(50) ? draft.fileHandle()[0] : open(random.pick([0x3c, 0x3d, 0x3d, 0x5b]));
  const { date, time } = stamp(random);
  random.pick<() => unknown>([
    () => undefined,
    () => write(draft),
    () => draft.call(0x3f, { BX, CX: random.between(1, 12) }),
    () => draft.call(random.pick([0x4200, 0x4201, 0x4202]), { BX, CX: random.below(2), DX: random.below(9) }),
    () => draft.call(0x5701, { BX, CX: time, DX: date }),
    () => draft.call(0x45, { BX }),
    () => draft.call(0x46, { BX, CX: 12 }),
    () => draft.call(0x68, { BX }),
  ])();
  lookAtSft(draft, BX, tables.SFT_OF_FILE, DPB_OF_FILE);
  if (random.percent(30)) draft.call(0x3e, { BX });
  else if (random.percent(10)) draft.call(0x67, { BX: 30 }, { needs: ARENA });
}

function deviceEntry(draft: Draft): void {
  const BX = draft.open(0x3d, { DX: { text: draft.random.pick(DEVICES), about: "a device" } });
  if (draft.random.percent(30)) draft.call(0x4401, { BX, DX: 0xa0 });
  lookAtSft(draft, BX, tables.SFT_OF_DEVICE, { members: tables.DEVICE_HEADER });
  draft.call(0x3e, { BX });
}

function currentDirectory(draft: Draft): void {
  const { random } = draft;
  if (random.percent(40)) draft.call(0x39, { DX: draft.plainPath("new directory") });
  if (random.percent(70)) draft.call(0x3b, { DX: draft.path("directory") });
  const DL = random.pick([DRIVE.C, DRIVE.C, DRIVE.C, DRIVE.A, 1, 3, 4]);
  // An unused drive has a path only by habit.
  draft.run(
    "find_cds",
    { DL },
    { reads: [{ from: "ES:DI", members: DL > DRIVE.C ? [tables.CDS_FLAGS] : tables.CDS }] },
  );
}

/** A floppy is the same on both sides, whichever images they are. */
function driveParameters(draft: Draft): void {
  const isFloppy = draft.setup?.drives !== undefined && draft.random.percent(70);
  const DL = isFloppy ? DRIVE.A : DRIVE.C;
  const of = (members: Member[]): Member[] =>
    isFloppy ? members.map((one) => ({ ...one, isGeometry: false })) : members;
  const reads: Read[] = [
    { from: "ES:DI", members: of(DRIVE_PARAMETERS) },
    { from: "ES:SI", members: of(tables.DPB_TAIL) },
  ];
  const saves = draft.name("logged_in");
  draft.run("get_dpb", { DL }, { reads, saves, isFixed: true });
  if (draft.random.percent(50)) draft.run("find_dpb", { DL }, { reads, needs: saves, isFixed: true });
}

function findDevice(draft: Draft): void {
  const SI = { text: draft.random.pick(DEVICES).padEnd(8) };
  draft.run("find_device", { SI }, { reads: [{ from: "ES:DI", members: tables.DEVICE_HEADER }] });
}

function memoryChain(draft: Draft): void {
  draft.notes(blocksOf);
  for (let left = draft.random.below(3); left > 0; left--) draft.random.weighted(MEMORY)(draft);
  draft.run("walk_mcbs", {}, { needs: ARENA });
  draft.call(0x51, {}, { needs: ARENA, reads: [{ from: "BX-1", members: [...MCB_MEMBERS, MCB_NAME] }] });
}

function ownPsp(draft: Draft): void {
  draft.call(0x19);
  const parent: Read = {
    from: 0,
    hops: [["segment", PSP.parent]],
    members: [{ name: "parents_int_20h", offset: 0, bytes: 2 }],
  };
  draft.add(makeCall(LOOK, {}, { reads: [{ from: 0, members: [...PSP_MEMBERS, ...PSP_DETAILS, PSP_STACK] }, parent] }));
}

/** What is copied from the current PSP, and what is set afresh? */
function newPsp(draft: Draft): void {
  const { random } = draft;
  const fn = random.pick([0x26, 0x55]);
  const word = 0x4101 + random.below(8);
  const stores = COPIED_WORDS.map((offset): [number, number, number] => [offset, 0, word]);
  // For AH=26h, DR DOS 6.0 copies other memory than the PSP.
  const reads: Read[] = [{ from: "DX", members: PSP_DETAILS, ...(fn === 0x26 && { mark: [PSP.fcbs[0] + 2, word] }) }];
  draft.call(fn, { DX: SPARE, SI: { paragraphs: 0x900 } }, { stores, reads, withDirection: false });
  draft.call(0x50, { BX: { paragraphs: 0 } });
}

function loadedPsp(): Read[] {
  return [
    { from: "BX", members: [...PSP_MEMBERS, ...PSP_DETAILS] },
    { from: "BX-1", members: [...MCB_MEMBERS, MCB_NAME] },
  ];
}

function swappableData(draft: Draft): void {
  const { random } = draft;
  const hasFailed = random.percent(50);
  if (random.percent(40)) draft.call(0x3301, { DL: random.below(2) });
  if (hasFailed) draft.call(random.pick([0x3e, 0x4300]), { BX: random.pick(BAD_HANDLES), DX: { text: "NONE\\NONE" } });
  const members = [...tables.SWAPPABLE_DATA, ...(hasFailed ? tables.LAST_ERROR : [])];
  draft.call(0x5d06, {}, { reads: [{ from: "DS:SI", members }] });
  draft.call(0x34, {}, { reads: [{ from: "ES:BX", hops: [["add", -1]], members: tables.SWAPPABLE_DATA.slice(0, 1) }] });
}

/** A call that changes it is seen at once, unless the boot has made the same change. */
function biosData(draft: Draft): void {
  const from = { label: "bios_segment", data: [{ word: 0x40 }] };
  draft.add(makeCall(LOOK, {}, { reads: [{ from, hops: [["segment", 0]], members: tables.BIOS_DATA }] }));
}

function useEntry(draft: Draft): void {
  if (draft.random.percent(50))
    draft.run("call_five", { CL: draft.random.pick([0x19, 0x19, 0x18, 0x25]) }, { isFixed: true });
  else draft.run("call_dispatcher", { AX: draft.random.pick([0x1900, 0x3000, 0x5400]) }, { isFixed: true });
}
