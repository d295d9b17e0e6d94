import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../src/support/paths.js";

/** A check in emulator/ that the common cases never need, and the test that must fail without it. */
interface Guard {
  name: string;
  file: string;
  find: string;
  replacement: string;
  test: string;
  /** In test/machine/. By default, engines.test.ts. */
  suite?: string;
}

const [PAGING, CHANGED] = ["in virtual 8086 mode with paging", "runs as changed"];
const suite = "protection";
const SWEEP = { suite, test: "compiled code has the interpreter's faults" };
const RECORDED = { suite, test: "that Bochs agreed with" };
const RANDOM = { suite: "protected-path", test: "of protected mode" };
// prettier-ignore
const GUARDS: Guard[] = [
  { name: "CLI's privilege check", file: "interpreter/instructions.ts", find: 'jumpIf(below(ioLevel, load(8, "@CPL")), "$uncommon")', replacement: '""', test: PAGING },
  { name: "TLB.noUser", file: "interpreter/interpreter.ts", find: "TLB.noUser", replacement: "0", test: PAGING },
  { name: "TLB.hasCode", file: "interpreter/operands.ts", find: "TLB.hasCode", replacement: "0", test: CHANGED },
  { name: "TLB.hasCode for the x87", file: "checks/execute.ts", find: "TLB.hasCode", replacement: "0", test: CHANGED },
  { name: "the restart of a REP", file: "repeat.ts", find: "when(goesOn, ", replacement: "when(0, ", suite, test: "a REP that reaches" },
  { name: "the decoder cache's mask", file: "decoder/cache.ts", find: "(i64.const -1)", replacement: "(i64.const 0)", test: "decoded before" },
  { name: "compiled code's check of a window", file: "checks/compiled.ts", find: "when(is64K, leave())", replacement: "leave()", ...SWEEP },
  { name: "compiled code's check of 64 KB", file: "checks/compiled.ts", find: "when(or(is64K, ", replacement: "when(or(0, ", suite, test: "compiled code a word at FFFFh" },
  { name: "compiled code's check of a block's end", file: "checks/compiled.ts", find: "not(has(state, STATE.isCodeInside))", replacement: "0", ...SWEEP },
  { name: "compiled code's check of a jump", file: "checks/compiled.ts", find: 'call("$emit_jump_check", "$context", and("$end", PAGE_OFFSET))', replacement: '""', ...SWEEP },
  { name: "the undoing of a compiled return", file: "checks/compiled.ts", find: "emit(OP.set, esp)", replacement: "emit(0x1a)", ...SWEEP },
  { name: "compiled code's look at the trap flag", file: "checks/compiled.ts", find: "eq(opcode, OPCODE.popf)", replacement: "0", suite, test: "compiled code the trap flag" },
  { name: "compiled code's look for undefined flags", file: "checks/undefined-flags.ts", find: 'leave("$is_used")', replacement: "leave(0)", suite: "instructions", test: "in compiled code" },
  { name: "the interpreter's check of a jump", file: "checks/execute.ts", find: "not(isBeyondCode(get(V86.IP)))", replacement: "1", suite, test: "a jump beyond" },
  { name: "the precedence of an invalid opcode", file: "checks/limits.ts", find: "when(hasEarlierFault, ", replacement: "when(0, ", suite, test: "an invalid opcode" },
  { name: "our interpreter's look at the segments", file: "hooks/run-loop.wat", find: "(i32.load (i32.const @RESTRICTED_SEGMENTS))", replacement: "(i32.const 0)", suite, test: "left over" },
  { name: "the delay of a REP's page fault", file: "checks/state.ts", find: "put(HOOK.DEFERS_PAGE_FAULT, 1)", replacement: '""', ...RECORDED },
  { name: "the limit in a common far transfer", file: "checks/common-segments.ts", find: 'below("$limit", "$ip")', replacement: "0", ...RECORDED },
  { name: "the privilege in a common load", file: "checks/common-segments.ts", find: "below(dpl, cpl)", replacement: "0", ...RECORDED },
  { name: "the window of a segment that expands down", file: "checks/common-segments.ts", find: ", and(access, ACCESS.expandsDown))", replacement: ")", suite: "protected-path", test: "expands down" },
  { name: "our interpreter's null segment", file: "interpreter/operands.ts", find: 'isNull("$segment")', replacement: "0", ...RANDOM },
  { name: "our interpreter's window", file: "interpreter/operands.ts", find: "jumpIf(isOutside(", replacement: "void (isOutside(", ...RANDOM },
  { name: "our interpreter's read-only segment", file: "interpreter/operands.ts", find: "TLB.readOnly))", replacement: "0))", ...RANDOM },
  { name: "our interpreter's limit of a jump", file: "interpreter/transfers.ts", find: 'below(limitOf(SEGMENT.cs), "$result")', replacement: "0", ...RANDOM },
  { name: "our interpreter's end of the code", file: "interpreter/interpreter.ts", find: "smaller(limitOf(SEGMENT.cs), ", replacement: "smaller(-1, ", ...RANDOM },
  { name: "our interpreter's size of the code", file: "interpreter/interpreter.ts", find: "hasTime, keepsSize, ", replacement: "hasTime, ", ...RANDOM },
  { name: "our interpreter's wrap of the stack", file: "interpreter/stack.ts", find: 'jumpIf(wraps, "$uncommon")', replacement: '""', suite: "protected-path", test: "wrap around" },
];
const COPIED = ["emulator", "src", "scripts", "test", "bench", "dist", "package.json", "vitest.config.ts"];

// In a copy of the checkout, so that no source is ever left changed.
const cwd = mkdtempSync(join(tmpdir(), "dos-oracle-guards-"));
try {
  for (const name of readdirSync(packagePath())) {
    if (COPIED.includes(name)) cpSync(packagePath(name), join(cwd, name), { recursive: true });
    else symlinkSync(packagePath(name), join(cwd, name));
  }
  for (const guard of GUARDS.filter(({ name }) => name.includes(process.argv[2] ?? ""))) {
    const failed = await failuresWithout(guard);
    console.log(
      failed.length > 0 ? `Without ${guard.name}, this fails: ${failed[0]}` : `NO TEST FAILS without ${guard.name}.`,
    );
    if (failed.length === 0) process.exitCode = 1;
  }
} finally {
  rmSync(cwd, { recursive: true, force: true });
}

async function failuresWithout({ name, file, find, replacement, test, suite = "engines" }: Guard): Promise<string[]> {
  const path = join(cwd, "emulator", file);
  const source = readFileSync(path, "utf8");
  if (source.split(find).length !== 2) throw new Error(`emulator/${file} does not have ${name} just once.`);
  writeFileSync(
    path,
    source.replace(find, () => replacement),
  );
  const run = execa({ cwd, preferLocal: true });
  await run("tsx", ["--eval", 'import("./emulator/build.ts").then(({ buildEmulator }) => buildEmulator())']);
  writeFileSync(path, source);
  const { stdout } = await run("vitest", ["run", `test/machine/${suite}.test.ts`, "-t", test, "--reporter=json"], {
    reject: false,
  });
  const { testResults } = JSON.parse(stdout) as {
    testResults: { assertionResults: { title: string; status: string }[] }[];
  };
  return testResults.flatMap((result) =>
    result.assertionResults.filter(({ status }) => status === "failed").map(({ title }) => title),
  );
}
