import { createHash } from "node:crypto";
import type { BootDisk } from "../contract/block.js";
import { invalidImage } from "../contract/errors.js";
import type { Provenance } from "../contract/transcript.js";
import { copyOnWrite } from "../disk/block.js";
import { checkDiskFile, openDiskFile } from "../disk/disk-file.js";
import { identifyDos } from "../session/launch/identify.js";
import { screenReport } from "./import.js";
import { addImage } from "./store/changes.js";
import type { StoreFolder } from "./store/store-folder.js";

/** C: as a run has left it. */
export interface DiskAfterRun {
  disk: BootDisk;
  /** The bytes that differ from `disk`, by offset. */
  changes: ReadonlyMap<number, Uint8Array>;
  provenance: Provenance;
}

/** Stores it sector for sector, once it has booted. */
export async function saveImage(store: StoreFolder, name: string, run: DiskAfterRun, force?: boolean): Promise<void> {
  const { disk, changes, provenance } = run;
  const { geometry } = disk;
  const file = openDiskFile(disk);
  try {
    checkDiskFile(disk, file);
    const device = copyOnWrite(file);
    const hash = createHash("sha256").update(disk.diskSha256);
    for (const [offset, chunk] of [...changes].sort(([a], [b]) => a - b)) {
      device.write(offset, chunk.subarray(0, device.size - offset));
      hash.update(`${offset}\n`).update(chunk);
    }
    const boot = identifyDos(device, geometry);
    if (!boot.booted) {
      const advice = "If a start-up file is in the way, add a last command that replaces it.";
      throw invalidImage(
        `After the run C: does not boot to a prompt, so "${name}" was not saved. ${boot.cause} ${advice} ${screenReport(boot.screen)}`,
      );
    }
    const image = { device, geometry, imageSha256: hash.digest("hex"), savedFrom: provenance };
    await addImage(store, name, image, boot.version, { force });
  } finally {
    file.close();
  }
}
