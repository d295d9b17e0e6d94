import { BOOT_DISK } from "../../contract/effects.js";
import type { Machine } from "../../machine/machine.js";
import { describeContent, type FullChange } from "../../support/effects.js";

/** Starts to watch the printer and COM1. The result gives what each has been sent since, under its name in `collect`. */
export function watchPorts({ chipset }: Machine): () => FullChange[] {
  const ports = Object.entries({ PRN: chipset.parallel.printed, COM1: chipset.serial.sent });
  const starts = ports.map(([, capture]) => capture.length);
  return () =>
    ports.flatMap(([path, capture], index): FullChange | [] => {
      const sent = capture.bytes().subarray(starts[index]);
      if (sent.length === 0) return [];
      return { disk: BOOT_DISK, path, type: "device", change: "made", size: sent.length, ...describeContent(sent, []) };
    });
}
