import { DEBUG, FLAG, REGISTER, SEGMENT } from "../../../src/machine/v86/layout.js";
import { ALIAS, EXCEPTIONS, FIELD, GDT_BYTES, PLACE, SELECTOR } from "./layout.js";
import { KIND, PAGE, PORTS, TYPE, writeSlots, writeTask, type Gate, type Segment, type Task } from "./tables.js";
import { CR0, LANDING, type World } from "./world.js";

/** An instruction in one size of operands and addresses. */
export interface Stub {
  source: string;
  isWide: boolean;
  isAddress32: boolean;
  /** The linear address of its first byte, which a NOP precedes. */
  address: number;
}

/** In a source, `A`, `B` and `C` are AX, BX and CX, `W` is a word and `O` the prefix, each in the stub's size. */
export interface Scenario {
  topic: string;
  sources: string[];
  prepare(world: World, stub: Stub): void;
}

const { ax, cx, dx, bx, bp, si, di } = REGISTER;
const ALL_TYPES = Array.from({ length: 32 }, (_, type) => type);
const SEGMENT_TYPES = ALL_TYPES.slice(16);
const VECTOR = { invalidOpcode: 6, notPresent: 11, protection: 13, page: 14, free: EXCEPTIONS };
/** All that a program can set, but the trap flag. */
const ANY_FLAGS = 0x247ed5;
const RELEASED_BYTES = 8;

// prettier-ignore
export const SCENARIOS: Scenario[] = [
  {
    topic: "descriptors",
    sources: [
      "mov es,ax / mov cl,[es:B]", "mov es,ax / mov [es:B],C", "mov ss,ax / mov C,[ss:B]", "push A / O pop fs",
      "lgs C,[B]", "lar C,A", "lsl C,A", "verr ax", "verw ax", "arpl ax,cx",
    ],
    prepare: prepareDescriptor,
  },
  { topic: "descriptors", sources: ["lldt ax / sldt cx", "ltr ax / str cx"], prepare: prepareSystemDescriptor },
  {
    topic: "limits and paging",
    sources: [
      "mov cl,[B]", "mov [B],cl", "mov C,[B]", "mov [B],C", "add [B],C", "cmp [B],C", "xchg [B],C", "movzx C,byte [B]",
      "setc [B]", "push W [B]", "pop W [B]", "sldt [B]", "xor eax,eax / N xlatb", "lea C,[B+1]", "mov [es:B],C",
      "N lodsw", "N stosd", "N movsw", "N scasb", "N rep movsw", "N rep stosd", "N repne scasw", "N rep lodsb",
    ],
    prepare: prepareAccess,
  },
  {
    topic: "stacks",
    sources: [
      "push C", "pop C", "push W 1", "O pushf", "O popf", "O pusha", "O popa", "O leave", "O enter 6,0", "O enter 2,2",
      "mov C,[esp]", "mov [esp-2],C", "pop W [esp]",
    ],
    prepare: prepareStack,
  },
  {
    topic: "the end of the code",
    sources: [
      "jmp short $+9", "jc $+9", "jmp near W $+9", "call W $+9", "loop $+9", "jmp A", "call A", "O ret", "O ret 2",
      "mov C,1 / inc C", "mov cl,[cs:B]", "mov [cs:B],cl",
    ],
    prepare: prepareNear,
  },
  // The PUSH puts the stack's page in the TLB, which the quick path of a call needs.
  { topic: "far calls and gates", sources: ["jmp far W [B]", "call far W [B]", "push A / pop A / call far W [B]"], prepare: prepareFar },
  { topic: "far returns", sources: ["O retf", `O retf ${RELEASED_BYTES}`, "O iret"], prepare: prepareReturn },
  { topic: "interrupts", sources: [`int ${VECTOR.free}`, "ud2", "mov es,ax", "mov cl,[B]"], prepare: prepareInterrupt },
  { topic: "tasks", sources: ["jmp far W [B]", "call far W [B]", "O iret", `int ${VECTOR.free}`, "mov es,ax"], prepare: prepareTask },
  {
    topic: "privilege",
    sources: [
      "in al,dx", "in A,dx", "out dx,A", "cli", "sti", "clts", "mov ecx,cr3", "mov ecx,dr7", "mov dr2,ecx", "invlpg [B]",
      "smsw cx", "into", `int ${VECTOR.free + 1}`, "int1", "mov eax,80000010h / mov cr0,eax",
    ],
    prepare: preparePrivilege,
  },
];

