import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BootDisk } from "../../src/contract/block.js";
import { writeGuestDisk, type GuestOptions } from "./disk.js";
import { QemuProcess } from "./process.js";
import type { QemuResult } from "./protocol.js";

export { QEMU } from "./process.js";
export type { QemuResult } from "./protocol.js";

/** As in runner.asm. */
const GO = "o /b 0x87 0xa5";
const MEMORY_FOLDER = "/dev/shm";

/** One .COM on one disk. The disk is made once, so no call pays for putting the program in. */
export interface QemuRunner {
  /** Runs it on a clean machine. One call at a time. */
  run(): Promise<QemuResult>;
  close(): Promise<void>;
}

/** Each call starts a QEMU, which boots the disk, runs the program and exits. */
export async function openNewQemu(
  disk: BootDisk,
  program: Uint8Array,
  { extraArguments = [], ...options }: { extraArguments?: string[] } & GuestOptions = {},
): Promise<QemuRunner> {
  const { path, remove } = await guestDisk(disk, program, options);
  return {
    async run() {
      const qemu = new QemuProcess(path, disk.geometry, false, extraArguments);
      try {
        return await result(qemu);
      } finally {
        await qemu.kill();
      }
    },
    close: async () => remove(),
  };
}

/** One QEMU is kept running, and each call is a `loadvm` of the moment before DOS loads the program. */
export async function openWarmQemu(disk: BootDisk, program: Uint8Array): Promise<QemuRunner> {
  const { path, remove } = await guestDisk(disk, program, { warm: true });
  const qemu = new QemuProcess(path, disk.geometry, true);
  const monitor = (line: string): Promise<void> => qemu.execute("human-monitor-command", { "command-line": line });
  const resultOf = async (line: string): Promise<QemuResult> => (await Promise.all([result(qemu), monitor(line)]))[0];
  const close = (): Promise<void> => qemu.kill().finally(remove);
  try {
    await qemu.nextReport();
    await qemu.execute("qmp_capabilities");
    for (const line of ["stop", GO, "savevm ready"]) await monitor(line);
    await resultOf("cont");
  } catch (error) {
    await close();
    throw error;
  }
  return { run: () => resultOf("loadvm ready"), close };
}

async function result(qemu: QemuProcess): Promise<QemuResult> {
  const report = await qemu.nextReport();
  if (report.kind !== "ended") throw new Error("The guest in QEMU started again instead of ending.");
  return report.result;
}

async function guestDisk(
  disk: BootDisk,
  program: Uint8Array,
  options: GuestOptions,
): Promise<{ path: string; remove(): void }> {
  const folder = mkdtempSync(join(existsSync(MEMORY_FOLDER) ? MEMORY_FOLDER : tmpdir(), "dos-oracle-qemu-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const path = join(folder, "disk.img");
  try {
    await writeGuestDisk(disk, program, path, options);
  } catch (error) {
    remove();
    throw error;
  }
  return { path, remove };
}
