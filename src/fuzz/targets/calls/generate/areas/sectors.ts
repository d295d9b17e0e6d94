import type { Member } from "../../../../../calls/structures/member.js";
import { PACKET_FOLLOWS } from "../../../../../calls/table/index.js";
import { SECTOR_BYTES } from "../../../../../contract/block.js";
import { EMPTY, filler, type FuzzCall, type LabelledData, type Setup } from "../../case.js";
import { ABSOLUTE_READ, ABSOLUTE_WRITE, interrupt } from "../../functions.js";
import { defineMoves, type Draft } from "../draft.js";

/** A floppy of 360K, whose only file starts in its first cluster. */
const SECTOR = { root: 5, data: 12, end: 720 };
const FILE = { text: "A:\\FILE1", about: "a name on drive A" };
const CONTENT = Array.from({ length: 400 }, (_, index) => String(index).padStart(5)).join("");
const DRIVE = { A: 0, C: 2 };
const LOGGED_IN = "logged_in";
const HELD: LabelledData = { label: "sector", data: [filler(SECTOR_BYTES + 2)] };
const SIGNATURE: Member = { name: "signature", offset: SECTOR_BYTES - 2, bytes: 2 };
const AFTER: Member = { name: "bytes_after_the_sector", offset: SECTOR_BYTES, bytes: 2 };
const START: Member = { name: "sector_start", offset: 0, bytes: 11, kind: "text" };
const IDLE_SEEN: Member[] = ["idle_was_called", "idle_drive", "idle_error_mode", "idle_in_dos"].map((name, offset) => ({
  name,
  offset,
  bytes: 1,
  ...(offset > 0 && { onlyIfSet: 0 }),
}));

export const SECTORS = defineMoves([
  [8, (draft) => transfer(draft, ABSOLUTE_READ, anySector(draft), draft.random.pick([0, 1, 1, 2, 3, 9, 10, 19]))],
  [6, writeAndRead],
  [4, usePacket],
  [5, besideHandle],
  [2, renameInRoot],
  [3, otherDrive],
  [4, waitForKey],
  [1, (draft) => draft.call(interrupt(0x28))],
  [1, (draft) => draft.call(interrupt(0x29), { AL: draft.random.pick([0x41, 0x24, 0xe1]) })],
]);

export function chooseSectors({ random }: Draft): Setup {
  const fault = random.pick([{}, {}, {}, { readOnly: true }, { badSectors: [SECTOR.data + 1, 100] }]);
  return { drives: { A: { size: "360K", files: { FILE1: CONTENT }, ...fault } } };
}

/** Until DOS has looked at a floppy, it may take it for another size. */
function logIn(draft: Draft): Partial<FuzzCall> {
  draft.call(0x36, { DL: DRIVE.A + 1 }, { saves: LOGGED_IN, isFixed: true });
  return { needs: LOGGED_IN, isFixed: true };
}

/** Not the root directory, whose entries get the clock's time. */
function anySector({ random }: Draft): number {
  return random.pick([
    SECTOR.data,
    SECTOR.data + 1,
    17,
    18,
    99,
    100,
    SECTOR.end - 2,
    SECTOR.end - 1,
    SECTOR.end,
    0xfffe,
  ]);
}

function transfer(draft: Draft, fn: number, DX: number, CX: number): void {
  draft.call(fn, { AL: DRIVE.A, BX: fn === ABSOLUTE_READ ? EMPTY : draft.pattern(), CX, DX }, draft.notes(logIn));
}

function writeAndRead(draft: Draft): void {
  const [sector, count] = [anySector(draft), draft.random.pick([0, 1, 1, 2, 10])];
  transfer(draft, ABSOLUTE_WRITE, sector, count);
  transfer(draft, ABSOLUTE_READ, sector, count + draft.random.below(2));
}

