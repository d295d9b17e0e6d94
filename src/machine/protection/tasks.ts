import { FLAG, SEGMENT, SYSTEM_REGISTER, VECTOR, type SystemState } from "../v86/index.js";
import { Descriptor, TYPE, descriptorOf, faultOn, mustBePresent, rplOf, systemDescriptorOf } from "./descriptor.js";
import { checkCode, checkEip, enterCode, loadLdt, loadSegment, loadVirtual86, stackDescriptorOf } from "./segments.js";
import { commit } from "./segments.js";
import { Stack, type SlotBytes } from "./stack.js";

/** An interrupt nests tasks as a call does. */
type Cause = "jump" | "call" | "return";

/** Where a task state segment has EIP. EFLAGS, the registers, the selectors and the LDT follow, one to a slot. */
interface Format {
  bytes: SlotBytes;
  eip: number;
  segments: number;
  limit: number;
}

interface TaskState {
  eip: number;
  flags: number;
  registers: number[];
  /** Of all six segments. */
  selectors: number[];
  ldt: number;
}

/** The bits of EFLAGS that can be loaded. */
export const DEFINED_FLAGS = 0x277fd5;

const TASK_286: Format = { bytes: 2, eip: 0x0e, segments: 4, limit: 0x2b };
const TASK_386: Format = { bytes: 4, eip: 0x20, segments: 6, limit: 0x67 };
/** The other fields of a 386 task. Both kinds begin with the link. */
const FIELD = { cr3: 0x1c, trap: 0x64, portMap: 0x66 };
const REGISTERS = 8;
const { task: TR } = SYSTEM_REGISTER;

/** LTR. */
export function loadTaskRegister(cpu: SystemState, selector: number): void {
  const task = taskOf(cpu, selector, TYPE.task, VECTOR.protection);
  task.markBusy(true);
  cpu.load(TR, selector, task);
}

/** Whether the task's map lets a program use these ports. The processor always reads two bytes of it. */
export function arePortsOpen(cpu: SystemState, port: number, count: number): boolean {
  if (!cpu.isTask32 || cpu.limit(TR) < TASK_386.limit) return false;
  const offset = cpu.read(cpu.base(TR) + FIELD.portMap, 2) + (port >> 3);
  return offset < cpu.limit(TR) && ((cpu.read(cpu.base(TR) + offset, 2) >> (port & 7)) & ((1 << count) - 1)) === 0;
}

export function switchThroughGate(cpu: SystemState, gate: Descriptor, cause: Cause, errorCode?: number): void {
  const selector = gate.gateSelector;
  switchTask(cpu, selector, taskOf(cpu, selector, TYPE.task, VECTOR.protection), cause, errorCode);
}

/** IRET with the NT flag. */
export function returnToOuterTask(cpu: SystemState): void {
  const link = cpu.read(cpu.base(TR), 2);
  switchTask(cpu, link, taskOf(cpu, link, TYPE.busyTask, VECTOR.invalidTask), "return");
}

/** Until the task register changes, a fault is the old task's. From then on it is the new one's. */
export function switchTask(
  cpu: SystemState,
  selector: number,
  task: Descriptor,
  cause: Cause,
  errorCode?: number,
): void {
  const [from, to] = [cpu.isTask32 ? TASK_386 : TASK_286, task.is386 ? TASK_386 : TASK_286];
  const oldSelector = cpu.selector(TR);
  const lastSaved = slotOf(from, 2 + REGISTERS + from.segments) - 1;
  if (task.limit < to.limit) throw faultOn(VECTOR.invalidTask, selector);
  if (cpu.limit(TR) < lastSaved) throw faultOn(VECTOR.invalidTask, oldSelector);
  for (const offset of [0, to.limit]) cpu.touch(task.base + offset, false);
  for (const offset of [from.eip, lastSaved]) cpu.touch(cpu.base(TR) + offset, true);
  if (cause === "call") cpu.write(task.base, 2, oldSelector);
  else new Descriptor(cpu, cpu.gdtBase + (oldSelector & ~7)).markBusy(false);
  save(cpu, from, cause === "return" ? cpu.flags & ~FLAG.nestedTask : cpu.flags);

  const state = readState(cpu, task.base, to);
  const cr3 = task.is386 ? cpu.read(task.base + FIELD.cr3, 4) : undefined;
  const traps = task.is386 && (cpu.read(task.base + FIELD.trap, 2) & 1) !== 0;
  if (cause !== "return") task.markBusy(true);
  if (cause === "call") state.flags |= FLAG.nestedTask;
  cpu.load(TR, selector, task);
  cpu.noteTaskSwitch(cr3);
  resume(cpu, state);
  if (errorCode !== undefined) {
    const stack = new Stack(cpu, to.bytes);
    stack.push(errorCode);
    stack.commit();
  }
  checkEip(state.eip, cpu.limit(SEGMENT.cs));
  if (traps) cpu.trapTaskSwitch();
}

