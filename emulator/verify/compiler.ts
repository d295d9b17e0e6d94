import { messageOf } from "../../src/contract/errors.js";
import { HOOK, REGISTER, SPEED, TRANSIENT, V86, VECTOR } from "../../src/machine/v86/layout.js";
import { BareProcessor } from "./bare-processor.js";
import { ACROSS_THE_LIMIT } from "./programs.js";

/** More than v86 runs before it compiles. */
const INSTRUCTIONS = 250_000;

/** The offsets in `COMPILER` are right if the patched compiler adds a check of the segment's limit to a hot loop. */
export function misplacedCompilerFields(patched: Buffer): string[] {
  const processor = new BareProcessor(new WebAssembly.Module(new Uint8Array(patched)), ACROSS_THE_LIMIT);
  const word = (address: number): number => processor.memory.readInt32LE(address);
  const run = (offset: number): void => {
    processor.memory.writeInt32LE(0, V86.COUNTER);
    processor.memory.writeInt32LE(offset, V86.REGISTERS + 4 * REGISTER.si);
    processor.exports.run_slice(INSTRUCTIONS, SPEED.COMPILED);
  };
  const wrong = (symptom: string): string[] => [`An offset in COMPILER is wrong: ${symptom}.`];
  try {
    run(0);
    processor.install();
    run(0);
    if (word(TRANSIENT.WAS_INTERPRETED) || word(TRANSIENT.IS_DECLINED))
      return wrong("a plain loop did not run compiled");
    run(0xffff);
  } catch (error) {
    return wrong(messageOf(error));
  }
  return word(HOOK.EXCEPTION) === VECTOR.protection + 1 ? [] : wrong("compiled code did not check a segment's limit");
}
