import { cpSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { formatGate, initProject, runGate } from "../../src/agent/index.js";
import { MARK_ENTRY, type Marks } from "../../src/contract/marks.js";
import type { Request } from "../../src/contract/request.js";
import { Reached } from "../../src/observe/coverage/reached.js";
import { whyBelowFloor } from "../../src/report/coverage-text.js";
import { checkSuite, formatCoverage, formatLcov, loadSuite, measureCoverage } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import { commit, edit, enterFolder, git, oracle, read, record, write } from "./support/project.js";
import { walkThrough } from "./support/walk.js";

const SLOW = { timeout: 300_000 };

/** Answers AH=F0h from a copy of itself in other memory, after it has wiped the original. */
const DRIVER = `org 0
        dd -1
        dw 8000h, strategy, init
        db "COVER$  "
request: dd 0
strategy:
        mov [cs:request], bx
        mov [cs:request + 2], es
        retf
handler:
        cmp ah, 0F0h
        jne .chain ; both ways
        cmp al, 1
        je .one ; never jumps
        sti
        mov al, 7 ; after STI
        iret
.one:   mov al, 8 ; unreached
        add al, bl
        iret
.chain: jmp far [cs:old]
old:    dd 0
init:   pusha
        push ds
        push es
        push word 0
        pop ds
        mov eax, [21h * 4]
        mov [cs:old], eax
        mov ax, cs
        add ax, 40h
        mov es, ax
        mov word [21h * 4], handler
        mov [21h * 4 + 2], es
        push cs
        pop ds
        xor si, si
        xor di, di
        mov cx, init
        cld
        rep movsb
        push cs
        pop es
        mov di, handler
        mov cx, old - handler
        rep stosb
        lds bx, [request]
        mov word [bx + 3], 100h
        mov word [bx + 14], 800h
        mov [bx + 16], cs
        pop es
        pop ds
        popa
        retf
`;
const lineOf = (text: string): number => DRIVER.split("\n").findIndex((line) => line.includes(text)) + 1;
const asking = (al: number): string => `org 100h\nmov ax, 0F00${al}h\nint 21h\nmov ah, 3Eh\nmov bx, 99\nint 21h\nret\n`;

async function enterDriverProject(keys: object = {}, source = DRIVER, includes = {}): Promise<void> {
  const { base64, listing = "" } = await oracle.assemble({ source, includes, listing: true });
  const bootFiles = { "COVER.SYS": "../cover.sys", "CONFIG.SYS": "../config.sys" };
  const candidate = { image: "freedos", bootFiles, symbols: "../cover.lst" };
  enterFolder({
    "cover.asm": source,
    "cover.lst": listing,
    "cover.sys": Buffer.from(base64, "base64"),
    "config.sys": "DEVICE=COVER.SYS\r\n",
    "suite/oracle.json": JSON.stringify({ format: 1, reference: "freedos", candidate, ...keys }),
    "suite/zero.asm": asking(0),
  });
}

test("a source is found by its lines, under another name and folder, and a case of its name is not taken for it", async () => {
  await enterDriverProject();
  rmSync("cover.asm");
  write({ "src/main.asm": DRIVER, "suite/cover.asm": asking(0) });
  const { candidate } = await measureCoverage(oracle, loadSuite("suite"));
  expect(candidate?.unreached.map(({ file }) => file)).toEqual(["src/main.asm"]);
});

async function markedRun(request: Request, from: "boot" | "shell") {
  let marks: Marks = { log: new Uint8Array() };
  const take = (taken: Marks): void => void (marks = taken);
  const transcript = await oracle.run(request, { marks: { from, withFiles: from === "boot", take } });
  return { transcript, marks };
}

test("code that has moved is known by its lines, and adds up over cases", SLOW, async () => {
  await enterDriverProject();
  const report = await measureCoverage(oracle, loadSuite("suite"));
  const { candidate, reference, functions } = report;
  const from = lineOf("; unreached");
  expect(candidate?.unreached).toEqual([{ file: "cover.asm", from, to: from + 2, unit: "line", instructions: 3 }]);
  expect(candidate?.branches).toEqual({ reached: 3, total: 4 });
  expect(candidate?.oneWay).toMatchObject([{ at: lineOf("; never jumps"), always: "falls through" }]);
  expect(formatLcov(report)).toContain(`\nDA:${lineOf("; after STI")},1\n`);
  expect(functions.find((each) => each.function === "3Eh")).toMatchObject({ cases: 1, results: ["0006"] });
  expect(formatCoverage(report)).toMatch(/No case calls: 00h 01h/);

  // FreeDOS's kernel and shell are packed, and an unpacker is a few hundred instructions.
  expect(reference.files.map(({ file }) => file)).toEqual(["KERNEL.SYS", "COMMAND.COM"]);
  for (const { instructions } of reference.files) expect(instructions.reached).toBeGreaterThan(3000);
  expect(Object.keys(reference).sort()).toEqual(["branches", "files", "image", "instructions"]);

  write({ "suite/one.asm": asking(1) });
  const more = await measureCoverage(oracle, loadSuite("suite"));
  expect(more.candidate).toMatchObject({ unreached: [], oneWay: [], branches: { reached: 4, total: 4 } });
});

test("with no listing, the ranges are offsets, and LCOV says what it needs", SLOW, async () => {
  await enterDriverProject();
  edit("suite/oracle.json", ',"symbols":"../cover.lst"', "");
  const report = await measureCoverage(oracle, loadSuite("suite"));
  expect(report.candidate?.unreached).toMatchObject([{ file: "COVER.SYS", unit: "offset", instructions: 3 }]);
  expect(() => formatLcov(report)).toThrow(/Name a listing/);
});

test("the gate fails below the floor, and passes once a case reaches the code", SLOW, async () => {
  await enterDriverProject({ coverage: { lines: 100 } });
  await record();
  git("init", "-q");
  commit();
  const below = await runGate(oracle, "suite");
  expect(below).toMatchObject({ status: "failed", check: { ok: true } });
  expect(formatGate(below)).toMatch(/floor is 100%[^]*cover\.asm:\d+-\d+ {2}3 instructions/);
  write({ "suite/one.asm": asking(1) });
  await record();
  expect(await runGate(oracle, "suite")).toMatchObject({ status: "passed" });
});

const UNMEASURED = "add al, bl\nmov si, [bp + 4]\nmov bx, [si]\nxchg ax, bx\n".repeat(5);
const withUnmeasured = (text: string): string => DRIVER.replace("        add al, bl\n", `${text}\n`);

test.each([
  ["in one macro", { lines: 90 }, `%macro all 0\n${UNMEASURED}%endmacro\nall`],
  ["that the listing leaves out", { lines: 90 }, `[list -]\n${UNMEASURED}[list +]`],
  ["in a binary include", { lines: 90 }, 'incbin "more.bin"'],
  ["that TIMES repeats", { lines: 90 }, "times 20 add al, bl"],
  ["with no branch", { branches: 75 }, UNMEASURED],
])("code %s does not slip under a floor", SLOW, async (_, floor, text) => {
  const { base64 } = await oracle.assemble({ source: UNMEASURED });
  await enterDriverProject({}, withUnmeasured(text), { "more.bin": { base64 } });
  const report = await measureCoverage(oracle, loadSuite("suite"));
  expect(report.candidate?.instructions).toEqual({ reached: 43, total: 65 });
  expect(whyBelowFloor(report, floor)).toMatch(/43 of 65 instructions/);
});

test("a jump to a label with the name of a directive is a line of code", SLOW, async () => {
  await enterDriverProject({}, DRIVER.replaceAll(".one", "even").replaceAll(".chain", "chain"));
  const { candidate } = await measureCoverage(oracle, loadSuite("suite"));
  expect(candidate?.oneWay).toMatchObject([{ file: "cover.asm", at: lineOf("; never jumps") }]);
});

test.each([
  ["a short run", 1],
  ["a computation that is compiled", 100],
])("marks change neither the transcript nor the clock of %s", SLOW, async (_, rounds) => {
  const source = `org 100h
        mov dx, ${rounds}
spin:   add bx, cx
        loop spin
        dec dx
        jnz spin
        out 43h, al
        in al, 40h
        mov ah, 4Ch
        int 21h`;
  const plain = await oracle.run({ source });
  for (const from of ["boot", "shell"] as const) {
    const { transcript, marks } = await markedRun({ source }, from);
    expect(transcript).toEqual(plain);
    expect(marks.log.length).toBeGreaterThan(0);
  }
});

test("a batch gives the marks of each program, and only new code is news", SLOW, async () => {
  const calling = async (ah: string): Promise<string> => {
    const source = `org 100h\ntimes 16 nop\nmov ah, 30h\nint 21h\nmov ah, ${ah}\nint 21h\nmov ax, 4C00h\nint 21h`;
    return (await oracle.assemble({ source })).base64;
  };
  const [version, date] = [await calling("30h"), await calling("2Ah")];
  const request = { program: { name: "X.COM", base64: version } };
  const reached = new Reached((await markedRun(request, "boot")).marks);
  const programs = [version, version, date].map((base64) => Buffer.from(base64, "base64"));
  const answers = await oracle.runBatch(request, { programs, result: { start: 0, endPointer: 0 }, withMarks: true });
  expect(answers.map((answer) => reached.add(answer!.marks!) > 0)).toEqual([true, false, true]);
});

test("a batch has the marks of code that first runs after a long computation has been compiled", SLOW, async () => {
  const source = `org 100h
        times 16 nop
        mov ah, 30h
        int 21h
        mov dx, 300
spin:   add bx, cx
        loop spin
        cmp dx, 2
        jne next
        mov si, 5AA5h
next:   dec dx
        jnz spin
        mov ax, 4C00h
        int 21h`;
  const { base64 } = await oracle.assemble({ source });
  const bytes = Buffer.from(base64, "base64");
  const batch = { programs: [bytes], result: { start: 0, endPointer: 0 }, withMarks: true };
  const [answer] = await oracle.runBatch({ program: { name: "X.COM", base64 } }, batch);
  const log = Buffer.from(answer!.marks!.log);
  const { BYTES, CODE, CODE_BEFORE } = MARK_ENTRY;
  const run = Array.from({ length: log.length / BYTES }, (_, at) => log.readUIntBE(at * BYTES + CODE + CODE_BEFORE, 3));
  expect(run).toContain(0xbea55a);
});

test("the page on coverage prints what it shows", SLOW, async () => {
  cpSync(packagePath("examples", "kernel"), enterFolder(), { recursive: true });
  const { shown, printed } = await walkThrough(packagePath("docs", "coverage.md"));
  expect(printed).toBe(shown);
  expect(read("kernel.info")).toMatch(/^SF:.*read\.inc$/m);
});

test("init copies the catalogue in, recorded, and a second time keeps it", SLOW, async () => {
  enterFolder();
  const steps = await initProject(oracle, "suite", { catalogue: true });
  expect(steps.at(-1)).toEqual({ path: "suite/catalogue", action: "created" });
  const suite = loadSuite("suite");
  expect(suite.cases).toHaveLength(loadSuite(packagePath("probes")).cases.length + 1);
  expect(await checkSuite(oracle, suite, { filter: "catalogue/fcbs" })).toMatchObject({ ok: true });
  expect((await initProject(oracle, "suite", { catalogue: true })).at(-1)?.action).toBe("kept");
});
