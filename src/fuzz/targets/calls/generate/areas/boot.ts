import { text, type Member } from "../../../../../calls/structures/member.js";
import { EMPTY, makeCall, type FuzzCall, type Read, type Setup } from "../../case.js";
import { LOOK, interrupt, routine } from "../../functions.js";
import { FILES_LINE, VARIABLES, settingLines, shuffled, spell } from "../../setups/config-lines.js";
import { ATTRIBUTE, COUNTRY_FILE, blockDevice, characterDevice, driverFile } from "../../setups/kit.js";
import { Series, type Turn } from "../../setups/series.js";
import { defineMoves, type Draft } from "../draft.js";
import { CONSOLE_INPUT } from "./console-input.js";
import { moveOnDisk } from "./disk-moves.js";
import { FCBS } from "./fcbs.js";
import { HANDLES } from "./handles.js";

/** The first case of each boot looks at every setting. The others work under them. */
const CASES_PER_BOOT = 4;
const RAM_DISK = { attributes: 0, sectors: 720, clusterSectors: 1, sectorBytes: 512 };
/** The BIOS leaves these 16 bytes to programs. */
const SHARED_SEGMENT = { label: "shared_segment", data: [{ word: 0x4f }] };
/** Copies the start of its tail there, with the length before it and the CR after it. */
const COPY_TAIL = [
  ...["mov ax, 4Fh", "mov es, ax", "xor di, di", "mov si, 80h", "mov cx, [si]", "mov ch, 0", "add cx, 2"],
  ...["cmp cx, 15", "jb copy", "mov cx, 15", "copy: rep movsb"],
];
const EXIT = ["mov ax, 4C00h", "int 21h"];
/** Keeps 1 KB, and hands over to the system's own shell. */
const RUN_SHELL = [
  ...["push cs", "pop es", "mov sp, 400h", "mov bx, 40h", "mov ah, 4Ah", "int 21h"],
  ...["mov [block+4], cs", "mov [block+8], cs", "mov [block+12], cs"],
  ...["mov bx, block", "mov dx, shell", "mov ax, 4B00h", "int 21h", ...EXIT],
  ...['shell: db "C:\\COMMAND.COM", 0', 'tail: db 7, " C:\\ /P", 0Dh', "block: dw 0, tail, 0, 5Ch, 0, 6Ch, 0"],
];
const FILES = {
  ...COUNTRY_FILE,
  "ONE.SYS": driverFile([characterDevice("ONE", 0)]),
  "SUB/TWO.SYS": driverFile([characterDevice("TWO", ATTRIBUTE.ioctl), characterDevice("THREE", 0)]),
  "DISK.SYS": driverFile([blockDevice({ ...RAM_DISK, units: 1 })]),
  "DISKS.SYS": driverFile([blockDevice({ ...RAM_DISK, units: 3, sectorBytes: 256 })]),
  "QUITS.SYS": driverFile(["%define DECLINES 0", characterDevice("QUITS", 0)]),
  "FAILS.SYS": driverFile(["%define DECLINES 810Ch", blockDevice({ ...RAM_DISK, units: 1 })]),
  "TAIL.COM": { source: [...COPY_TAIL, ...EXIT, ""].join("\n") },
  "FIRST.COM": { source: ["org 100h", ...COPY_TAIL, ...RUN_SHELL, ""].join("\n") },
};
const DRIVERS = Object.keys(FILES).filter((name) => name.endsWith(".SYS") && !(name in COUNTRY_FILE));
const ARGUMENTS = ["", "", " /a:1 Two", "/X", "  a  b ", "\tq=1;r", ' "q r"', " \u00fc", ` ${"long ".repeat(14)}`];
const MOST_DRIVERS = 4;

const number = (name: string, offset: number, bytes: number): Member => ({ name, offset, bytes });
const call = (fn: number, args: FuzzCall["args"] = {}, ...reads: Read[]): FuzzCall =>
  makeCall(fn, args, { isFixed: true, ...(reads.length > 0 && { reads }) });

