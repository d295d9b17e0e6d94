import { FLAG, Fault, REGISTER, SEGMENT, VECTOR, type SystemState } from "../v86/index.js";
import { Descriptor, TYPE, faultOn } from "./descriptor.js";
import { arrive, returnTo, targetOf } from "./far-transfers.js";
import { DATA_SEGMENTS, checkEip, enterRealCode, loadVirtual86 } from "./segments.js";
import { Stack, innerStack, type SlotBytes } from "./stack.js";
import { DEFINED_FLAGS, returnToOuterTask, switchThroughGate } from "./tasks.js";

/** The low bits of an error code: no INT instruction was the cause; it names a gate of the IDT. */
const ERROR = { external: 1, inIdt: 2 };
const GATE_TYPES: number[] = [TYPE.taskGate, TYPE.interruptGate, TYPE.trapGate];
const CLEARED_BY_GATE = FLAG.trap | FLAG.nestedTask | FLAG.resume | FLAG.virtual86;
const CLEARED_IN_REAL_MODE = FLAG.trap | FLAG.interrupt | FLAG.resume | FLAG.alignmentCheck;
const PUSHED_SEGMENTS = DATA_SEGMENTS.toReversed();

/** Delivers an interrupt or an exception, in any mode. */
export function interrupt(cpu: SystemState, vector: number, isSoftware: boolean, errorCode?: number): void {
  if (cpu.isRealMode) return interruptRealMode(cpu, vector);
  try {
    passGate(cpu, gateOf(cpu, vector, isSoftware), errorCode);
  } catch (error) {
    if (isSoftware || !(error instanceof Fault) || error.vector === VECTOR.page) throw error;
    throw new Fault(error.vector, error.code | ERROR.external);
  }
}

/** IRET, in any mode. */
export function interruptReturn(cpu: SystemState, bytes: SlotBytes): void {
  const { cpl, flags, isVirtual86 } = cpu;
  const usesDescriptors = !cpu.isRealMode && !isVirtual86;
  if (isVirtual86 && ioLevelOf(flags) < cpl) throw new Fault(VECTOR.protection);
  if (usesDescriptors && flags & FLAG.nestedTask) return returnToOuterTask(cpu);
  const stack = new Stack(cpu, bytes);
  const eip = stack.pop();
  const selector = stack.popSelector();
  const popped = stack.pop();
  if (usesDescriptors && cpl === 0 && popped & FLAG.virtual86)
    return returnToVirtual86(cpu, stack, selector, eip, popped);
  // Unlike RETF, the 386 and the 486 raise exception 11 here for a stack that is not present.
  if (usesDescriptors) returnTo(cpu, stack, selector, eip, 0, VECTOR.notPresent);
  else {
    checkEip(eip, cpu.limit(SEGMENT.cs));
    stack.commit();
    enterRealCode(cpu, selector, eip);
  }
  let changed = DEFINED_FLAGS & ~FLAG.virtual86 & (bytes === 2 ? 0xffff : -1);
  if (cpl > 0) changed &= ~FLAG.ioPrivilege;
  if (cpl > ioLevelOf(flags)) changed &= ~FLAG.interrupt;
  cpu.flags = (flags & ~changed) | (popped & changed);
}

function ioLevelOf(flags: number): number {
  return (flags & FLAG.ioPrivilege) >> 12;
}

function interruptRealMode(cpu: SystemState, vector: number): void {
  if (4 * vector + 3 > cpu.idtLimit) throw new Fault(VECTOR.protection);
  const handler = cpu.read(cpu.idtBase + 4 * vector, 4);
  const { flags } = cpu;
  const stack = new Stack(cpu, 2);
  for (const word of [flags, cpu.selector(SEGMENT.cs), cpu.eip]) stack.push(word);
  stack.commit();
  cpu.flags = flags & ~CLEARED_IN_REAL_MODE;
  enterRealCode(cpu, handler >>> 16, handler & 0xffff);
}

function gateOf(cpu: SystemState, vector: number, isSoftware: boolean): Descriptor {
  const errorCode = 8 * vector + ERROR.inIdt;
  if (8 * vector + 7 > cpu.idtLimit) throw new Fault(VECTOR.protection, errorCode);
  const gate = new Descriptor(cpu, cpu.idtBase + 8 * vector);
  if (!GATE_TYPES.includes(gate.type) || (isSoftware && gate.dpl < cpu.cpl))
    throw new Fault(VECTOR.protection, errorCode);
  if (!gate.isPresent) throw new Fault(VECTOR.notPresent, errorCode);
  return gate;
}

function passGate(cpu: SystemState, gate: Descriptor, errorCode: number | undefined): void {
  if (gate.type === TYPE.taskGate) return switchThroughGate(cpu, gate, "call", errorCode);
  const { flags, isVirtual86 } = cpu;
  const { code, level } = targetOf(cpu, gate, true);
  if (isVirtual86 && level !== 0) throw faultOn(VECTOR.protection, gate.gateSelector);
  const bytes = gate.is386 ? 4 : 2;
  const isInward = level < cpu.cpl;
  const stack = isInward ? innerStack(cpu, level, bytes) : new Stack(cpu, bytes);
  stack.checkRoom((isVirtual86 ? PUSHED_SEGMENTS.length : 0) + (isInward ? 2 : 0) + (errorCode === undefined ? 3 : 4));
  checkEip(gate.gateOffset, code.limit);
  if (isVirtual86) for (const register of PUSHED_SEGMENTS) stack.push(cpu.selector(register));
  if (isInward) {
    stack.push(cpu.selector(SEGMENT.ss));
    stack.push(cpu.register(REGISTER.sp));
  }
  stack.push(flags);
  stack.push(cpu.selector(SEGMENT.cs));
  stack.push(cpu.eip);
  if (errorCode !== undefined) stack.push(errorCode);
  arrive(cpu, stack, gate.gateSelector, code, gate.gateOffset, level);
  if (isVirtual86) for (const register of DATA_SEGMENTS) cpu.loadNull(register, 0);
  cpu.flags = flags & ~CLEARED_BY_GATE & ~(gate.type === TYPE.interruptGate ? FLAG.interrupt : 0);
}

function returnToVirtual86(cpu: SystemState, stack: Stack, selector: number, eip: number, flags: number): void {
  const pointer = stack.pop();
  const stackSelector = stack.popSelector();
  const selectors = DATA_SEGMENTS.map(() => stack.popSelector());
  DATA_SEGMENTS.forEach((register, index) => loadVirtual86(cpu, register, selectors[index]!));
  loadVirtual86(cpu, SEGMENT.ss, stackSelector);
  loadVirtual86(cpu, SEGMENT.cs, selector);
  cpu.setRegister(REGISTER.sp, pointer);
  cpu.flags = flags & DEFINED_FLAGS;
  cpu.cpl = 3;
  cpu.eip = eip & 0xffff;
}
