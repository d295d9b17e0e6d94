import { FLAG, Fault, SEGMENT, SYSTEM_REGISTER, VECTOR, type SystemState } from "../v86/index.js";
import { TYPE, descriptorOf, dplOf, faultOn, findDescriptor, isConforming, isNull } from "./descriptor.js";
import { mustBePresent, rplOf, systemDescriptorOf, type Descriptor } from "./descriptor.js";

/** In the order in which a return to virtual 8086 mode pops them. */
export const DATA_SEGMENTS = [SEGMENT.es, SEGMENT.ds, SEGMENT.fs, SEGMENT.gs];
/** Writable data at privilege level 3. */
const VIRTUAL_86_ACCESS = 0xf3;
const REAL_MODE_ACCESS = 0x93;
const WITH_LIMIT: number[] = [TYPE.task, TYPE.ldt, TYPE.busyTask];
const WITH_RIGHTS = [...WITH_LIMIT, TYPE.callGate, TYPE.taskGate];
const RIGHTS_MASK = 0x00ffff00;

/** MOV, POP or LDS and its kin, in protected mode. A task switch raises another `vector`. */
export function loadSegment(cpu: SystemState, register: number, selector: number, vector: number): void {
  if (register === SEGMENT.ss)
    return commit(cpu, register, selector, stackDescriptorOf(cpu, selector, cpu.cpl, vector));
  if (isNull(selector)) return cpu.loadNull(register, selector);
  const descriptor = descriptorOf(cpu, selector, vector);
  if (!descriptor.isReadable || !descriptor.isVisible(cpu.cpl, selector)) throw faultOn(vector, selector);
  mustBePresent(descriptor, selector);
  commit(cpu, register, selector, descriptor);
}

/** Raises `vector` unless it is a stack for this privilege level, and `absent` if it is not present. */
export function stackDescriptorOf(
  cpu: SystemState,
  selector: number,
  level: number,
  vector: number,
  absent: number = VECTOR.stack,
): Descriptor {
  const descriptor = descriptorOf(cpu, selector, vector);
  if (rplOf(selector) !== level || !descriptor.isWritable || descriptor.dpl !== level) throw faultOn(vector, selector);
  mustBePresent(descriptor, selector, absent);
  return descriptor;
}

/** Raises `vector` unless it is code that can run at this privilege level. */
export function checkCode(descriptor: Descriptor, selector: number, level: number, vector: number): void {
  const fits = descriptor.isConforming ? descriptor.dpl <= level : descriptor.dpl === level;
  if (!descriptor.isCode || !fits) throw faultOn(vector, selector);
  mustBePresent(descriptor, selector);
}

export function checkEip(eip: number, limit: number): void {
  if (eip > limit) throw new Fault(VECTOR.protection);
}

export function commit(cpu: SystemState, register: number, selector: number, descriptor: Descriptor): void {
  descriptor.markAccessed();
  cpu.load(register, selector, descriptor);
}

/** The last step of a transfer, once all is checked. */
export function enterCode(cpu: SystemState, selector: number, code: Descriptor, eip: number, level: number): void {
  commit(cpu, SEGMENT.cs, (selector & ~3) | level, code);
  cpu.cpl = level;
  cpu.eip = eip;
}

/** In real and virtual 8086 mode, where the limit stays as it is. */
export function enterRealCode(cpu: SystemState, selector: number, eip: number): void {
  const limit = cpu.limit(SEGMENT.cs);
  const access = cpu.isRealMode ? REAL_MODE_ACCESS : VIRTUAL_86_ACCESS;
  cpu.load(SEGMENT.cs, selector, { base: selector << 4, limit, access, isBig: false });
  cpu.eip = eip;
}

export function loadVirtual86(cpu: SystemState, register: number, selector: number): void {
  cpu.load(register, selector, { base: selector << 4, limit: 0xffff, access: VIRTUAL_86_ACCESS, isBig: false });
}

/** After a return to an outer level, which must not keep the inner one's data. */
export function dropInnerSegments(cpu: SystemState): void {
  for (const register of DATA_SEGMENTS) {
    const access = cpu.access(register);
    if (dplOf(access) < cpu.cpl && !isConforming(access)) cpu.loadNull(register, 0);
  }
}

/** LLDT. A task switch raises other exceptions. */
export function loadLdt(cpu: SystemState, selector: number, vector: number, absent: number): void {
  if (isNull(selector)) return cpu.loadNull(SYSTEM_REGISTER.ldt, selector);
  const descriptor = systemDescriptorOf(cpu, selector, TYPE.ldt, vector);
  mustBePresent(descriptor, selector, absent);
  cpu.load(SYSTEM_REGISTER.ldt, selector, descriptor);
}

/** LAR. */
export function accessRightsOf(cpu: SystemState, selector: number): number | undefined {
  const descriptor = verify(cpu, selector, ({ isSegment, type }) => isSegment || WITH_RIGHTS.includes(type));
  return descriptor && descriptor.high & RIGHTS_MASK;
}

/** LSL. */
export function limitOf(cpu: SystemState, selector: number): number | undefined {
  return verify(cpu, selector, ({ isSegment, type }) => isSegment || WITH_LIMIT.includes(type))?.limit;
}

/** Sets the zero flag, and gives the descriptor, if the program may see it and it is of the wanted kind. */
export function verify(
  cpu: SystemState,
  selector: number,
  isWanted: (descriptor: Descriptor) => boolean,
): Descriptor | undefined {
  const descriptor = findDescriptor(cpu, selector);
  const isValid = descriptor !== undefined && descriptor.isVisible(cpu.cpl, selector) && isWanted(descriptor);
  cpu.flags = (cpu.flags & ~FLAG.zero) | (isValid ? FLAG.zero : 0);
  return isValid ? descriptor : undefined;
}
