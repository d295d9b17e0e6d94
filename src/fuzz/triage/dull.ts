import { isBlock, isCall, specOf, type FuzzCall, type Case } from "../case.js";
import { hasFailed } from "../../calls/conventions.js";
import { bytesOf } from "../../calls/record.js";
import { FCB } from "../../calls/structures/fcb.js";
import { fcbStart } from "../observe/conventions.js";
import type { Log } from "../run/log.js";
import type { Sides } from "../run/sides.js";
import { caseOf, reproduce, type Witness } from "./witness.js";

const FCB_WRITES = [0x15, 0x22, 0x28];

/** Whether a difference comes from what no program may rely on: the clock, or what the disk held before. */
export async function isDull(sides: Sides, witness: Witness): Promise<boolean> {
  const { field, reference, candidate } = witness.difference;
  if (field.group === "kept") return false;
  if (field.group === "data" && (extendsByFcb(witness) || (await writesPastEnd(sides, caseOf(witness))))) return true;
  const varied = await reproduce(sides, caseOf(witness), witness, { isVaried: true });
  return varied?.difference.reference !== reference || varied.difference.candidate !== candidate;
}

/** DOS does not fill the gap that such a write leaves. */
async function writesPastEnd(sides: Sides, testCase: Case): Promise<boolean> {
  const writes = [...testCase.steps.entries()].filter(([, step]) => isCall(step) && step.fn === 0x40);
  const answers = writes.map(async ([index, write]) => {
    const seeks = [0x4201, 0x4202].map((fn): FuzzCall => ({
      kind: "call",
      fn,
      args: { BX: (write as FuzzCall).args.BX, CX: 0, DX: 0 },
    }));
    const log = await sides.runReference({ ...testCase, steps: [...testCase.steps.slice(0, index), ...seeks] });
    return positionAt(log, index) > positionAt(log, index + 1);
  });
  return (await Promise.all(answers)).includes(true);
}

function positionAt(log: Log | undefined, index: number): number {
  const seek = log?.calls.get(index);
  return seek && !hasFailed(specOf(0x4200), seek.after) ? seek.after.dx! * 0x10000 + seek.after.ax! : 0;
}

/** Whether a write by FCB has made its file longer by more than it wrote. */
function extendsByFcb({ run, difference }: Witness): boolean {
  const sizes = new Map<string, number>();
  return [...run.logs[0].calls].some(([index, logged]) => {
    const call = run.steps[index];
    const fcb = bytesOf(logged.buffersAfter["DS:DX"]);
    if (index >= difference.index || call?.kind !== "call" || !isBlock(call.args.DX)) return false;
    const start = fcbStart(call.args.DX);
    if (fcb.length !== start + FCB.bytes) return false;
    const [before = 0, size] = [sizes.get(call.args.DX.label), fcb.readUInt32LE(start + FCB.size)];
    sizes.set(call.args.DX.label, size);
    const written = (call.fn === 0x28 ? logged.after.cx! : 1) * fcb.readUInt16LE(start + FCB.recordSize);
    return FCB_WRITES.includes(call.fn) && size - before > written;
  });
}
