import * as z from "zod";
import { checkDrives, drivesSchema } from "../drives.js";
import { defineKey } from "./define.js";
import { drivesFromFlags } from "./drive-flags.js";
import { listFlag } from "./flags.js";

/** The PC's disks, and what is read from them after the run. */
export const driveKeys = {
  drives: defineKey({
    schema: drivesSchema,
    description:
      'Floppies A and B, hard disk D. Each is an image ({ base64 }), or newly formatted ({ size: "1.44M", files }; 360K, 720K, 1.2M; for D, 32M). "B": null is one floppy drive.',
    hash(drives, of) {
      const given = Object.entries(drives).filter(([, drive]) => drive !== undefined);
      if (given.length === 0) return undefined;
      return Object.fromEntries(given.map(([name, drive]) => [name, drive && of.drive(drive)]));
    },
    check: checkDrives,
    flags: {
      drive: listFlag("A=file|dir|size", "a disk for A, B or D: an image, a folder, a size such as 1.44M; or B=none"),
      readOnly: listFlag("drive", "write-protect the disk in a drive"),
      badSectors: listFlag("A=n,n", "make these sectors of a disk bad, counted from 0"),
    },
    fromFlags: drivesFromFlags,
  }),

  collect: defineKey({
    schema: z.array(z.string().min(1)),
    description:
      "DOS wildcards of files to return, such as OUT\\*.TXT or A:\\*.*; A: for a whole disk; PRN or COM1 for what was sent there.",
    hash: "prepared",
    flags: {
      collect: listFlag("glob", "bring out the files that match a DOS wildcard, a whole disk (A:), PRN or COM1"),
    },
  }),
};
