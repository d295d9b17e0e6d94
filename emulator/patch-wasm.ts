import { readFileSync } from "node:fs";
import { compile } from "watr";
import * as layout from "../src/machine/v86/layout.js";
import { commonSegments } from "./checks/common-segments.js";
import { checkedCompiler } from "./checks/compiled.js";
import { checkedInterpreter } from "./checks/execute.js";
import { listWrites } from "./decoder/writes.js";
import { debugChecks } from "./checks/debug.js";
import { ownInstructions } from "./checks/instructions.js";
import { segmentLimits } from "./checks/limits.js";
import { systemCalls } from "./checks/system.js";
import { undefinedFlags } from "./checks/undefined-flags.js";
import { coverageHooks } from "./coverage.js";
import { decoderCache } from "./decoder/cache.js";
import { MAX_INSTRUCTION_BYTES, decoder, prefixTable } from "./decoder/decode.js";
import { formTable } from "./decoder/forms.js";
import { interpreters } from "./interpreter/interpreter.js";
import { repeatWrappers } from "./repeat.js";
import { SECTION, addData, readWasm, signed, unsigned, writeWasm, type WasmFile } from "./wasm-file.js";
import { commonX87 } from "./x87.js";

const RELOCATED_WIDTH = 5;
/** Enough for the deepest call below the interpreter, which is the compiler's. */
const STACK_RESERVE = 0x20000;

/** v86's processor with our hooks linked in. */
export function patchWasm(original: Buffer): Buffer {
  const file = readWasm(original);
  const written = ["run-loop", "breakpoints", "careful", "interrupts", "memory"].map((name) =>
    readFileSync(new URL(`hooks/${name}.wat`, import.meta.url), "utf8"),
  );
  const checks = [
    checkedInterpreter,
    listWrites,
    checkedCompiler,
    commonSegments,
    debugChecks,
    ownInstructions,
    segmentLimits,
    undefinedFlags,
    systemCalls,
  ];
  const generated = [interpreters, coverageHooks, commonX87, decoder, decoderCache, ...checks].map((generate) =>
    generate(),
  );
  link(file, [...written, ...generated, repeatWrappers(file.functions.map(({ name }) => name))].join("\n"));
  addData(file, layout.FORMS, formTable());
  addData(file, layout.TRANSIENT.IS_PREFIX, prefixTable());
  editBodies(file);
  const pages = unsigned(layout.MEMORY_PAGES);
  file.sections.set(SECTION.memory, Buffer.concat([hex("01 01"), pages, pages]));
  return writeWasm(file);
}

