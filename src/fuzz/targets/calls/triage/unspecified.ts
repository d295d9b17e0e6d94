import { win32 } from "node:path";
import { fcbStart, isBlock, isCall, isText, makeCall, specOf, type Case, type FuzzCall } from "../case.js";
import { caseOf } from "../../../core/target.js";
import { pathOfFcb } from "../generate/fcb-blocks.js";
import { isDevice } from "../generate/names.js";
import { hasFailed } from "../../../../calls/conventions.js";
import { IS_DEVICE } from "../../../../calls/comparable.js";
import { bytesOf } from "../../../../calls/record.js";
import { registerOf } from "../../../../calls/registers.js";
import { FCB } from "../../../../calls/structures/fcb.js";
import { compareLogs } from "../run/compare.js";
import type { Log } from "../run/log.js";
import { optionsToShow, type Sides } from "../run/sides.js";
import { hasSameSymptom, type CallWitness } from "./witness.js";

const FCB_WRITES = [0x15, 0x22, 0x28];
const [GET_DEVICE_INFO, GET_FILE_TIME] = [0x4400, 0x5700];

/** Whether a difference comes from what no program may rely on: its launch, the clock, or what the disk held before. */
export async function isUnspecified(sides: Sides, witness: CallWitness): Promise<boolean> {
  const { field } = witness.difference;
  if (sides.control && (await dependsOnLaunch(sides.control, witness))) return true;
  if (field.group === "kept") return false;
  if (await isLeftOpen(sides, witness)) return true;
  return isUnsteady(sides, witness);
}

/** Only the reference decides this. A candidate whose answer moves with the clock or the disk, where that one's does not, is wrong. */
async function isUnsteady(sides: Sides, witness: CallWitness): Promise<boolean> {
  const { index, field } = witness.difference;
  const run = await sides.run(caseOf(witness), { isVaried: true, ...optionsToShow(field.group) });
  if (!run) return false;
  const again = run.differences.find((one) => one.index === index && hasSameSymptom(one, witness.difference));
  if (again) return again.reference !== witness.difference.reference;
  const { differences, compared } = compareLogs(run.case, run.steps, [witness.run.logs[0], run.logs[0]], true);
  return !compared.includes(index) || differences.some((one) => one.index === index);
}

/** Whether DOS leaves the field's value open: the time of a device, or what is in a gap of a file. */
export async function isLeftOpen(sides: Pick<Sides, "runReference">, witness: CallWitness): Promise<boolean> {
  if (await isTimeOfDevice(sides, witness)) return true;
  return witness.difference.field.group === "data" && (extendsByFcb(witness) || writesPastEnd(sides, caseOf(witness)));
}

/** Whether the reference itself gives the candidate's outcome under its launch, or gives another value in this field. */
async function dependsOnLaunch(control: Sides, witness: CallWitness): Promise<boolean> {
  const { difference } = witness;
  const run = await control.run(caseOf(witness), optionsToShow(difference.field.group));
  return run?.differences.some((one) => one.index === difference.index && hasSameSymptom(one, difference)) ?? false;
}

/** A device has no date or time of its own. A kernel gives the clock's, now or at its boot, or none. */
async function isTimeOfDevice(sides: Pick<Sides, "runReference">, witness: CallWitness): Promise<boolean> {
  const { index, field, fn } = witness.difference;
  const testCase = caseOf(witness);
  const { BX, DX } = (testCase.steps[index] as FuzzCall).args;
  if (fn === GET_FILE_TIME && field.group === "result") {
    const steps = testCase.steps.with(index, makeCall(GET_DEVICE_INFO, { BX }));
    const info = (await sides.runReference({ ...testCase, steps }))?.calls.get(index);
    return (
      info !== undefined &&
      !hasFailed(specOf(GET_DEVICE_INFO), info.after) &&
      (registerOf(info.after, "DL") & IS_DEVICE) !== 0
    );
  }
  if (field.group !== "memory" || (field.name !== "date" && field.name !== "time")) return false;
  const path = isBlock(DX) ? pathOfFcb(DX) : isText(DX) ? DX.text : undefined;
  return isDevice(win32.basename(path ?? "").toUpperCase());
}

/** DOS does not fill the gap that such a write leaves. */
async function writesPastEnd(sides: Pick<Sides, "runReference">, testCase: Case): Promise<boolean> {
  const writes = [...testCase.steps.entries()].filter(([, step]) => isCall(step) && step.fn === 0x40);
  const answers = writes.map(async ([index, write]) => {
    const seeks = [0x4201, 0x4202].map((fn) => makeCall(fn, { BX: (write as FuzzCall).args.BX, CX: 0, DX: 0 }));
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
function extendsByFcb({ run, difference }: CallWitness): boolean {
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
