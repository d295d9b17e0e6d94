import { REGISTER, SEGMENT, VECTOR, type SystemState } from "../v86/index.js";
import { TYPE, descriptorOf, faultOn, isLocal, mustBePresent, rplOf, type Descriptor } from "./descriptor.js";
import { checkCode, checkEip, dropInnerSegments, enterCode, enterRealCode } from "./segments.js";
import { Stack, innerStack, popOuterStack, type SlotBytes } from "./stack.js";
import { switchTask, switchThroughGate } from "./tasks.js";

/** A far JMP or CALL, in any mode. */
export function farJump(cpu: SystemState, selector: number, eip: number, isCall: boolean, bytes: SlotBytes): void {
  if (cpu.isRealMode || cpu.isVirtual86) {
    const stack = pushReturn(cpu, new Stack(cpu, bytes), isCall);
    checkEip(eip, cpu.limit(SEGMENT.cs));
    stack.commit();
    return enterRealCode(cpu, selector, eip);
  }
  const target = descriptorOf(cpu, selector);
  const { cpl } = cpu;
  if (target.isSegment) {
    if (!target.isConforming && rplOf(selector) > cpl) throw faultOn(VECTOR.protection, selector);
    checkCode(target, selector, cpl, VECTOR.protection);
    return arrive(cpu, pushReturn(cpu, new Stack(cpu, bytes), isCall), selector, target, eip, cpl);
  }
  const { type } = target;
  const isEntrance = type === TYPE.callGate || type === TYPE.taskGate || (type === TYPE.task && !isLocal(selector));
  if (!isEntrance || !target.isVisible(cpl, selector)) throw faultOn(VECTOR.protection, selector);
  mustBePresent(target, selector);
  if (type === TYPE.callGate) passCallGate(cpu, target, isCall);
  else if (type === TYPE.taskGate) switchThroughGate(cpu, target, isCall ? "call" : "jump");
  else switchTask(cpu, selector, target, isCall ? "call" : "jump");
}

/** RETF, in any mode. v86 has read the return address, and left it on the stack. */
export function farReturn(cpu: SystemState, selector: number, eip: number, released: number, bytes: SlotBytes): void {
  const stack = new Stack(cpu, bytes);
  stack.skip(2 * bytes + released);
  if (cpu.isRealMode || cpu.isVirtual86) {
    checkEip(eip, cpu.limit(SEGMENT.cs));
    stack.commit();
    return enterRealCode(cpu, selector, eip);
  }
  returnTo(cpu, stack, selector, eip, released, VECTOR.stack);
}

/**
 * The part of RETF and IRET that follows their pops, in protected mode. On an outer stack, `released` more bytes go;
 * if its segment is not present, the exception is `absent`.
 */
export function returnTo(
  cpu: SystemState,
  stack: Stack,
  selector: number,
  eip: number,
  released: number,
  absent: number,
): void {
  const code = descriptorOf(cpu, selector);
  const level = rplOf(selector);
  if (level < cpu.cpl) throw faultOn(VECTOR.protection, selector);
  checkCode(code, selector, level, VECTOR.protection);
  if (level === cpu.cpl) return arrive(cpu, stack, selector, code, eip, level);
  const outer = popOuterStack(cpu, stack, level, absent);
  outer.skip(released);
  arrive(cpu, outer, selector, code, eip, level);
  dropInnerSegments(cpu);
}

/** The code that a call gate or an interrupt's gate leads to, and the privilege level at which it will run. */
export function targetOf(
  cpu: SystemState,
  gate: Descriptor,
  mayGoInward: boolean,
): { code: Descriptor; level: number } {
  const code = descriptorOf(cpu, gate.gateSelector);
  const level = mayGoInward && !code.isConforming ? Math.min(code.dpl, cpu.cpl) : cpu.cpl;
  checkCode(code, gate.gateSelector, level, VECTOR.protection);
  return { code, level };
}

/** Checks the offset, and then changes the registers. */
export function arrive(
  cpu: SystemState,
  stack: Stack,
  selector: number,
  code: Descriptor,
  eip: number,
  level: number,
): void {
  checkEip(eip, code.limit);
  // This write can fault, so it comes before any register changes.
  code.markAccessed();
  stack.commit();
  enterCode(cpu, selector, code, eip, level);
}

function passCallGate(cpu: SystemState, gate: Descriptor, isCall: boolean): void {
  const { code, level } = targetOf(cpu, gate, isCall);
  const bytes = gate.is386 ? 4 : 2;
  let stack = new Stack(cpu, bytes);
  if (level < cpu.cpl) {
    const outer = stack;
    stack = innerStack(cpu, level, bytes);
    stack.push(cpu.selector(SEGMENT.ss));
    stack.push(cpu.register(REGISTER.sp));
    const parameters = Array.from({ length: gate.gateParameters }, () => outer.pop());
    for (const parameter of parameters.reverse()) stack.push(parameter);
  }
  arrive(cpu, pushReturn(cpu, stack, isCall), gate.gateSelector, code, gate.gateOffset, level);
}

function pushReturn(cpu: SystemState, stack: Stack, isCall: boolean): Stack {
  if (!isCall) return stack;
  stack.push(cpu.selector(SEGMENT.cs));
  stack.push(cpu.eip);
  return stack;
}
