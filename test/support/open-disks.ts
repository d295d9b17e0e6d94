import { findDisks, type OpenedDisk, type OpenOptions } from "../../src/disk/containers/index.js";

/** The disks of a host file that must hold one. The caller closes each. */
export async function openDisks(path: string, options?: OpenOptions): Promise<OpenedDisk[]> {
  const { disks, refusal } = await findDisks(path, options);
  if (refusal) throw refusal;
  return disks;
}
