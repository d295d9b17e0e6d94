import { spawn } from "node:child_process";
import type { ChildProcess } from "node:child_process";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import type { Duplex } from "node:stream";
import type { Geometry } from "../../src/contract/block.js";
import { DEFAULTS } from "../../src/contract/limits.js";
import { packagePath } from "../../src/support/paths.js";
import { ReportReader } from "./protocol.js";
import type { Report } from "./protocol.js";

export const QEMU = "qemu-system-i386";

const MEMORY_MIB = 4;
const MAX_ATA_HEADS = 16;
const MONITOR_DESCRIPTOR = 3;
const TIME_LIMIT_MS = 180_000;

/** One QEMU, on the oracle's own firmware, with no device that DOS does not need. Its writes are thrown away. */
export class QemuProcess {
  /** Settles when the process is gone. */
  readonly closed: Promise<string>;
  private readonly child: ChildProcess;
  private readonly reader = new ReportReader();
  private readonly monitor?: { socket: Duplex; lines: AsyncIterator<string> };
  private onReport?: (report: Report) => void;
  private onClose?: (why: string) => void;

  /** It has one empty floppy drive, unless `extraArguments` give it others. */
  constructor(path: string, geometry: Geometry, withMonitor: boolean, extraArguments: string[] = []) {
    const floppy = extraArguments.some((each) => each.startsWith("if=floppy")) ? [] : ["-drive", "if=floppy"];
    const monitor = ["-chardev", `socket,id=monitor,fd=${MONITOR_DESCRIPTOR}`, "-mon", "monitor,mode=control"];
    this.child = spawn(
      QEMU,
      [...machineArguments(path, geometry), ...floppy, ...extraArguments, ...(withMonitor ? monitor : [])],
      {
        stdio: ["ignore", "pipe", "pipe", withMonitor ? "pipe" : "ignore"],
        // QEMU keeps the guest's writes, and so the snapshot, in a file there.
        env: { ...process.env, TMPDIR: dirname(path) },
      },
    );
    let complaints = "";
    this.child.stderr!.on("data", (text: Buffer) => (complaints += text.toString()));
    this.child.stdout!.on("data", (bytes: Buffer) => {
      const report = this.reader.push(bytes);
      if (report) this.onReport?.(report);
    });
    this.closed = new Promise((resolve) => {
      this.child.on("error", ({ message }) => resolve(`${message}. Install it: apt install qemu-system-x86`));
      this.child.on("close", () => resolve(`QEMU ended early. ${complaints}`.trim()));
    });
    void this.closed.then((why) => this.onClose?.(why));
    const socket = this.child.stdio[MONITOR_DESCRIPTOR] as Duplex | null;
    // A broken socket shows as the end of its lines.
    socket?.on("error", () => {});
    if (socket) this.monitor = { socket, lines: createInterface(socket)[Symbol.asyncIterator]() };
  }

  /** Call it before whatever makes the guest report. */
  nextReport(): Promise<Report> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.onClose?.(`No end in QEMU after ${TIME_LIMIT_MS / 1000} s.`), TIME_LIMIT_MS);
      this.onReport = (report) => {
        clearTimeout(timer);
        resolve(report);
      };
      this.onClose = (why) => {
        clearTimeout(timer);
        reject(new Error(`${why}\n${this.reader.outputSoFar()}`.trim()));
      };
    });
  }

  /** Sends one QMP command. A command of the human monitor succeeds only by saying nothing. */
  async execute(command: string, parameters: object = {}): Promise<void> {
    const { socket, lines } = this.monitor!;
    socket.write(JSON.stringify({ execute: command, arguments: parameters }));
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = JSON.parse(line.value) as { return?: unknown; error?: unknown };
      const isComplaint = typeof reply.return === "string" && reply.return !== "";
      if (reply.error || isComplaint) throw new Error(`QEMU refused ${command}: ${line.value}`);
      if ("return" in reply) return;
    }
    throw new Error(await this.closed);
  }

  async kill(): Promise<void> {
    this.child.kill("SIGKILL");
    await this.closed;
  }
}

function machineArguments(path: string, geometry: Geometry): string[] {
  const { machine, layout } = boardFor(geometry);
  return [
    ["-nodefaults", "-no-user-config", "-no-reboot"],
    ["-machine", `${machine},accel=tcg,acpi=off,smm=off,usb=off,vmport=off`],
    ["-cpu", "qemu32,-apic"],
    ["-m", `${MEMORY_MIB}`],
    ["-display", "none"],
    ["-boot", "order=c,menu=off"],
    ["-rtc", `base=${DEFAULTS.clock},clock=vm`],
    ["-bios", packagePath("images", "staged", "seabios.bin")],
    // The card loads the first vgabios.bin on this path.
    ["-L", packagePath("images", "staged")],
    ["-device", "isa-vga,vgamem_mb=1"],
    ["-drive", `if=none,id=disk,format=raw,snapshot=on,cache=unsafe,file=${path.replaceAll(",", ",,")}`],
    ["-device", `ide-hd,bus=ide.0,drive=disk,${layout}`],
    ["-debugcon", "stdio"],
    ["-device", "isa-debug-exit,iobase=0xf4"],
  ].flat();
}

/** The machine with no PCI bus boots about a tenth faster, but cannot tell the BIOS of more heads than ATA has. */
function boardFor({ cylinders, heads, sectors }: Geometry): { machine: string; layout: string } {
  return heads <= MAX_ATA_HEADS
    ? { machine: "isapc", layout: `cyls=${cylinders},heads=${heads},secs=${sectors},bios-chs-trans=none` }
    : { machine: "pc,hpet=off", layout: `lcyls=${cylinders},lheads=${heads},lsecs=${sectors}` };
}
