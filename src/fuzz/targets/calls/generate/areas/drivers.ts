import { REQUEST } from "../../../../../calls/structures/driver-request.js";
import type { Member } from "../../../../../calls/structures/member.js";
import { routine } from "../../functions.js";
import { EMPTY, makeCall, type Case, type FuzzCall, type LabelledData, type Setup, type Variable } from "../../case.js";
import { ATTRIBUTE, blockDevice, characterDevice, driverFile, type RamDisk } from "../../setups/kit.js";
import { Series, type Turn } from "../../setups/series.js";
import { defineMoves, type Draft, type Moves } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";
import { driveOf, moveOnDisk, pathOn, type Volume } from "./disk-moves.js";
import { COMMAND, askDevice, askDisk, askEachCommand, askNewDevice, stemOf } from "./driver-requests.js";
import { PROCESSES } from "./processes.js";

const CASES_PER_BOOT = 10;
const { ioctl, untilBusy, notIbm, openClose, query, generic, longSectors } = ATTRIBUTE;
const CHARACTER_BITS: number[] = [ioctl, untilBusy, openClose, query, generic];
/** Sectors, sectors in a cluster, and bytes in a sector. */
// prettier-ignore
const RAM_DISKS = [[720, 1, 512], [70_000, 64, 512], [400, 2, 128], [9000, 2, 512], [5000, 8, 512], [66_000, 32, 512], [500, 4, 256]] as const;
const FLOPPY = { drive: 1, sectorBytes: 512, lastSector: 719 };
const ANY = 0xff;
/** The last is no error, but a short count. */
const ERRORS = [0, 1, 2, 2, 3, 4, 6, 7, 8, 9, 0x0a, 0x0b, 0x0c, 0x0f, ANY, ANY];
const TEXTS = ["text", "a\tb\r\n", "a\x1ab", "\x1a", "ab\bc", "a\nb", "\xe1\0\x7f", "a\x03b", "\x10\x13"];
const INPUTS = ["abc\r\ndef", "a\x1abc", "\x1a", "\rab", "a\bb\tc\r", "abcdefghijklmnop", "a\nb\r", "\x81\x7f"];
const [RAW, COOKED] = [0xe0, 0xc0];
const STANDARD = { input: 0, auxiliary: 3, printer: 4 };

/** What this case is about. */
const plan = (): { moves: Moves; names: string[] } => ({ moves: [], names: [] });

export const DRIVERS = defineMoves([[1, (draft) => draft.random.weighted(draft.notes(plan).moves)(draft)]]);

const CHARACTER_MOVES = defineMoves([
  [14, useDevice],
  [2, useFcb],
  [3, useAsStandard],
  [1, useClock],
  [1, runChild],
]);

/** One case in five sends requests itself, or every other where a driver of the user's can be compared. The rest watch DOS's. */
export function setUpDrivers(draft: Draft, at: Turn): Setup | undefined {
  const { survey, turn } = at;
  const notes = draft.notes(plan);
  const newDevice = survey.newDevices[turn % Math.max(CASES_PER_BOOT, survey.newDevices.length)];
  if (newDevice !== undefined) askNewDevice(draft, newDevice);
  const hasOwn = survey.devices.length + survey.disks.length > 0;
  if (hasOwn ? turn % 2 === 1 : turn % 5 === 4) {
    if (survey.devices.length > 0) askEachCommand(draft, survey.devices[(turn >> 1) % survey.devices.length]!);
    const hasFloppy = survey.disks.length === 0 && draft.random.percent(30);
    const disks = hasFloppy ? [FLOPPY] : survey.disks;
    notes.moves = [
      [2, (each) => askDevice(each, survey)],
      ...disks.map((disk): Moves[number] => [2, (each) => askDisk(each, disk)]),
    ];
    return hasFloppy ? { drives: { A: { size: "360K", readOnly: draft.random.percent(20) } } } : undefined;
  }
  const series = new Series("drivers", at, CASES_PER_BOOT);
  const { devices, disk } = chooseDevices(series);
  notes.names = [...devices.keys()].filter((name) => name !== "CLOCK$");
  notes.moves = draft.random.percent(60) ? CHARACTER_MOVES : blockMoves(draft, disk, 4 + survey.disks.length);
  draft.run("log_requests");
  const lines = [...[...devices].map(([name, attributes]) => characterDevice(name, attributes)), blockDevice(disk)];
  return { addConfigSys: "DEVICE=LOG.SYS\n", bootFiles: { "LOG.SYS": driverFile(lines) } };
}