function prepareDescriptor(world: World, stub: Stub): void {
  const { source, isAddress32 } = stub;
  const { random, cpl } = world;
  const offset = world.anyOffset(isAddress32);
  const isStack = source.startsWith("mov ss") && !random.oneIn(3);
  const segment = world.dataSegment(
    ALIAS.data,
    PLACE.data,
    offset,
    isStack ? cpl : random.pick([3, random.below(4)]),
    4,
  );
  if (!isStack) segment.type = random.pick(random.oneIn(3) ? ALL_TYPES : SEGMENT_TYPES);
  const entry = world.spoil({ ...segment, isBig: random.oneIn(2) });
  const selector = world.selectorFor(entry, isStack ? cpl : random.below(4));
  world.setRegister(ax, selector, false);
  world.setRegister(bx, offset, isAddress32);
  if (source.startsWith("lgs")) usePointer(world, stub, { selector, offset });
  if (random.oneIn(12)) world.task.ldt = 0;
}

function prepareSystemDescriptor(world: World, { source }: Stub): void {
  const type = source.startsWith("lldt") ? TYPE.ldt : world.random.pick([TYPE.task16, TYPE.task32]);
  const entry = { type, dpl: 0, base: world.linear(ALIAS.system, FIELD.OTHER_TASK), limit: 0x67 };
  world.setRegister(ax, world.selectorFor(world.spoil(entry, ALL_TYPES), world.random.below(4)), false);
}

function prepareAccess(world: World, stub: Stub): void {
  const { random, task } = world;
  const { isAddress32 } = stub;
  const at = random.oneIn(2) ? PLACE.data : PLACE.pageEnd - 4 + random.below(8);
  const rights = (): object => (random.oneIn(6) ? { type: random.pick([0x10, 0x14, TYPE.code]) } : {});
  const source = world.useData(SEGMENT.ds, ALIAS.data, at, isAddress32, 6, rights());
  const target = world.useData(SEGMENT.es, ALIAS.data, at + random.pick([0, 16]), isAddress32, 6, rights());
  if (!world.isVirtual86 && random.oneIn(20)) task.selectors[random.pick([SEGMENT.ds, SEGMENT.es])] = 1;
  world.setRegister(bx, (stub.source.includes("es:") ? target : source).offset, isAddress32);
  world.setRegister(si, source.offset, isAddress32);
  world.setRegister(di, target.offset, isAddress32);
  if (stub.source.includes("rep")) world.setRegister(cx, random.below(6), isAddress32);
  if (random.oneIn(3)) task.flags |= FLAG.direction;
  addHazards(world, stub, ALIAS.data, source.at);
}

function prepareStack(world: World, stub: Stub): void {
  const { random, task, group } = world;
  const top = world.useStack(random.oneIn(2) ? PLACE.stack : PLACE.pageEnd - 4 + random.below(8), 10);
  world.setRegister(bp, task.registers[REGISTER.sp]! + 4, group.isStack32);
  if (stub.source.includes("[esp") && !group.isStack32) task.registers[REGISTER.sp]! &= 0xffff;
  if (stub.source.includes("popf")) world.record.writeUInt32LE((anyFlags(world) | trapNowAndThen(world)) >>> 0, top);
  if (!stub.source.includes("enter")) addHazards(world, stub, ALIAS.stack, top);
}

/** Now and then: pages with fewer rights, the alignment check, breakpoints near `at`, or the trap flag. */
function addHazards(world: World, { address }: Stub, alias: number, at: number): void {
  const { random, record, task } = world;
  const rights = (): number => random.pick([PAGE.all, random.below(8)]);
  if (random.oneIn(3)) world.setPages(alias, rights(), rights());
  const checksAlignment = random.oneIn(5);
  const cr0 = CR0.usual | (random.oneIn(2) ? CR0.writeProtect : 0) | (checksAlignment ? CR0.alignmentMask : 0);
  record.writeUInt32LE(cr0 >>> 0, FIELD.CR0);
  if (random.oneIn(checksAlignment ? 1 : 8)) task.flags |= FLAG.alignmentCheck;
  if (!random.oneIn(4)) return;
  task.eip++;
  task.flags |= trapNowAndThen(world) | (random.oneIn(2) ? FLAG.resume : 0);
  const condition = random.pick([1, 3]) | (random.pick([0, 1, 3]) << 2);
  const enables = random.pick([2, 2, 2, 1]) | (random.oneIn(4) ? 8 : 0);
  writeSlots(record, FIELD.DR0, [world.linear(alias, at) - 4 + random.below(8), enables & 8 ? address : 0], 4);
  record.writeUInt32LE(enables | (condition << 16), FIELD.DR7);
}

