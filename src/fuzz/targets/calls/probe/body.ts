import { hex } from "../../../../support/hex.js";
import { changeableRegisters } from "../../../../calls/clobbers.js";
import { DOS } from "../../../../calls/table/index.js";
import type { Register } from "../../../../calls/table/types.js";
import {
  ARENA_PARAGRAPHS,
  JUNK,
  REPLY,
  entriesOf,
  isBlock,
  isVariable,
  savedRegister,
  specOf,
  variablesNeeded,
  type Pointer,
} from "../case.js";
import type { Difference } from "../run/compare.js";
import { OK, failsBy, outcomeOf } from "../../../../calls/conventions.js";
import type { PlannedCall, PlannedStep } from "../run/plan.js";
import type { CaseRun } from "../run/sides.js";
import { FAR_CALL, axOf, isDosFunction, routineOf, vectorOf } from "../functions.js";
import { asOwnProcess } from "../own-process.js";
import { pointerLines } from "./pointer.js";
import { ProbeData } from "./data.js";
import { handlerLines } from "./handlers.js";
import { addressOf, inlineText, mayChangeDs, operandsOf } from "./operands.js";
import { showLines } from "./show.js";
import { byteList, isPlain, numeral, withOffset } from "./syntax.js";
import { linesBefore } from "./watch.js";

/** What a probe is to do. */
export interface Script {
  run: CaseRun;
  /** The fields to print. */
  shown: Difference[];
  /** The steps after which to print them, with their labels. */
  labels: Map<number, string>;
  /** Says what to print at each of those steps, where that is not the same for all. */
  narrate?(index: number, data: ProbeData): Narration;
}

export interface Narration {
  /** Lines around the call. They may change any register. */
  before: string[];
  after: string[];
  /** The registers that must hold the interpreter's junk. */
  junk: string[];
}

/** What the interpreter does and a probe seldom needs. */
export interface Fidelity {
  loadsJunk: boolean;
  takesAllMemory: boolean;
  /** Handles and segments are kept in memory, though a register still has them. */
  storesVariables: boolean;
}

const ABSOLUTE_DISK = [0x25, 0x26];
const [CREATE, WRITE, CLOSE] = [0x3c, 0x40, 0x3e];

/** The lines of a probe after its include, not yet laid out. */
export function bodyOf(script: Script, fidelity: Fidelity): string[] {
  // Which variables must be stored is known only once their uses have been seen.
  const stored = new Set<string>();
  new BodyWriter(script, fidelity, stored).write();
  return new BodyWriter(script, fidelity, stored).write();
}

class BodyWriter {
  readonly #lines: string[] = [];
  readonly #data = new ProbeData();
  /** The variable that each register is known to hold. */
  readonly #holds = new Map<string, string>();
  #isEsOwn = true;

  constructor(
    private readonly script: Script,
    private readonly fidelity: Fidelity,
    private readonly stored: Set<string>,
  ) {}

  write(): string[] {
    const { run, labels } = this.script;
    const steps = run.steps.slice(0, this.script.narrate ? undefined : Math.max(...labels.keys()) + 1);
    for (let index = 0; index < steps.length;) index += this.#makeFile(steps, index) || this.#step(steps, index);
    const written = run.case.steps.slice(0, steps.length);
    if (asOwnProcess(written) !== written) this.#lines.push("dos 50h, bx=cs ; so that the exit ends this process");
    const { setUp, routines } = handlerLines(this.script, this.#data);
    const after = [...routines, ...this.#data.lines()];
    return [...setUp, ...this.#lines, ...(after.length > 0 ? ["finish", ...after] : [])];
  }

  /** Gives the number of steps that it has written. */
  #step(steps: PlannedStep[], index: number): number {
    const step = steps[index]!;
    if (step.kind === "call") {
      if (this.script.run.logs[0].calls.has(index)) this.#call(step, index, index === steps.length - 1);
    } else if (step.kind === "poke") {
      const address = withOffset(this.#data.block(step.block), step.offset);
      this.#lines.push(`mov ${step.bytes === 1 ? "byte" : "word"} [${address}], ${step.value}`);
    } else {
      this.#holds.clear();
      this.#lines.push(...(step.kind === "keys" ? typingLines(step.text) : this.#arenaLines()));
    }
    return 1;
  }

  #arenaLines(): string[] {
    const shrink = `dos 4Ah, ${this.#isEsOwn ? "" : "es=cs, "}bx=${numeral(ARENA_PARAGRAPHS.own)}`;
    if (!this.fidelity.takesAllMemory) return [shrink];
    const label = `take${this.#lines.length}`;
    const grow = `dos 4Ah, ${this.#isEsOwn ? "" : "es=cs, "}bx=${numeral(ARENA_PARAGRAPHS.end)}`;
    return [
      grow,
      `${label}: dos 48h, bx=-1 ; so that every system has the same memory left`,
      "dos 48h",
      `jnc ${label}`,
      shrink,
    ];
  }

  /** Writes a plain create, write and close as one line. Gives the number of steps, or 0. */
  #makeFile(steps: PlannedStep[], index: number): number {
    const isPlainCall = (at: number, fn: number): PlannedCall | undefined => {
      const step = steps[at];
      const isSuitable = step?.kind === "call" && step.fn === fn && !needsInstructions(step) && !step.withOtherEs;
      return isSuitable && this.#isSetUp(at, fn) ? step : undefined;
    };
    const create = isPlainCall(index, CREATE);
    const write = isPlainCall(index + 1, WRITE);
    const count = write ? 3 : 2;
    const close = isPlainCall(index + count - 1, CLOSE);
    const path = inlineText(create?.args.DX, 0);
    if (create?.args.CX !== 0 || !close || path === undefined) return 0;
    const usesHandle = (step: PlannedStep): boolean =>
      step.kind === "call" && variablesNeeded(step).includes(create.saves ?? "");
    const content = write ? contentOf(write) : "";
    if (
      content === undefined ||
      ![write ?? close, close].every(usesHandle) ||
      steps.slice(index + count).some(usesHandle)
    )
      return 0;
    this.#lines.push(`make_file "${path}"${content}`);
    return count;
  }

  #isSetUp(index: number, fn: number): boolean {
    const { run, labels } = this.script;
    const calls = run.logs.map((log) => log.calls.get(index));
    const succeeds = calls.every((call) => call && outcomeOf(specOf(fn), call.before, call.after) === OK);
    return succeeds && failsBy(specOf(fn)) === "carry" && !labels.has(index);
  }

