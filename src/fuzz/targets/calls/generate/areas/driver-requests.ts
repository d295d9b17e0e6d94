// Requests that a program sends to a driver itself, as DOS would. They ask the drivers of both sides, not the kernels.
import { REQUEST } from "../../../../../calls/structures/driver-request.js";
import { text, type Member } from "../../../../../calls/structures/member.js";
import { driverFunction } from "../../../../../calls/table/drivers.js";
import { type FuzzCall, type LabelledData, type Read, type Value } from "../../case.js";
import type { Survey } from "../../setups/survey.js";
import type { Draft } from "../draft.js";

// prettier-ignore
export const COMMAND = {
  mediaCheck: 1, buildBpb: 2, ioctlRead: 3, read: 4, peek: 5, inputStatus: 6, inputFlush: 7, write: 8, verify: 9,
  outputStatus: 0x0a, outputFlush: 0x0b, ioctlWrite: 0x0c, open: 0x0d, close: 0x0e, removable: 0x0f, untilBusy: 0x10,
  generic: 0x13, getLogical: 0x17, setLogical: 0x18, query: 0x19,
} as const;

const BUILT_IN = ["CON", "CON", "NUL", "PRN", "LPT1", "AUX", "COM1", "CLOCK$"];
/** A read of these waits for a time-out. */
const PORTS = /^(AUX|PRN|COM\d|LPT\d)$/;
const TEXTS = ["a", "text", "a\tb\r\n", "a\x1ab", "\x1b[1mx\x1b[0m", "\xe1\0\x7f"];
const WRITES: number[] = [COMMAND.write, COMMAND.verify, COMMAND.untilBusy, COMMAND.ioctlWrite];
const READS: number[] = [COMMAND.read, COMMAND.ioctlRead];
// prettier-ignore
const CHARACTER_COMMANDS = [
  ...WRITES, COMMAND.write, COMMAND.write, ...READS, COMMAND.read, COMMAND.peek, COMMAND.inputStatus, COMMAND.inputFlush,
  COMMAND.outputStatus, COMMAND.outputFlush, COMMAND.open, COMMAND.close, COMMAND.mediaCheck, COMMAND.removable,
];
const [DONE, BUSY] = [0x100, 0x200];
const RECEIVED: LabelledData = { label: "received", data: [{ zeros: 16 }] };
const SECTORS_BYTES = 1024;
const READ_BACK: LabelledData = { label: "sectors", data: [{ zeros: SECTORS_BYTES }] };
const WRITTEN: LabelledData = { ...READ_BACK, label: "written" };
/** Where the sectors that are written differ from one time to the next. */
const MARKS = [0, SECTORS_BYTES / 2 - 2, SECTORS_BYTES - 2];
const BPB: Member[] = [
  { name: "bpb_sector_bytes", offset: 0, bytes: 2 },
  { name: "bpb_cluster_sectors", offset: 2, bytes: 1 },
  { name: "bpb_reserved_sectors", offset: 3, bytes: 2 },
  { name: "bpb_fats", offset: 5, bytes: 1 },
  { name: "bpb_root_entries", offset: 6, bytes: 2 },
  { name: "bpb_sectors", offset: 8, bytes: 2 },
  { name: "bpb_media", offset: 10, bytes: 1 },
  { name: "bpb_fat_sectors", offset: 11, bytes: 2 },
];

/** Most go to the devices that a driver has brought, if there are any. */
export function askDevice(draft: Draft, { devices }: Survey): void {
  const { random } = draft;
  const name = random.pick(devices.length > 0 && random.percent(75) ? devices : BUILT_IN);
  sendCommand(draft, name, random.pick(CHARACTER_COMMANDS));
}

export function askEachCommand(draft: Draft, name: string): void {
  for (const command of new Set(CHARACTER_COMMANDS)) sendCommand(draft, name, command);
}

/** The clock is set and read, whichever the command is. */
function sendCommand(draft: Draft, name: string, command: number): void {
  const { random } = draft;
  const send = (command: number, CX: number, DI: Value, reads: Read[], rest: Partial<FuzzCall> = {}): void => {
    const DX = { text: name.padEnd(8), about: name };
    const reply = replyTo("device_request", command, WRITES.includes(command) || READS.includes(command));
    draft.run("ask_device", { BL: command, CX, DX, DI }, { reads: [reply, ...reads], ...rest });
  };
  if (name === "CLOCK$") {
    // Days since 1980, minutes, hours, hundredths and seconds. What is read back has moved on by less than a minute.
    const days = random.pick([0, 59, 4383, 7364, 36_524]);
    const time = {
      label: draft.name("time"),
      data: [days & 0xff, days >> 8, random.below(60), random.below(24), 0, 5],
    };
    const saves = draft.name("clock");
    send(COMMAND.write, 6, time, [], { saves });
    return send(COMMAND.read, 6, RECEIVED, [{ from: RECEIVED, members: [{ name: "clock", offset: 0, bytes: 4 }] }], {
      needs: saves,
    });
  }
  const given = random.pick(TEXTS);
  if (WRITES.includes(command))
    return send(command, random.percent(10) && !PORTS.test(name) ? 0 : given.length, { text: given }, []);
  if (command === COMMAND.read && PORTS.test(name)) return;
  const hasKeys = name === "CON" && (command === COMMAND.read || random.percent(50));
  const needs = hasKeys ? draft.name("typed") : undefined;
  if (needs) draft.add({ kind: "keys", text: random.pick(["abc", "\r\x1az", "\u3b00x"]), saves: needs });
  const peeked: Read = {
    from: { symbol: "device_request" },
    members: [{ name: "peeked", offset: REQUEST.first, bytes: 1 }],
  };
  const data: Read = { from: RECEIVED, members: text("received", 8) };
  const reads = READS.includes(command) ? [data] : command === COMMAND.peek && hasKeys ? [peeked] : [];
  send(command, random.between(0, 3), RECEIVED, reads, { needs });
  if (hasKeys) send(COMMAND.inputFlush, 0, RECEIVED, []);
}