function prepareNear(world: World, { source, address, isWide, isAddress32 }: Stub): void {
  const { random, task } = world;
  const type = TYPE.code & ~(random.oneIn(4) ? KIND.open : 0);
  world.startAt(address - 1, 1 + random.below(13), type);
  world.record[FIELD.IS_NEAR_END] = 1;
  const target = task.eip + 10 + (isWide && !world.group.is32 && random.oneIn(4) ? 0x10000 : 0);
  world.setRegister(ax, target, isWide);
  world.setRegister(bx, task.eip + random.below(13), isAddress32);
  world.setRegister(cx, 1 + random.below(2), true);
  const top = world.useStack(PLACE.stack);
  if (source.includes("ret")) writeSlots(world.record, top, [target], isWide ? 4 : 2);
}

function prepareFar(world: World, stub: Stub): void {
  const { random, cpl } = world;
  world.useStack(PLACE.stack, random.oneIn(4) ? 10 : 0);
  // Through a gate, Bochs pushes only SP of a 16-bit stack, where the manuals have ESP.
  if (!world.group.isStack32) world.task.registers[REGISTER.sp]! &= 0xffff;
  if (world.isVirtual86) return usePointer(world, stub, realLanding(world, stub.isWide));
  if (random.oneIn(3)) return usePointer(world, stub, world.landing(cpl, stub.isWide));
  const gate = gateTo(world, TYPE.callGate16);
  const selector = world.selectorFor({ ...gate, parameters: random.below(4) }, random.below(cpl + 1));
  usePointer(world, stub, { selector, offset: random.below(0x10000) });
}

function prepareReturn(world: World, { source, isWide }: Stub): void {
  const { random, cpl } = world;
  const bytes = isWide ? 4 : 2;
  const isIret = source.includes("iret");
  // Of the slot that holds SS, Bochs checks only two bytes. Nor does its IRET check EIP in virtual 8086 mode.
  world.grain = bytes;
  const top = world.useStack(PLACE.stack, random.oneIn(4) ? 24 : 0);
  const toVirtual86 = isIret && isWide && cpl === 0 && random.oneIn(2);
  const level = random.oneIn(10) ? random.below(4) : cpl + random.below(4 - cpl);
  const { selector, offset } =
    world.isVirtual86 || toVirtual86 ? realLanding(world, isWide && !isIret) : world.landing(level, isWide);
  const flags =
    anyFlags(world) | trapNowAndThen(world) | (toVirtual86 || (cpl > 0 && random.oneIn(4)) ? FLAG.virtual86 : 0);
  const between = isIret ? [flags] : Array<number>(source.endsWith("retf") ? 0 : RELEASED_BYTES / bytes).fill(0);
  writeSlots(world.record, top, [offset, selector, ...between, ...world.otherStack(level, isWide)], bytes);
  if (world.isVirtual86) return;
  const kept = { type: random.pick([TYPE.data, TYPE.code, TYPE.code | KIND.conforming]), base: 0, limit: 0 };
  world.task.selectors[SEGMENT.es] = world.add({ ...kept, dpl: cpl + random.below(4 - cpl) });
}

function prepareInterrupt(world: World, stub: Stub): void {
  const { random } = world;
  world.useStack(PLACE.stack, random.oneIn(4) ? 16 : 0);
  const vector = provoke(world, stub);
  world.setGate(vector, gateTo(world, random.pick([TYPE.interruptGate16, TYPE.trapGate16])));
  if (random.oneIn(3)) world.task.flags |= FLAG.nestedTask;
}

/** Makes the stub raise an interrupt, and gives its vector. */
function provoke(world: World, { source, isAddress32 }: Stub): number {
  if (source.startsWith("int")) return VECTOR.free;
  if (source === "ud2") return VECTOR.invalidOpcode;
  if (source.includes("[")) {
    world.setRegister(bx, world.useData(SEGMENT.ds, ALIAS.data, PLACE.data, isAddress32).offset, isAddress32);
    world.setPages(ALIAS.data, 0, 0);
    return VECTOR.page;
  }
  const isAbsent = world.random.oneIn(2);
  world.setRegister(
    ax,
    isAbsent ? world.add({ type: TYPE.data, dpl: 3, base: 0, limit: 0, isAbsent }) : GDT_BYTES,
    false,
  );
  return isAbsent ? VECTOR.notPresent : VECTOR.protection;
}

