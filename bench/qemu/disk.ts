import { readFileSync, truncateSync } from "node:fs";
import { createAssembler } from "../../src/assembler/index.js";
import { SECTOR_BYTES } from "../../src/contract/block.js";
import type { BootDisk, DosFile } from "../../src/contract/block.js";
import { copyOnWrite, openFileSource } from "../../src/disk/block.js";
import { mountBootVolume } from "../../src/disk/fat/volume.js";
import { replaceConfigSys, startupBatch } from "../../src/disk/startup.js";
import { writeSparse } from "../../src/disk/sparse.js";
import { packagePath } from "../../src/support/paths.js";
import { decodeCp437, encodeCp437 } from "../../src/support/text.js";

const CTRL_Z = "\x1a";
const assembler = createAssembler();

export interface GuestOptions {
  /** These two are for runner.asm. */
  warm?: boolean;
  keys?: boolean;
  /** More files for C:. */
  files?: DosFile[];
  /** Lines that run before the program. */
  commands?: string[];
  configSys?: string;
}

/** Writes a copy of the disk that holds the program, and whose start-up batch file ends by running it. */
export async function writeGuestDisk(
  disk: BootDisk,
  program: Uint8Array,
  path: string,
  options: GuestOptions,
): Promise<void> {
  const { warm = false, keys = false, files = [], commands = [], configSys } = options;
  const source = readFileSync(packagePath("bench", "qemu", "runner.asm"), "utf8");
  const runner = await assembler.assemble(`%define WARM ${Number(warm)}\n%define KEYS ${Number(keys)}\n${source}`);
  const { cylinders, heads, sectors } = disk.geometry;
  const size = cylinders * heads * sectors * SECTOR_BYTES;
  const original = openFileSource(disk.path, size);
  try {
    const device = copyOnWrite(original);
    const volume = mountBootVolume(device);
    if (configSys) replaceConfigSys(volume, encodeCp437(configSys.replaceAll("\n", "\r\n"), "CONFIG.SYS"));
    const batch = startupBatch(volume);
    const [lines] = volume.find(batch) ? decodeCp437(volume.readFile(batch)).split(CTRL_Z) : [""];
    volume.writeFile(batch, encodeCp437([lines, ...commands, "C:\\RUNNER.COM", ""].join("\r\n"), batch));
    volume.writeFile("RUNNER.COM", runner.bytes);
    volume.writeFile("PROBE.COM", program);
    for (const file of files) {
      if (file.path.endsWith("\\")) volume.makeFolder(file.path.slice(0, -1));
      else volume.writeFile(file.path, file.bytes);
    }
    volume.flush();
    await writeSparse(device, path);
    truncateSync(path, size);
  } finally {
    original.close();
  }
}
