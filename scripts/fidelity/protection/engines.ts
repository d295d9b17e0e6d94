import { Machine } from "../../../src/machine/machine.js";
import type { ProcessorOptions } from "../../../src/machine/processor.js";
import type { Batch } from "./batch.js";
import { AT, RECORD_BYTES } from "./layout.js";

/** In emulated time. */
const TIME_LIMIT_MS = 5000;

/** The three ways in which the machine executes an instruction. */
export const ENGINES: Record<string, ProcessorOptions> = {
  "v86's interpreter": { commonPath: false, jit: false },
  "our interpreter": { jit: false },
  "compiled code": { jit: "always" },
};

/** Gives the records after the batch, on a machine that was never powered on. */
export function runInEngine({ memory: initial, records, cases }: Batch, options: ProcessorOptions): Buffer {
  const { memory, registers, processor } = new Machine({ ...options, skipIdling: false });
  processor.watchVectors([]);
  memory.write(0, initial.subarray(0, AT.ALIASES));
  memory.write(AT.CASES, records);
  registers.jump(0, AT.MONITOR);
  const stop = processor.run(TIME_LIMIT_MS);
  const done = (memory.read(AT.NEXT_CASE, 4).readUInt32LE() - AT.CASES) / RECORD_BYTES;
  if (done < cases.length) throw new Error(`The machine stopped (${stop}) in case ${done}: ${cases[done]?.title}`);
  if (options.jit && processor.jit.compiledBytes === 0) throw new Error("v86 compiled nothing of a batch.");
  return memory.read(AT.CASES, records.length);
}
