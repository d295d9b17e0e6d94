import type { BootDisk } from "../../contract/block.js";
import { checkDrivesBeside } from "../../contract/drives.js";
import { OracleError } from "../../contract/errors.js";
import type { CallOptions, LocalOracle } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";

const USE_HARD_DISK = 'Put the candidate on a hard disk, as "image" with "bootFiles" does.';

/**
 * Runs requests on a disk image of this host. A floppy of DOS is installed on a hard disk, like the reference. Whether its
 * boot sector works there shows only by trying, so one that does not is booted in A:.
 */
export async function openBootDisk(oracle: LocalOracle, path: string): Promise<Pick<LocalOracle, "run" | "runBatch">> {
  const disk = await oracle.images.prepare([path]);
  let asItIs: Promise<BootDisk> | undefined;
  /** For batches, which come after a request: the form of the disk that booted first. */
  let booting: BootDisk | undefined;
  const runOn = async (on: BootDisk, request: Request, call?: CallOptions): Promise<Transcript> => {
    checkDrivesBeside(on, request.drives ?? {}, USE_HARD_DISK);
    const transcript = await oracle.run(request, { ...call, disk: on });
    if (transcript.steps.length > 0) booting ??= on;
    return transcript;
  };
  return {
    async run(request, call) {
      const first = await runOn(disk, request, call);
      if (disk.isFloppy || first.steps.length > 0) return first;
      const floppy = await (asItIs ??= oracle.images.prepare([path], { asItIs: true }));
      if (!floppy.isFloppy) return first;
      const second = await runOn(floppy, request, call).catch((error: unknown) => {
        if (error instanceof OracleError && error.code !== "aborted") return first;
        throw error;
      });
      return second.steps.length > 0 ? second : first;
    },
    runBatch: (request, batch, call) => oracle.runBatch(request, batch, { ...call, disk: booting ?? disk }),
  };
}