/** The form for volumes of over 32 MB, which any volume may be asked in. */
function usePacket(draft: Draft): void {
  const { random } = draft;
  const [fn, AL, sector, members] = random.pick<[number, number, number, Member[]]>([
    [ABSOLUTE_READ, DRIVE.A, anySector(draft), [START, AFTER]],
    [ABSOLUTE_READ, DRIVE.A, 0x10000 + SECTOR.data, [START]],
    [ABSOLUTE_READ, DRIVE.A, random.below(SECTOR.root), [START, SIGNATURE, AFTER]],
    [ABSOLUTE_READ, DRIVE.C, 0, [SIGNATURE, AFTER]],
    [ABSOLUTE_READ, DRIVE.C, 0xffffff, [AFTER]],
    [ABSOLUTE_WRITE, DRIVE.A, 200, [AFTER]],
  ]);
  const target = AL === DRIVE.C ? { ...HELD, label: "boot_sector" } : HELD;
  const data = [sector & 0xffff, sector >>> 16, 1, target, 0].map((word) => ({ word }));
  const BX = { label: draft.name("packet"), data, segments: [{ offset: 8 }] };
  draft.call(fn, { AL, BX, CX: PACKET_FOLLOWS }, { ...draft.notes(logIn), reads: [{ from: target, members }] });
}

/** Does each way see what the other has written, though DOS has the sector in a buffer? */
function besideHandle(draft: Draft): void {
  const { random } = draft;
  draft.notes(logIn);
  const BX = draft.open(0x3d, { DX: FILE, AL: 2 });
  const isWritten = random.percent(50);
  draft.call(isWritten ? 0x40 : 0x3f, { BX, CX: random.pick([10, SECTOR_BYTES]) }, { isFixed: true });
  if (isWritten) draft.call(random.pick([0x68, 0x0d]), { BX });
  transfer(draft, isWritten ? ABSOLUTE_READ : ABSOLUTE_WRITE, SECTOR.data, 1);
  draft.call(0x4200, { BX, CX: 0, DX: 0 }, { isFixed: true });
  draft.call(0x3f, { BX, CX: 20 });
  draft.call(0x3e, { BX });
}

/** As a disk editor does, and back again. */
function renameInRoot(draft: Draft): void {
  const BX = { ...HELD, label: "root" };
  const [args, saves] = [{ AL: DRIVE.A, BX, CX: 1, DX: SECTOR.root }, draft.name("root_read")];
  const rest = draft.notes(logIn);
  draft.call(0x0d);
  draft.call(ABSOLUTE_READ, args, { ...rest, saves, reads: [{ from: BX, members: [START, AFTER] }] });
  for (const start of ["MI", "FI"]) {
    const stores: FuzzCall["stores"] = [[BX, 0, Buffer.from(start).readUInt16LE()]];
    draft.call(ABSOLUTE_WRITE, args, { ...rest, needs: saves, stores });
    if (draft.random.percent(50)) draft.call(0x0d);
    draft.call(0x4300, { DX: { ...FILE, text: "A:\\MILE1" } });
  }
}

/** Only reads: C: holds the system. */
function otherDrive(draft: Draft): void {
  const AL = draft.random.pick([DRIVE.C, 3, 4, 25, 26, 0xff]);
  const BX = { ...HELD, label: "boot_sector" };
  draft.call(
    ABSOLUTE_READ,
    { AL, BX, CX: 1, DX: 0 },
    { isFixed: true, reads: [{ from: BX, members: [SIGNATURE, AFTER] }] },
  );
}

function hookIdle(draft: Draft): string {
  draft.run("hook_idle", {}, { saves: "idle_hooked" });
  return "idle_hooked";
}

/** Does DOS call INT 28h while it waits, and may the handler call DOS? */
function waitForKey(draft: Draft): void {
  const needs = draft.notes(hookIdle);
  const seen = { symbol: "idle_seen" };
  const fn = draft.random.pick([0x01, 0x07, 0x08, 0x0a, 0x0a, 0x3f]);
  const line = { label: draft.name("line"), data: [4, 0, filler(8)] };
  const stores: FuzzCall["stores"] = [
    [seen, 0, 0],
    [{ symbol: "idle_ticks" }, 0, 3],
    [{ symbol: "idle_key" }, 0, 0x1c0d],
  ];
  const args = fn === 0x0a ? { DX: line } : fn === 0x3f ? { BX: 0, CX: 10 } : {};
  draft.call(fn, args, { needs, stores, reads: [{ from: seen, members: IDLE_SEEN }], isFixed: true });
}