/**
 * Sends each command to a device that the reference lacks, where NUL stands in for it. Any driver must return, say that it is
 * done, and keep within the count. Only an IOCTL read has a count: another transfer might wait, or print.
 */
export function askNewDevice(draft: Draft, name: string): void {
  const DX = { text: name.padEnd(8), about: name };
  for (const command of new Set(CHARACTER_COMMANDS)) {
    const CX = command === COMMAND.ioctlRead ? 2 : 0;
    const stem = stemOf(command);
    const done = { name: `done_bit_of_${stem}`, offset: REQUEST.status, bytes: 2, mask: DONE };
    const beyond = { name: `past_count_of_${stem}`, offset: CX, bytes: 4 };
    const DI = { ...RECEIVED, label: draft.name("buffer") };
    const reads: Read[] = [
      { from: { symbol: "device_request" }, members: [done] },
      { from: DI, members: [beyond] },
    ];
    draft.run("ask_device_or_nul", { BL: command, CX, DX, DI }, { reads, isFixed: true });
  }
}

/** Writes only the last sectors of a disk, which no file has. */
export function askDisk(draft: Draft, { drive, sectorBytes, lastSector }: Survey["disks"][number]): void {
  const { random } = draft;
  const send = (command: number, args: FuzzCall["args"], ...reads: Read[]): void => {
    const reply = replyTo("disk_request", command, args.CX !== undefined);
    draft.run(
      "ask_disk",
      { BL: command, DL: drive, CX: 0, SI: 0, DI: READ_BACK, ...args },
      { reads: [reply, ...reads] },
    );
  };
  const request = { symbol: "disk_request" };
  const CX = random.between(0, Math.floor(SECTORS_BYTES / sectorBytes));
  random.weighted<() => void>([
    [
      1,
      () =>
        send(
          COMMAND.mediaCheck,
          {},
          { from: request, members: [{ name: "media_answer", offset: REQUEST.buffer, bytes: 1 }] },
        ),
    ],
    [
      1,
      () => {
        send(COMMAND.read, { CX: Math.min(CX, 1), SI: 1 });
        if (CX > 0) send(COMMAND.buildBpb, {}, { from: request, hops: [["far", REQUEST.count]], members: BPB });
      },
    ],
    [
      2,
      () =>
        send(
          random.pick([
            COMMAND.open,
            COMMAND.close,
            COMMAND.removable,
            COMMAND.ioctlRead,
            COMMAND.peek,
            COMMAND.getLogical,
          ]),
          {},
        ),
    ],
    [1, () => send(COMMAND.read, { CX, SI: random.pick([0, lastSector, lastSector + 40]) })],
    [
      4,
      () => {
        const SI = lastSector - random.between(CX, CX + 20);
        for (const offset of MARKS)
          draft.add({ kind: "poke", block: WRITTEN, offset, bytes: 2, value: random.below(0x10000) });
        send(random.pick([COMMAND.write, COMMAND.verify]), { CX, SI, DI: WRITTEN });
        const members = [{ name: "read_back", offset: 0, bytes: 2 }];
        send(
          COMMAND.read,
          { CX, SI },
          ...MARKS.map((offset): Read => ({ from: READ_BACK, hops: [["add", offset]], members })),
        );
      },
    ],
  ])();
}

/** Gives a command's name as part of a member's. */
export function stemOf(command: number): string {
  return driverFunction(command).name.toLowerCase().replaceAll(" ", "_");
}

/** "Busy" answers only a poll, and the question whether a disk is removable. */
function replyTo(symbol: string, command: number, isTransfer: boolean): Read {
  const stem = stemOf(command);
  const polls: number[] = [COMMAND.peek, COMMAND.inputStatus, COMMAND.outputStatus, COMMAND.removable];
  const status = {
    name: `status_of_${stem}`,
    offset: REQUEST.status,
    bytes: 2,
    mask: 0x81ff | (polls.includes(command) ? BUSY : 0),
  };
  return {
    from: { symbol },
    members: [status, ...(isTransfer ? [{ name: `count_of_${stem}`, offset: REQUEST.count, bytes: 2 }] : [])],
  };
}