function taskOf(cpu: SystemState, selector: number, type: number, vector: number): Descriptor {
  const task = systemDescriptorOf(cpu, selector, type, vector);
  mustBePresent(task, selector);
  return task;
}

function slotOf({ eip, bytes }: Format, index: number): number {
  return eip + bytes * index;
}

function save(cpu: SystemState, format: Format, flags: number): void {
  const at = (index: number): number => cpu.base(TR) + slotOf(format, index);
  const registers = Array.from({ length: REGISTERS }, (_, index) => cpu.register(index));
  [cpu.eip, flags, ...registers].forEach((value, index) => cpu.write(at(index), format.bytes, value));
  for (let index = 0; index < format.segments; index++) cpu.write(at(2 + REGISTERS + index), 2, cpu.selector(index));
}

/** A 286 task sets the upper halves of the registers, and has no FS or GS. */
function readState(cpu: SystemState, base: number, format: Format): TaskState {
  const slot = (index: number, bytes = format.bytes): number => cpu.read(base + slotOf(format, index), bytes);
  const upper = format === TASK_286 ? 0xffff0000 : 0;
  return {
    eip: slot(0),
    flags: slot(1),
    registers: Array.from({ length: REGISTERS }, (_, index) => slot(2 + index) | upper),
    selectors: Object.values(SEGMENT).map((index) => (index < format.segments ? slot(2 + REGISTERS + index, 2) : 0)),
    ldt: slot(2 + REGISTERS + format.segments, 2),
  };
}

/** Loads every register, and only then checks the selectors, so that a handler finds them all. */
function resume(cpu: SystemState, { eip, flags, registers, selectors, ldt }: TaskState): void {
  const { cs, ss, ds, es, fs, gs } = SEGMENT;
  const { invalidTask } = VECTOR;
  registers.forEach((value, index) => cpu.setRegister(index, value));
  selectors.forEach((selector, register) => cpu.loadNull(register, selector));
  cpu.loadNull(SYSTEM_REGISTER.ldt, ldt);
  cpu.flags = flags & DEFINED_FLAGS;
  // With no stack yet, a fault must take its handler's from the task.
  cpu.cpl = 3;
  cpu.eip = eip;
  loadLdt(cpu, ldt, invalidTask, invalidTask);
  if (cpu.isVirtual86) {
    selectors.forEach((selector, register) => loadVirtual86(cpu, register, selector));
    cpu.eip = eip;
    return;
  }
  const level = rplOf(selectors[cs]!);
  const stack = descriptorOf(cpu, selectors[ss]!, invalidTask);
  // Here its presence counts before its privilege.
  if (stack.isWritable) mustBePresent(stack, selectors[ss]!, VECTOR.stack);
  commit(cpu, ss, selectors[ss]!, stackDescriptorOf(cpu, selectors[ss]!, level, invalidTask));
  cpu.cpl = level;
  for (const register of [ds, es, fs, gs]) loadSegment(cpu, register, selectors[register]!, invalidTask);
  const code = descriptorOf(cpu, selectors[cs]!, invalidTask);
  checkCode(code, selectors[cs]!, level, invalidTask);
  enterCode(cpu, selectors[cs]!, code, eip, level);
}
