import { refusal } from "../../src/contract/errors.js";
import type { Marks } from "../../src/contract/marks.js";
import type { Oracle } from "../../src/contract/oracle.js";
import { dosPath } from "../../src/disk/names.js";
import { findInstructions } from "../../src/observe/coverage/instructions.js";
import { forcedJump, jumpLength, type Way } from "../../src/contract/jumps.js";
import { Reached } from "../../src/observe/coverage/reached.js";
import { SURVEY } from "../../src/suite/coverage-boots.js";
import { marked } from "../../src/suite/marked.js";
import { sha256 } from "../../src/support/hash.js";

export interface DrawnJump {
  offset: number;
  way: Way;
}

/** A file that an image boots. */
export interface JumpFile {
  path: string;
  bytes: Uint8Array;
  /** The offsets of all its conditional jumps. No suite has a part in finding them. */
  jumps: number[];
  /** The marks of the image's boot, and the file's index among their files. */
  boot: Marks;
  index: number;
}

/** `name` is a file that the image's boot runs, such as IBMDOS.COM or COMMAND.COM. */
export async function findJumps(oracle: Oracle, image: string, name: string): Promise<JumpFile> {
  const { marks: boot } = await marked({ from: "boot", withFiles: true }, {}, (call) =>
    oracle.run({ ...SURVEY, image }, call),
  );
  const reached = new Reached(boot);
  const index = reached.files.findIndex(({ path }) => path === dosPath(name));
  const names = reached.files.map(({ path }) => path).join(", ");
  if (index < 0) throw refusal(`The boot of ${image} does not read ${name}. Name one of these: ${names}.`);
  const { path, bytes, isUnpacked } = reached.files[index]!;
  if (isUnpacked) throw refusal(`${path} is packed, so it cannot be patched. Import an image that has it unpacked.`);
  const jumps = findInstructions(reached, index)
    .filter(({ offset, bitness, ways }) => ways && bitness === 16 && jumpLength(bytes, offset) > 0)
    .map(({ offset }) => offset);
  return { path, bytes, jumps, boot, index };
}

/** Different jumps, each with a way. A smaller count gives the first of a larger one's. */
export function drawJumps(jumps: number[], seed: number, count: number): DrawnJump[] {
  return jumps
    .map((offset) => ({ offset, lot: sha256(`${seed} ${offset}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .slice(0, count)
    .map(({ offset, lot }) => ({ offset, way: parseInt(lot.at(-1)!, 16) % 2 ? "taken" : "not taken" }));
}

/** A copy of the file, for a candidate's `bootFiles`. */
export function withForcedJump(bytes: Uint8Array, { offset, way }: DrawnJump): Uint8Array {
  const patched = Uint8Array.from(bytes);
  patched.set(forcedJump(bytes, offset, way), offset);
  return patched;
}