/** The hooks are assembled behind a declaration of each of v86's functions and types, so that all indices agree. */
function link(file: WasmFile, hooks: string): void {
  const text = hooks
    .replace(/;;.*/g, "")
    .replace(/@(\w+)/g, (_, name: string) => String(constant(name)))
    .replace(/\$v86\.(\w+)/g, (_, name: string) => String(indexOf(file, name)))
    .replaceAll("$old.", "$new.");
  const declarations = [
    ...file.types.map((type) => `(type (func ${type}))`),
    ...file.functions.map(({ type }) => `(import "" "" (func (type ${type})))`),
    "(memory 1) (global $stack_pointer (mut i32) (i32.const 0))",
  ];
  const assembled = readWasm(Buffer.from(compile(`(module ${declarations.join("\n")} ${text})`)));
  const names = [...text.matchAll(/\(func \$([\w.]+)/g)].map(([, name]) => name);
  file.sections.set(SECTION.type, assembled.sections.get(SECTION.type) ?? Buffer.of(0));
  for (const [index, hook] of assembled.functions.slice(file.functions.length).entries()) {
    hook.name = names[index] ?? "";
    const replaced = hook.name.startsWith("new.") && file.functions[indexOf(file, hook.name.slice("new.".length))];
    // The two trade bodies, so v86's callers reach the hook, and the hook's call of itself reaches v86's code.
    if (replaced) [replaced.body, hook.body, hook.name] = [hook.body, replaced.body, hook.name.replace("new", "old")];
    file.functions.push(hook);
  }
  file.exports.push(...assembled.exports);
}

function editBodies(file: WasmFile): void {
  const call = (name: string, width = 1): Buffer => Buffer.concat([hex("10"), unsigned(indexOf(file, name), width)]);
  const i32 = (value: number): Buffer => Buffer.concat([hex("41"), signed(value)]);
  const edit = (name: string, from: Buffer[], to: Buffer[], times = 1): void => {
    const target = file.functions[indexOf(file, name)];
    const parts = target?.body?.toString("latin1").split(Buffer.concat(from).toString("latin1")) ?? [];
    if (!target || parts.length !== times + 1) throw new Error(`v86's ${name} is not as the build expects.`);
    target.body = Buffer.from(parts.join(Buffer.concat(to).toString("latin1")), "latin1");
  };
  const [and, lessThan, setStack] = [hex("71"), hex("49"), Buffer.concat([hex("24"), unsigned(0, RELOCATED_WIDTH)])];

  // flags & ~TF
  const setters = { instr16_9D: 1, instr32_9D: 1, "old.iret": 2, update_eflags: 1 };
  for (const [name, times] of Object.entries(setters))
    edit(name, [i32(~layout.FLAG.trap), and], [call("keep_trap_flag")], times);
  // With paging off: physical = address & ~0FFFh
  edit("old.do_page_walk", [i32(-4096), and, hex("21 02 41 01 21 0a")], [call("gate_a20"), hex("21 02 41 01 21 0a")]);
  // memory.grow; local.tee 4
  edit("malloc", [hex("40 00 22 04")], [call("grow"), hex("22 04")]);
  // main_loop reads no clock, and returns after one block instead of 100,003 instructions.
  edit("main_loop", [call("microtick", RELOCATED_WIDTH), hex("21 01")], []);
  const leave = [hex("1a 20 00"), i32(64), hex("6a"), setStack, hex("44 0000000000000000 0f")];
  edit("main_loop", [i32(100_003), lessThan, hex("0d 00")], leave);
  // STI runs the next instruction by recursion. A page full of them traps here, before the stack runs into v86's variables.
  const frame = [i32(6016), hex("6b 22 01"), setStack];
  const guard = [hex("20 01"), i32(layout.V86.STACK_BOTTOM + STACK_RESERVE), lessThan, hex("04 40 00 0b")];
  edit("old.interpreter3run", frame, [...frame, ...guard]);
}

/** By its plain name, or by the last part of its Rust symbol. */
function indexOf({ functions }: WasmFile, name: string): number {
  const plain = functions.findIndex((candidate) => candidate.name === name);
  if (plain >= 0) return plain;
  const symbol = new RegExp(`^_R.*\\d${name}(Cs\\w+_3std)?$`);
  const found = functions.flatMap((candidate, index) => (symbol.test(candidate.name) ? [index] : []));
  if (found.length !== 1 || found[0] === undefined) throw new Error(`v86 has ${found.length} functions named ${name}.`);
  return found[0];
}

function constant(name: string): number {
  const prefixed = (prefix: string, values: object): [string, unknown][] =>
    Object.entries(values).map(([key, value]) => [
      prefix + key.replace(/(?<=[a-z])(?=[A-Z])|-/g, "_").toUpperCase(),
      value,
    ]);
  const { V86, HOOK, TRANSIENT, HOST_CALL, MARK, STOP, SPEED, GAP, FLAG, CR0, TLB, DEBUG, VECTOR, ...sizes } = layout;
  const all = [
    ...prefixed("", { MAX_INSTRUCTION_BYTES, ...sizes, ...V86, ...HOOK, ...TRANSIENT }),
    ...prefixed("HOST_CALL_", HOST_CALL),
    ...prefixed("MARK_", MARK),
    ...prefixed("FLAG_", FLAG),
    ...prefixed("CR0_", CR0),
    ...prefixed("DEBUG_", DEBUG),
    ...prefixed("VECTOR_", VECTOR),
    ...prefixed("TLB_", TLB),
    ...prefixed("STOP_", STOP),
    ...prefixed("SPEED_", SPEED),
    ...prefixed("GAP_", GAP),
  ];
  const value = new Map(all).get(name);
  if (typeof value !== "number") throw new Error(`A hook names @${name}, which layout.ts lacks.`);
  return value;
}

function hex(text: string): Buffer {
  return Buffer.from(text.replaceAll(" ", ""), "hex");
}