/** The step that starts the log reaches no code of the kernel's, so exploring takes it out. A probe needs it all the same. */
export function withDriversLogging(testCase: Case): Case {
  const { steps, setup } = testCase;
  const start = makeCall(routine("log_requests"), {});
  const isLogging = steps[0]?.kind === "call" && steps[0].fn === start.fn;
  return isLogging || !setup?.bootFiles?.["LOG.SYS"] ? testCase : { ...testCase, steps: [start, ...steps] };
}

/** Every boot has each bit of a character device both ways. */
function chooseDevices(series: Series): { devices: Map<string, number>; disk: RamDisk } {
  const [all, some] = [CHARACTER_BITS.reduce((sum, bit) => sum | bit), series.someOf(CHARACTER_BITS)];
  const devices = new Map([
    ["LOG1", some],
    ["LOG2", all & ~some],
    ["LOGGING3", all | series.next([0, ATTRIBUTE.special, ATTRIBUTE.nul])],
  ]);
  for (const name of series.next([["PRN", "CLOCK$"], ["AUX"], ["PRN", "AUX"], ["CLOCK$"]])) {
    devices.set(name, name === "CLOCK$" ? ATTRIBUTE.clock : series.someOf(CHARACTER_BITS));
  }
  const [sectors, clusterSectors, sectorBytes] = series.next(RAM_DISKS);
  const bits = [ioctl, notIbm, openClose, query, generic, longSectors];
  const attributes =
    series.someOf(bits) | series.next([ioctl | openClose | generic | query, 0]) | (sectors > 0xffff ? longSectors : 0);
  return { devices, disk: { attributes, units: series.between(1, 2), sectors, clusterSectors, sectorBytes } };
}

/** Makes a call, at times with a driver that fails. */
function mayFail(draft: Draft, commands: number[], call: (rest: Partial<FuzzCall>) => unknown): void {
  const { random } = draft;
  if (random.percent(72)) return void call({});
  const failure = { BL: random.pick([ANY, ...commands]), BH: random.pick(ERRORS), SI: random.pick([0, 0, 0, 1, 2]) };
  draft.run("fail_requests", { ...failure, CL: random.pick([1, 1, 2, 9]) });
  call({ reply: random.pick([undefined, undefined, "retry", "ignore"] as const) });
  draft.run("fail_requests", { BL: 0, BH: 0, SI: 0, CL: 0 });
}

/** The fields of a request that are no matter of buffering. */
function lookAtRequest(draft: Draft, command: number, ...more: [name: string, offset: number, bytes: number][]): void {
  if (draft.random.percent(60)) return;
  const stem = stemOf(command);
  const members = [["length", REQUEST.length, 1] as const, ...more].map(([name, offset, bytes]): Member => ({
    name: `${stem}_${name}`,
    offset,
    bytes,
  }));
  draft.run("last_request", { BL: command, BH: 0 }, { reads: [{ from: "ES:DI", members }] });
}

function openDevice(draft: Draft): Variable {
  const { random } = draft;
  const name = random.pick(draft.notes(plan).names);
  const DX = {
    text: random.pick([name, name, name, name.toLowerCase(), `${name}.TXT`, `\\DEV\\${name}`]),
    about: "a driver",
  };
  let handle: Variable = { variable: "" };
  const open = (): Variable =>
    random.pick([
      () => draft.open(0x3d, { DX, AL: random.pick([0, 1, 2, 2, 2, 2, 0x82]) }),
      () => draft.open(0x3d, { DX, AL: 2 }),
      () => draft.open(0x3c, { DX, CX: 0 }),
    ])();
  if (random.percent(75)) return open();
  mayFail(draft, [COMMAND.open], () => (handle = open()));
  return handle;
}

function useDevice(draft: Draft): void {
  const { random } = draft;
  const BX = openDevice(draft);
  if (random.percent(40)) draft.call(0x4401, { BX, DX: random.pick([RAW, RAW, COOKED, 0xa0]) });
  for (let left = 3; left > 0; left--) {
    random.weighted<() => unknown>([
      [5, () => write(draft, BX)],
      [5, () => read(draft, BX)],
      [3, () => control(draft, random.pick([0x4402, 0x4403]), { BX })],
      [3, () => poll(draft, () => draft.call(random.pick([0x4406, 0x4407]), { BX }))],
      [3, () => controlGenerically(draft, random.pick([0x440c, 0x440c, 0x4410]), { BX }, [0, 1, 3, 5, 0x80])],
      [1, () => draft.call(0x3e, { BX: draft.open(0x45, { BX }) })],
      [2, () => draft.call(random.pick([0x4400, 0x4400, 0x440a, 0x68]), { BX })],
      [1, () => draft.call(0x2e, { AL: random.below(2) })],
    ])();
  }
  mayFail(draft, [COMMAND.close], (rest) => draft.call(0x3e, { BX }, rest));
}

