import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { writeGuestDisk, type GuestOptions } from "../../bench/qemu/disk.js";
import { ReportReader, type QemuResult } from "../../bench/qemu/protocol.js";
import type { BootDisk, Geometry } from "../../src/contract/block.js";
import { packagePath } from "../../src/support/paths.js";

const ROM = { bytes: 0x10000, reset: 0xfff0 };
const RAM_BLOCK_BYTES = 0x20000;
/** Bochs has no RAM here. */
const UPPER = { start: 0xa0000, end: 0x100000 };
const FAR_JUMP = 0xea;
const TIME_LIMIT_MS = 300_000;
/** Debian's Bochs has no display that shows nothing. This one draws on a terminal of its own, which nobody opens. */
const COMMON_SETTINGS = [
  "display_library: term",
  "vga: update_freq=1",
  "megs: 16",
  "cpu: model=p3_katmai, ips=10000000, reset_on_triple_fault=0",
  "clock: sync=none",
  "sound: driver=dummy",
  "speaker: enabled=0",
  "magic_break: enabled=1",
  "log: log",
  "panic: action=fatal",
  "error: action=ignore",
  "info: action=ignore",
  `vgaromimage: file="${packagePath("images", "staged", "vgabios.bin")}"`,
];
/** The debugger shows the first instruction before the guest prints anything. */
const DEBUGGER_BANNER = /^\(0\) \[.*\n/m;

/** Starts Bochs in `folder`, with these lines of its configuration and these commands for its debugger. */
function startBochs(folder: string, settings: string[], commands: string[]) {
  writeFileSync(join(folder, "bochsrc"), [...COMMON_SETTINGS, ...settings, ""].join("\n"));
  writeFileSync(join(folder, "commands"), [...commands, "quit", ""].join("\n"));
  return execa("bochs", ["-f", "bochsrc", "-rc", "commands"], {
    cwd: folder,
    env: { TERM: "dumb" },
    stdin: "ignore",
    encoding: "buffer",
    reject: false,
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
  });
}

function bochsFailure(what: string, { stderr, shortMessage }: Awaited<ReturnType<typeof startBochs>>): Error {
  const lastWords = Buffer.from(stderr ?? [])
    .toString()
    .trim()
    .split("\n")
    .slice(-4)
    .join("\n");
  return new Error(`${what} Are Debian's bochs, bochs-term and bochsbios installed?\n${lastWords || shortMessage}`);
}

/**
 * Runs code with no BIOS, from `start` in segment 0 up to an `XCHG BX, BX`, and gives a range of the memory then.
 * `memory` is what the RAM holds at first.
 */
export async function runBareInBochs(
  memory: Buffer,
  start: number,
  range: { address: number; length: number },
): Promise<Buffer> {
  const folder = mkdtempSync(join(tmpdir(), "dos-oracle-bochs-"));
  try {
    const rom = Buffer.alloc(ROM.bytes);
    rom.set([FAR_JUMP, start & 0xff, start >> 8], ROM.reset);
    writeFileSync(join(folder, "rom"), rom);
    // Bochs reads the file into one piece of its own memory, but hands that out in blocks as they are first touched.
    writeFileSync(join(folder, "ram"), Buffer.concat([memory.subarray(0, UPPER.start), memory.subarray(UPPER.end)]));
    const blocks = Math.ceil(memory.length / RAM_BLOCK_BYTES);
    const touches = Array.from({ length: blocks }, (_, block) => `xp /1 ${block * RAM_BLOCK_BYTES}`);
    const commands = [...touches, "continue", `writemem "result" ${range.address} ${range.length}`];
    const ended = await startBochs(folder, ["romimage: file=rom", "optramimage1: file=ram, address=0"], commands);
    if (!existsSync(join(folder, "result"))) throw bochsFailure("Bochs did not finish the sweep.", ended);
    return readFileSync(join(folder, "result"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Boots a copy of the disk in Bochs, under Bochs's own BIOS, and runs a program there after any `commands`. */
export async function runInBochs(
  disk: BootDisk,
  program: Uint8Array,
  options: Pick<GuestOptions, "files" | "commands"> = {},
): Promise<QemuResult> {
  const folder = mkdtempSync(join(tmpdir(), "dos-oracle-bochs-"));
  try {
    await writeGuestDisk(disk, program, join(folder, "C.img"), options);
    return await bootInBochs(folder, disk.geometry);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Boots the C.img that `writeGuestDisk` has put in `folder`, until its program ends. The guest's writes stay in that file. */
export async function bootInBochs(folder: string, { cylinders, heads, sectors }: Geometry): Promise<QemuResult> {
  const settings = [
    "romimage: file=$BXSHARE/BIOS-bochs-legacy, options=fastboot",
    `ata0-master: type=disk, path=C.img, cylinders=${cylinders}, heads=${heads}, spt=${sectors}, translation=none`,
    "boot: disk",
    "port_e9_hack: enabled=1",
  ];
  const bochs = startBochs(folder, settings, ["continue"]);
  const reader = new ReportReader();
  let banner: string | undefined = "";
  let result: QemuResult | undefined;
  bochs.stdout.on("data", (bytes: Buffer) => {
    if (banner !== undefined) {
      banner += bytes.toString("latin1");
      const match = DEBUGGER_BANNER.exec(banner);
      if (!match) return;
      bytes = Buffer.from(banner.slice(match.index + match[0].length), "latin1");
      banner = undefined;
    }
    const report = reader.push(bytes);
    if (report?.kind !== "ended") return;
    result = report.result;
    bochs.kill();
  });
  const ended = await bochs;
  if (result) return result;
  throw bochsFailure(`The program did not end in Bochs. It printed ${JSON.stringify(reader.outputSoFar())}.`, ended);
}