/** A gate to this level or an inner one, for which the task gets a stack. The task may be a 286's. */
function gateTo(world: World, type16: number): Gate {
  const { random, cpl, task, group } = world;
  const isWide = random.oneIn(2);
  const level = world.isVirtual86 && !random.oneIn(8) ? 0 : random.below(random.oneIn(10) ? 4 : cpl + 1);
  const is286 = group.kind === "segmented" && !group.isStack32 && !group.is32;
  const isTask16 = is286 && !(isWide && type16 === TYPE.callGate16) && random.oneIn(2);
  if (isTask16) world.taskSegment.type = TYPE.task16;
  if (level < 3) task.stacks[level] = world.otherStack(level, !isTask16);
  if (random.oneIn(12)) world.setPages(ALIAS.system, random.pick([0, 1, PAGE.all]), random.pick([0, 1, 3]));
  const gate = { type: type16 | (isWide ? KIND.wide : 0), dpl: random.pick([3, cpl]), ...world.landing(level, isWide) };
  return world.spoil({ ...gate, selector: gate.selector ^ random.below(4) });
}

function prepareTask(world: World, stub: Stub): void {
  const { random, task } = world;
  const isReturn = stub.source.includes("iret");
  if (world.isVirtual86 && !stub.source.startsWith("int")) return (isReturn ? prepareReturn : prepareFar)(world, stub);
  const is32 = random.oneIn(2);
  const type = (is32 ? TYPE.task32 : TYPE.task16) | (isReturn !== random.oneIn(12) ? KIND.busy : 0);
  const limit = (is32 ? 0x67 : 0x2b) - Number(random.oneIn(12));
  const segment: Segment = { type, dpl: 3, base: world.linear(ALIAS.system, FIELD.OTHER_TASK), limit };
  const selector = world.selectorFor(world.spoil(segment), random.below(4), random.oneIn(16));
  writeTask(world.record, FIELD.OTHER_TASK, otherTask(world, is32), is32);
  if (random.oneIn(20)) world.setPages(ALIAS.system, 0, 0);
  const gate = world.spoil({ type: TYPE.taskGate, dpl: 3, selector });
  if (isReturn) Object.assign(task, { link: selector, flags: task.flags | FLAG.nestedTask });
  else if (!stub.source.includes("far")) world.setGate(provoke(world, stub), gate);
  else usePointer(world, stub, { selector: random.oneIn(2) ? selector : world.selectorFor(gate, 0), offset: 0 });
}

function otherTask(world: World, is32: boolean): Task {
  const { random } = world;
  const level = random.below(4);
  const isVirtual86 = is32 && random.oneIn(5);
  const { selector, offset } = isVirtual86 ? realLanding(world, false) : world.landing(level, is32);
  const [pointer, stack] = isVirtual86 ? [0x100, 0x6000] : world.otherStack(level, is32);
  const data = world.selectorFor(world.spoil({ type: TYPE.data, dpl: 3, base: 0, limit: 0 }, ALL_TYPES), level);
  const registers = Array.from({ length: 8 }, (_, index) => (index === REGISTER.sp ? pointer : random.below(2 ** 32)));
  return {
    eip: offset,
    flags: anyFlags(world) | (isVirtual86 ? FLAG.virtual86 : 0),
    registers,
    selectors: [random.pick([0, data]), selector, stack, random.pick([0, data]), random.pick([0, data]), 0],
    ldt: random.oneIn(10) ? random.pick([0, data, GDT_BYTES, SELECTOR.DATA]) : world.task.ldt,
    stacks: world.task.stacks,
    traps: random.oneIn(8),
  };
}

function preparePrivilege(world: World, { source }: Stub): void {
  const { random, record } = world;
  world.setRegister(dx, PORTS.first + random.below(6), false);
  writeSlots(record, FIELD.TASK + PORTS.mapOffset, [random.oneIn(2) ? 0 : 1 << random.below(12)], 2);
  world.taskSegment.limit = PORTS.mapOffset - 1 + random.pick([0, 1, 2, 2, 2]);
  if (source.includes("dr") && world.cpl === 0 && random.oneIn(2)) record.writeUInt32LE(DEBUG.generalDetect, FIELD.DR7);
}

function usePointer(world: World, { isWide, isAddress32 }: Stub, target: { selector: number; offset: number }): void {
  const { offset, at } = world.useData(SEGMENT.ds, ALIAS.data, PLACE.pointer, isAddress32);
  world.setRegister(bx, offset, isAddress32);
  writeSlots(world.record, at, [target.offset, target.selector], isWide ? 4 : 2);
}

function realLanding({ random, page }: World, mayBeBeyond: boolean): { selector: number; offset: number } {
  return { selector: page >> 4, offset: LANDING + (mayBeBeyond && random.oneIn(3) ? 0x10000 : 0) };
}

function anyFlags({ random }: World): number {
  return random.below(2 ** 22) & ANY_FLAGS;
}

function trapNowAndThen({ random }: World): number {
  return random.oneIn(5) ? FLAG.trap : 0;
}