function write(draft: Draft, BX: Variable): void {
  const { random } = draft;
  const text = random.pick(TEXTS);
  const data = random.percent(80) ? { DX: { text }, CX: text.length } : { CX: random.pick([0, 1, 130]) };
  mayFail(draft, [COMMAND.write], (rest) => draft.call(0x40, { BX, ...data }, { ...rest, isFixed: true }));
  lookAtRequest(draft, COMMAND.write);
}

function giveInput(draft: Draft): void {
  draft.run("set_device_input", { DX: { text: draft.random.pick(INPUTS) } });
}

function read(draft: Draft, BX: Variable): void {
  giveInput(draft);
  const CX = draft.random.pick([0, 1, 2, 5, 12]);
  mayFail(draft, [COMMAND.read], (rest) => draft.call(0x3f, { BX, CX }, { ...rest, isFixed: true }));
  if (draft.random.percent(40)) draft.call(draft.random.pick([0x4400, 0x4406]), { BX });
  lookAtRequest(draft, COMMAND.read);
}

function control(draft: Draft, fn: number, target: FuzzCall["args"]): void {
  const command = fn & 1 ? COMMAND.ioctlWrite : COMMAND.ioctlRead;
  const block: LabelledData = { label: draft.name("control"), data: ["control."] };
  const reads = [{ from: block, members: [{ name: "control_data", offset: 0, bytes: 8, kind: "text" as const }] }];
  mayFail(draft, [command], (rest) =>
    draft.call(fn, { ...target, CX: draft.random.pick([0, 1, 3, 8]), DX: block }, { ...rest, reads }),
  );
  lookAtRequest(draft, command);
}

function controlGenerically(draft: Draft, fn: number, target: FuzzCall["args"], categories: number[]): void {
  const { random } = draft;
  const CX =
    (random.pick(categories) << 8) | random.pick([0x40, 0x45, 0x46, 0x4a, 0x5f, 0x60, 0x65, 0x66, 0x6a, 0x7f, 0xe0]);
  const DX: LabelledData = { label: draft.name("parameters"), data: [{ zeros: 64 }] };
  const reads = [{ from: DX, members: [{ name: "mark_of_the_driver", offset: 1, bytes: 1 }] }];
  mayFail(draft, [COMMAND.generic], (rest) =>
    draft.call(fn, { ...target, CX, DX, SI: 0x1234, DI: 0x5678 }, { ...rest, reads }),
  );
  if (fn === 0x440c) lookAtRequest(draft, COMMAND.generic, ["di", 0x11, 2]);
  else lookAtRequest(draft, fn === 0x440d ? COMMAND.generic : COMMAND.query);
}

/** A busy device stays so for more polls than one call makes. */
function poll(draft: Draft, call: () => unknown): void {
  const isBusy = draft.random.percent(50);
  if (isBusy) draft.run("set_device_busy", { BL: 20 });
  mayFail(draft, [COMMAND.peek, COMMAND.inputStatus, COMMAND.outputStatus, COMMAND.removable], call);
  if (isBusy) draft.run("set_device_busy", { BL: 0 });
}

function useFcb(draft: Draft): void {
  const { random } = draft;
  const DX = fcbBlock(draft.name("fcb"), { name: random.pick(draft.notes(plan).names), about: "a driver" });
  const needs = DX.label;
  draft.call(random.pick([0x0f, 0x16]), { DX }, { saves: needs });
  draft.add({ kind: "poke", block: DX, offset: 0x0e, bytes: 2, value: random.pick([1, 4]) });
  giveInput(draft);
  const fn = random.pick([0x14, 0x15]);
  // DR DOS never returns from these if the driver fails.
  draft.call(fn, { DX }, { needs, dta: fn === 0x15 ? draft.pattern() : EMPTY });
  draft.call(0x10, { DX }, { needs });
}

/** The old functions for characters work on the standard handles. */
function useAsStandard(draft: Draft): void {
  const { random } = draft;
  const CX = random.pick([STANDARD.input, STANDARD.input, STANDARD.auxiliary, STANDARD.printer]);
  const BX = openDevice(draft);
  const needs = draft.name("redirected");
  draft.call(0x46, { BX, CX }, { saves: needs, isFixed: true });
  draft.call(0x3e, { BX });
  giveInput(draft);
  const line = { label: draft.name("line"), data: [8, { zeros: 15 }] };
  for (let left = 2; left > 0; left--) {
    const fn =
      CX === STANDARD.input
        ? random.pick([0x01, 0x06, 0x07, 0x08, 0x0a, 0x0b])
        : CX === STANDARD.printer
          ? 5
          : random.pick([3, 4]);
    const args = fn === 0x0a ? { DX: line } : fn === 4 || fn === 5 ? {} : { DL: 0xff };
    const call = (rest: Partial<FuzzCall> = {}): unknown => draft.call(fn, args, { ...rest, needs, isFixed: true });
    if (fn === 0x06 || fn === 0x0b) poll(draft, call);
    else mayFail(draft, [], call);
  }
}

