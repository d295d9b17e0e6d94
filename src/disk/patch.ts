import type { DiskPatch } from "../contract/drives.js";
import { refusal } from "../contract/errors.js";
import type { Volume } from "./fat/volume.js";

export const MAX_PATCH_BYTES = 64 * 1024;

/** Writes over a disk, whatever that does to it. `where` names it in errors. */
export function applyPatch(where: string, { mount: { device, layout, table } }: Volume, patch: DiskPatch): void {
  if ("cluster" in patch) {
    if (patch.cluster >= table.limit) {
      throw refusal(`${where} patches cluster ${patch.cluster}, and its last is ${table.limit - 1}. Give a lower one.`);
    }
    table.set(patch.cluster, patch.next);
    return table.flush();
  }
  const starts = { disk: 0, boot: layout.offset, fat: layout.fatOffsets[0]!, root: layout.rootOffset };
  const [offset, length] = [starts[patch.in] + patch.at, (patch.hex.length / 2) * (patch.times ?? 1)];
  if (length > MAX_PATCH_BYTES) {
    throw refusal(`${where} has a patch of ${length} bytes, over the limit of ${MAX_PATCH_BYTES}. Give fewer "times".`);
  }
  if (offset + length > device.size) {
    throw refusal(`${where} has a patch that ends at byte ${offset + length}, of ${device.size}. Give a lower "at".`);
  }
  device.write(offset, Buffer.alloc(length, patch.hex, "hex"));
}