  #call(call: PlannedCall, index: number, isLast: boolean): void {
    const { shown, labels } = this.script;
    const label = labels.get(index);
    const narration = label === undefined ? undefined : this.script.narrate?.(index, this.#data);
    this.#lines.push(...(narration?.before ?? []));
    if (narration?.before.length || narration?.junk.length) this.#holds.clear();
    if (call.setsDta) {
      this.#lines.push(`dos 1Ah, dx=${addressOf(call.dta ?? 0, call, this.#data)}`);
      this.#holds.delete("AX");
    } else if (call.dta !== undefined) addressOf(call.dta, call, this.#data);
    if (call.reply) this.#lines.push(`mov byte [reply], ${REPLY[call.reply]} ; ${call.reply}`);
    for (const [at, offset, word] of call.stores ?? [])
      this.#lines.push(`mov word [${withOffset(addressOf(at, call, this.#data), offset)}], ${numeral(word)}`);
    const isVerdict =
      label !== undefined && shown[0]?.field.group === "outcome" && failsBy(specOf(call.fn)) === "carry";
    if (call.target) this.#storePointer(call.target, this.#data.farPointer("target"), call);
    this.#lines.push(...this.#callLines(call, index, isVerdict ? label : undefined, narration?.junk));
    this.#noteRegisters(call);
    if (call.keeps) this.#storePointer(call.keeps.pointer, this.#data.block(call.keeps.in), call);
    if (narration) {
      this.#lines.push(...narration.after);
      if (narration.after.some((line) => !line.startsWith("show"))) {
        this.#holds.clear();
        this.#isEsOwn = false;
      }
    } else if (label !== undefined && (!isVerdict || needsInstructions(call))) {
      const show = (): string[] => showLines(`"${label}"`, shown, call, (value) => addressOf(value, call, this.#data));
      this.#lines.push(...(isVerdict ? verdictLines(label, index) : show()));
      for (const register of shown[0]?.field.group === "extended" ? [...this.#holds.keys()] : ["AX", "DI", "ES"])
        this.#holds.delete(register);
      this.#isEsOwn = false;
    }
    if (isLast) return;
    if (call.withDirection) this.#lines.push("cld");
    if (mayChangeDs(call)) this.#lines.push("push cs", "pop ds");
  }

  /** Changes no register and no flag. */
  #storePointer(pointer: Pointer, label: string, call: PlannedCall): void {
    const load = pointerLines(pointer, (value) => addressOf(value, call, this.#data));
    const store = [`mov [cs:${label}], di`, `mov [cs:${label}+2], es`];
    this.#lines.push("pushf", "push es", "push di", ...load, ...store, "pop di", "pop es", "popf");
  }

  /** The call itself, once its registers are loaded. It leaves the stack as it finds it. */
  #instructions({ fn, pushes }: PlannedCall): string[] {
    const [vector, symbol] = [vectorOf(fn), routineOf(fn)];
    if (symbol !== undefined) return [`call ${this.#data.symbol(symbol)}`];
    if (vector === undefined) return fn === FAR_CALL ? ["call far [cs:target]"] : [];
    const isLeftOnStack = pushes !== undefined || ABSOLUTE_DISK.includes(vector);
    return [`int ${numeral(vector)}`, ...(isLeftOnStack ? [`pop word [cs:${this.#data.word("stack_word")}]`] : [])];
  }

  #callLines(call: PlannedCall, index: number, verdictLabel: string | undefined, junk: string[] = []): string[] {
    const { shown, labels } = this.script;
    const kept = labels.has(index)
      ? shown
          .filter(({ field }) => field.group === "kept")
          .map(({ field }) => field.name)
          .concat(junk)
      : [];
    const showsInput =
      labels.has(index) &&
      shown.some(({ field }) => field.group === "kept" && (field.inputAt ?? field.name === "memory"));
    const { before, loads } = operandsOf(call, {
      data: this.#data,
      variable: (name, register) => this.#variable(name, register),
      junk: this.fidelity.loadsJunk ? [...Object.keys(JUNK), "ES"] : kept.map((name) => name.replace(/[LH]$/, "X")),
      takesStrings: !needsInstructions(call) && !showsInput,
      isEsOwn: this.#isEsOwn,
    });
    if (labels.has(index)) before.push(...linesBefore(shown, this.#data));
    const { AL, AX } = call.args;
    const whole = typeof AX === "number" ? AX : typeof AL === "number" ? (axOf(call.fn) & 0xff00) | AL : axOf(call.fn);
    const ax = call.fn > 0xff || typeof AL === "number" ? whole : call.fn;
    if (needsInstructions(call)) {
      const moves = loads.flatMap(([to, from]) =>
        to.endsWith("s") && from === "cs" ? ["push cs", `pop ${to}`] : [`mov ${to}, ${from}`],
      );
      const flags = [call.withCarry ? "stc" : "clc", ...(call.withDirection ? ["std"] : [])];
      const instructions = this.#instructions(call);
      const word = call.pushes === undefined ? undefined : `word [cs:${this.#data.word("stack_word")}]`;
      const pushed = word ? [`mov ${word}, ${numeral(call.pushes!)}`, `push ${word}`] : [];
      const isBare = vectorOf(call.fn) === undefined && whole === 0 && !call.withCarry && !call.withDirection;
      const last = isBare ? [] : [`mov ax, ${numeral(whole)}`, ...flags];
      return [...before, ...pushed, ...moves, ...last, ...instructions];
    }
    const [[, path] = []] = loads;
    const isSetUp = this.#isSetUp(index, call.fn);
    if (isSetUp && call.fn === 0x39 && loads.length === 1 && path?.startsWith('"')) return [`make_dir ${path}`];
    const isUnanswered = [shown[0]?.reference, shown[0]?.candidate].includes(hex(ax & 0xff00 || ax << 8));
    const macro =
      verdictLabel === undefined ? (isSetUp ? "must" : "dos") : `${isUnanswered ? "ask" : "try"} "${verdictLabel}",`;
    const number = `${hex(ax, ax > 0xff ? 4 : 2).replace(/^(?=[A-F])/, "0")}h`;
    return [...before, [`${macro} ${number}`, ...loads.map(([to, from]) => `${to}=${from}`)].join(", ")];
  }

  #variable(name: string, register: Register): string | undefined {
    if (!this.fidelity.storesVariables && !this.stored.has(name)) {
      if (this.#holds.get(register) === name) return undefined;
      if (this.#holds.get("AX") === name) return "ax";
    }
    this.stored.add(name);
    return `[${this.#data.word(name)}]`;
  }

  #noteRegisters(call: PlannedCall): void {
    const { fn, saves } = call;
    if (this.fidelity.loadsJunk || call.withOtherEs) this.#holds.clear();
    for (const [register, value] of entriesOf(call)) {
      if (isVariable(value)) this.#holds.set(register, value.variable);
      else this.#holds.delete(register.replace(/[LH]$/, "X"));
    }
    const changeable = changeableRegisters(DOS, specOf(fn), true);
    for (const register of ["AX", ...changeable]) this.#holds.delete(register.replace(/[LH]$/, "X"));
    if (call.withOtherEs || "ES" in call.args || changeable.has("ES")) this.#isEsOwn = false;
    if (saves === undefined || !savedRegister(fn)) return;
    this.#holds.set("AX", saves);
    if (this.stored.has(saves)) this.#lines.push(`mov [${this.#data.word(saves)}], ax`);
  }
}

/** The kit's macros clear carry, and know nothing of the direction flag or of any call but INT 21h. */
function needsInstructions({ fn, withCarry, withDirection }: PlannedCall): boolean {
  return Boolean(withCarry || withDirection) || !isDosFunction(fn);
}

/** What `try` prints, for a call that is not made by it. */
function verdictLines(label: string, index: number): string[] {
  return [`jc failed${index}`, "mov ax, 0", `failed${index}: show "${label}", cf, error=ax`];
}

function contentOf({ args: { DX, CX }, transfer }: PlannedCall): string | undefined {
  if (isBlock(DX)) return `, ${byteList(DX.data)} ; it ${DX.about}`;
  const text = inlineText(DX, transfer);
  return text?.length === CX ? `, "${text}"` : undefined;
}

function typingLines(text: string): string[] {
  return [...text].flatMap((key) => [
    `mov cx, ${isPlain(key) ? `"${key}"` : numeral(key.charCodeAt(0))}`,
    "mov ah, 5",
    "int 16h",
  ]);
}