function useClock(draft: Draft): void {
  const { random } = draft;
  draft.call(0x2d, { CH: random.below(24), CL: random.below(60), DH: 5, DL: 20 }, { isFixed: true });
  draft.call(0x2c);
  draft.call(0x2b, {
    CX: random.pick([1980, 1992, 2000, 2099]),
    DH: random.pick([1, 2, 3, 12]),
    DL: random.pick([1, 28, 29, 31]),
  });
  draft.call(0x2a);
}

/** A child inherits the handle, which its driver may hear of. */
function runChild(draft: Draft): void {
  const BX = openDevice(draft);
  draft.random.weighted(PROCESSES)(draft);
  draft.call(0x3e, { BX });
}

function blockMoves({ random }: Draft, disk: RamDisk, firstDrive: number): Moves {
  const letter = String.fromCharCode(0x40 + firstDrive + random.below(disk.units));
  const volume: Volume = { letter, clusterBytes: disk.clusterSectors * disk.sectorBytes, mostBytes: 1100 };
  const BL = driveOf(volume);
  const transfers = [COMMAND.read, COMMAND.write, COMMAND.mediaCheck, COMMAND.buildBpb];
  const ofUnit = (draft: Draft, command: number): void =>
    lookAtRequest(draft, command, ["unit", REQUEST.unit, 1], ["media", REQUEST.first, 1]);
  return [
    [6, (draft) => moveOnDisk(draft, volume)],
    [4, (draft) => [writeFile(draft, volume, disk), ofUnit(draft, random.pick([...transfers, COMMAND.verify]))]],
    [
      4,
      (draft) =>
        mayFail(draft, transfers, (rest) =>
          draft.call(random.pick([0x39, 0x41, 0x4300]), { DX: pathOn(volume, "NEW") }, rest),
        ),
    ],
    [2, (draft) => control(draft, random.pick([0x4404, 0x4405]), { BL })],
    [3, (draft) => controlGenerically(draft, random.pick([0x440d, 0x440d, 0x4411]), { BL }, [8, 8, 8, 0, 0x48])],
    [3, (draft) => poll(draft, () => draft.call(random.pick([0x4408, 0x4408, 0x4409, 0x440e, 0x440f]), { BL }))],
    [2, (draft) => changeDisk(draft, volume)],
  ];
}

/** Whatever DOS has buffered, the entry is on the disk once the file is closed and the disks are reset. */
function writeFile(draft: Draft, volume: Volume, { sectors, clusterSectors, sectorBytes }: RamDisk): void {
  const { random } = draft;
  if (random.percent(40)) draft.call(0x2e, { AL: random.below(2) });
  const BX = draft.open(0x3c, { DX: pathOn(volume, "NEW"), CX: 0 });
  mayFail(draft, [COMMAND.write], (rest) =>
    draft.call(0x40, { BX, CX: random.pick([10, sectorBytes, 1100]) }, { ...rest, isFixed: true }),
  );
  if (random.percent(40)) mayFail(draft, [COMMAND.write], (rest) => draft.call(0x68, { BX }, rest));
  mayFail(draft, [COMMAND.write, COMMAND.close], (rest) => draft.call(0x3e, { BX }, rest));
  draft.call(0x0d);
  const fatSectors = Math.ceil(((Math.floor(sectors / clusterSectors) + 2) * 2) / sectorBytes);
  const DI = { label: "root", data: [{ zeros: sectorBytes }] };
  const members: Member[] = [
    { name: "stored_name", offset: 0, bytes: 11, kind: "text" },
    { name: "stored_size", offset: 0x1c, bytes: 4 },
  ];
  const args = { BL: COMMAND.read, DL: driveOf(volume), CX: 1, SI: 1 + 2 * fatSectors, DI };
  draft.run("ask_disk", args, { reads: [{ from: DI, members }] });
}

function changeDisk(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const DX = pathOn(volume, "NEW");
  if (random.percent(50)) for (const fn of [0x39, 0x3b]) draft.call(fn, { DX: pathOn(volume, "DIR1") });
  const BX = draft.open(0x3c, { DX, CX: 0 });
  const isOpen = random.percent(30);
  if (!isOpen) draft.call(0x3e, { BX });
  draft.call(0x0d);
  draft.run("change_media", { BL: random.pick([ANY, ANY, 0]), BH: 1 });
  draft.call(0x4300, { DX });
  draft.call(0x47, { DL: driveOf(volume) });
  if (isOpen) draft.call(0x3e, { BX });
}