/** Each shows one thing that a line of CONFIG.SYS may have changed. */
const SETTINGS: FuzzCall[] = [
  call(0x0e, { DL: 2 }),
  call(routine("count_files")),
  ...[0x30, 0x3300, 0x3305, 0x3306, 0x3700, 0x54, 0x5800, 0x5802, 0x6601].map((fn) =>
    call(fn, fn === 0x30 ? { AL: 0 } : {}),
  ),
  call(0x38, { AL: 0, DX: EMPTY }),
  call(0x65, { AL: 1, BX: 0xffff, CX: 41, DX: 0xffff, DI: EMPTY }),
  call(0x6520, { DL: 0x81 }),
  call(0x60, { SI: { text: "FILE\x81\x87" }, DI: EMPTY }),
  call(interrupt(0x16, 0x0200)),
  call(
    0x52,
    {},
    {
      from: "ES:BX",
      members: [number("largest_sector", 0x10, 2), number("disks", 0x20, 1), number("last_drive", 0x21, 1)],
    },
    { from: "ES:BX", hops: [["far", 0x1a]], members: [number("fcbs", 4, 2)] },
  ),
  call(
    routine("long_list_of_lists"),
    {},
    { from: "ES:BX", members: [number("buffers", 0x3f, 2), number("buffers_ahead", 0x41, 2)] },
  ),
  ...VARIABLES.map((name) =>
    call(
      routine("find_variable"),
      { DX: { text: `${name}=` }, CX: name.length + 1 },
      { from: "ES:DI", members: text("variable", 16, "asciiz") },
    ),
  ),
  call(LOOK, {}, { from: SHARED_SEGMENT, hops: [["segment", 0]], members: text("installed_tail", 16, "asciiz") }),
  ...Array.from({ length: MOST_DRIVERS }, (_, BH) =>
    call(
      routine("last_request"),
      { BL: 0, BH },
      {
        from: "ES:DI",
        members: [
          number("init_length", 0, 1),
          number("init_first_drive", 0x16, 1),
          { name: "init_line", offset: 0x20, bytes: 96, kind: "asciiz" },
        ],
      },
    ),
  ),
  ...["ONE", "TWO", "THREE", "QUITS"].map((name) =>
    call(0x60, { SI: { text: name, about: "a driver's name" }, DI: EMPTY }),
  ),
  ...[4, 5, 6, 7, 8].map((BL) => call(0x4409, { BL })),
  ...[1, 2].map((BL) => {
    const DX = { label: `parameters${BL}`, data: [{ zeros: 64 }] };
    return call(
      0x440d,
      { BL, CX: 0x0860, DX },
      { from: DX, members: [number("cylinders", 4, 2), number("track_sectors", 0x14, 2)] },
    );
  }),
];

export const BOOT = defineMoves([
  [4, (draft) => draft.add(draft.random.pick(SETTINGS))],
  [3, useLastDrives],
  [3, (draft) => moveOnDisk(draft, { letter: draft.random.pick(["D", "E"]), clusterBytes: 512, mostBytes: 1100 })],
  [3, (draft) => draft.random.weighted(HANDLES)(draft)],
  [3, (draft) => draft.random.weighted(FCBS)(draft)],
  [3, (draft) => draft.random.weighted(CONSOLE_INPUT)(draft)],
]);

export function setUpBoot(draft: Draft, at: Turn): Setup {
  const series = new Series("boot", at, CASES_PER_BOOT);
  const drivers = shuffled(series, DRIVERS).slice(0, series.between(1, MOST_DRIVERS));
  const loads = drivers.map((name) =>
    spell(series, series.pick(["DEVICE", "DEVICE", "DEVICE", "DEVICEHIGH", "HIDEVICE"]), pathOf(series, name)),
  );
  if (series.percent(50))
    loads.push(
      spell(series, series.pick(["INSTALL", "INSTALL", "INSTALLHIGH", "HIINSTALL"]), pathOf(series, "TAIL.COM")),
    );
  else if (at.survey.hasShell && at.survey.hasCommandCom && series.percent(60))
    loads.push(spell(series, "SHELL", pathOf(series, "FIRST.COM")));
  const lines = settingLines(series, at.survey);
  for (const line of loads) lines.splice(series.below(lines.length), 0, line);
  const addConfigSys = [FILES_LINE, ...lines].join("\n") + (series.percent(80) ? "\n" : "");
  const used = Object.entries(FILES).filter(([name]) => addConfigSys.toUpperCase().includes(name.replace("/", "\\")));
  if (at.turn % CASES_PER_BOOT === 0) for (const step of SETTINGS) draft.add(step);
  else for (const fn of [0x39, 0x3b]) draft.call(fn, { DX: { text: "\\WORK" } });
  return { addConfigSys, bootFiles: Object.fromEntries(used) };
}

function pathOf(series: Series, name: string): string {
  return series.pick(["", "", "C:\\", "\\", "C:", ".\\"]) + name.replace("/", "\\") + series.pick(ARGUMENTS);
}

/** The letters about which LASTDRIVE and the drivers decide. */
function useLastDrives(draft: Draft): void {
  const { random } = draft;
  const drive = random.pick([4, 5, 6, 7, 8, 9, 13, 17, 25, 26, 27]);
  const path = { text: `${String.fromCharCode(0x40 + drive)}:FILE1`, about: "a drive that may not be there" };
  random.pick([
    () => draft.call(random.pick([0x1c, 0x36, 0x47]), { DL: drive }),
    () => draft.call(0x60, { SI: path }),
    () => draft.call(0x4300, { DX: path }),
    () => [draft.call(0x0e, { DL: drive - 1 }), draft.call(0x19), draft.call(0x0e, { DL: 2 })],
  ])();
}
