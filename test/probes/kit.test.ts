import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { buildKit, KIT_PATH } from "../../scripts/kit.js";
import { kitNamed } from "../../src/assembler/kits.js";
import { sandboxedNasm } from "../../src/assembler/sandboxed.js";
import { createOracle } from "../../src/oracle/create.js";
import { packagePath } from "../../src/support/paths.js";

const oracle = await createOracle({ workers: 0 });
afterAll(() => oracle.close());

const KIT = '%include "probe.inc"\n';
const DATA = '\nfinish\ndata: db "ab", 1, 82h, 0, "cdefghijklmnopqrs"\n';

/** Every path through every macro that must change nothing. */
const HARMLESS = [
  'say "text"',
  `say "${"long ".repeat(60)}"`,
  'show "all", cf, zf, ax, bx, cx, dx, si, di, bp, sp, cs, ds, es, ss, al, bh, w=[cs:data], b=byte [cs:data]',
  'show_text "zero-ended", cs:data',
  'show_text "counted", bx+2, 4',
  'show_bytes "rows", cs:data, 20',
  'show_bytes "none", dx, 0',
  'make_dir "DIR"',
  'make_file "FILE", "text", 13, 10',
  'make_file "EMPTY"',
  'show_paths "DIR", "FILE", "NONE"',
];
const CALLS = ['ask "a", 3Dh, al=2, dx="F", es=cs', 'try "t", 4300h, cl=1', "must 19h", "dos 19h", "finish 1"];

test("the kit uses 8086 instructions only", async () => {
  const source = KIT + [...HARMLESS, ...CALLS].join("\n") + DATA;
  expect(await oracle.assemble({ source: `cpu 8086\n${source}` })).toEqual({
    base64: (await oracle.assemble({ source })).base64,
    diagnostics: [],
  });
});

test.each([
  ["set", 0x0ed7],
  ["clear", 0x0002],
])("no macro disturbs a register, with every flag %s", async (_, flags) => {
  const registers = { ax: 0x1111, bx: 0x2222, cx: 0x3333, dx: 0x4444, si: 0x5555, di: 0x6666, bp: 0x7777 };
  const segments = { ds: 0x1234, es: 0x5678 };
  const names = [...Object.keys(registers), ...Object.keys(segments), "ss", "sp"];
  const save = (index: number): string[] => [
    ...names.map((name, at) => `mov [cs:saved + ${(index * (names.length + 1) + at) * 2}], ${name}`),
    `pushf\npop word [cs:saved + ${(index * (names.length + 1) + names.length) * 2}]`,
  ];
  const stateBytes = (names.length + 1) * 2;
  const source = [
    KIT,
    ...Object.entries({ ...segments, ...registers }).map(([name, value]) => `push ${value}\npop ${name}`),
    `push ${flags}\npopf`,
    ...save(0),
    ...HARMLESS.flatMap((line, index) => [line, ...save(index + 1)]),
    `must 3Ch, ds=cs, cx=0, dx="SAVED"\nmust 40h, bx=ax, dx=saved, cx=${stateBytes * (HARMLESS.length + 1)}\nmust 3Eh`,
    `${DATA}section .bss\nsaved: resb 1024`,
  ].join("\n");
  const saved = Buffer.from((await oracle.run({ source, collect: ["SAVED"] })).files.SAVED!.base64, "base64");
  const state = (index: number): string => saved.toString("hex", index * stateBytes, (index + 1) * stateBytes);
  expect(state(0)).toMatch(/^111122223333444455556666777734127856/);
  expect(saved.readUInt16LE(stateBytes - 2) & 0x0fff).toBe(flags);
  expect(HARMLESS.map((line, index) => [line, state(index + 1)])).toEqual(HARMLESS.map((line) => [line, state(0)]));
});

test("ask, try and must leave what DOS returned", async () => {
  const lines = ['mov si, 1234h\nask "a", 3Dh, dx="NONE"', 'try "t", 3Eh, bx=99', 'must 3Ch, cx=0, dx="F"'];
  expect(await output(lines.map((line) => `${line}\nshow "then", cf, ax, si`).join("\n"))).toEqual([
    "a: CF=1 AX=0002",
    "then: CF=1 AX=0002 SI=1234",
    "t: error 0006",
    "then: CF=1 AX=0006 SI=1234",
    "then: CF=0 AX=0005 SI=1234",
  ]);
});

test("show prints flags, bytes and words, each at its width", async () => {
  const source = 'mov ax, 0ABCDh\ncmp ax, ax\nshow "x", cf, zf, AX, ah, sp, n=5, w=[data], b=byte [data], carry=cf';
  expect(await output(source)).toEqual(["x: CF=0 ZF=1 AX=ABCD AH=AB SP=FFFE n=0005 w=6261 b=61 carry=0"]);
});

test("an address and a length are read from the registers as they were", async () => {
  const source = `mov cx, data
    mov si, 2
    show_text "swapped", cx, si
    mov si, cs
    mov ds, si
    mov bx, data
    show_text "far", si:bx+1
    show_bytes "rows", data, 18`;
  expect(await output(source)).toEqual([
    'swapped: "ab"',
    'far: "b<01><82>"',
    "rows:",
    "  0000: 61 62 01 82 00 63 64 65 66 67 68 69 6A 6B 6C 6D",
    "  0010: 6E 6F",
  ]);
});

test("AL is loaded after the function, and a string may hold = and commas", async () => {
  const source = 'make_file "F"\nmust 3Dh, al = 1, dx = "F"\nask "write", 40h, bx=ax, cx=4, dx="a=,b"\nmust 3Eh';
  const { output, files } = await oracle.run({ source: KIT + source, collect: ["F"] });
  expect([output, atob(files.F!.base64)]).toEqual(["write: CF=0 AX=0004\n", "a=,b"]);
});

test("a line is one DOS call, and a long one is whole", async () => {
  const { trace } = await oracle.run({ source: `${KIT}show "a", ax, bx, cx`, trace: true });
  expect(trace?.map((call) => call.function)).toEqual(["40h", "4Ch"]);
  for (const length of [126, 127, 128, 300])
    expect(await output(`say "${"x".repeat(length)}"`)).toEqual(["x".repeat(length)]);
});

test.each([
  ['must 3Bh, dx="NONE"', 'SET-UP FAILED: 3Bh, dx="NONE": error 0003\n'],
  ['make_dir "NONE\\SUB"', "SET-UP FAILED: NONE\\SUB: error 0003\n"],
  ['make_file "NONE\\FILE"', "SET-UP FAILED: NONE\\FILE: error 0003\n"],
])("set-up that fails ends the probe loudly: %s", async (line, output) => {
  expect(await oracle.run({ source: `${KIT}${line}\nsay "not reached"` })).toMatchObject({ output, exitCode: 99 });
});

test("the kit sits beside org, local labels, sections and a second include", async () => {
  const source = `org 100h\n${KIT}${KIT}section .data\nname: db "x", 0\nsection .text
    start: mov cx, 2\n.again: show_text "n", name\nloop .again`;
  expect(await oracle.run({ source })).toMatchObject({ output: 'n: "x"\nn: "x"\n', exitCode: 0 });
});

test("a bare label on the last line is free memory, with or without a finish before it", async () => {
  const read = `make_file "A.TXT", "${"0123456789".repeat(7)}"\nmust 3D00h, dx="A.TXT"
    ask "read", 3Fh, bx=ax, cx=80, dx=buffer\nshow_text "end", buffer+66, 4`;
  for (const end of ["finish\nbuffer:", "buffer:", "finish\nsection .data\ndb 1\nbuffer:"]) {
    expect(await oracle.run({ source: `${KIT}${read}\n${end}` })).toMatchObject({
      output: 'read: CF=0 AX=0046\nend: "6789"\n',
      exitCode: 0,
    });
  }
});

test.each([
  [`mov cx, 1\nagain: say "${"x".repeat(150)}"\nloop again`, "short jump is out of range. Use a near jump"],
  ["mov ax, 1234h\ncall kit_word", "symbol `kit_word' not defined"],
])("a source that only kit 1 can assemble is an error, unless it asks for that kit: %#", async (body, message) => {
  await expect(oracle.run({ source: KIT + body })).rejects.toThrow(message);
  expect((await oracle.run({ source: KIT + body, kit: "1" })).provenance.kit).toBe(kitNamed("1").name);
});

test("every macro prints what the released kit prints", async () => {
  const others = [
    '%define NAMED dx="FILE"\nask "by a macro", 3D00h, NAMED',
    'ask "capitals", 3Dh, AL=0, DX="FILE", CH=1, Bl = 2, ES=ds',
    'try "four", 4300h, dx="FILE", cx=1+2, si=data, di=[data], bp=(1<<4)',
    'show "named", ax, Cf, total=2+3, dl=dh, byte_like=cx, b=BYTE[data], [data], data-data, sp_now=sp',
    'say "numbers ", 41h, " and a tab", 9',
    'say ""\nshow "nothing"\nshow_paths "FILE"\nshow_paths "DIR", "X\\Y"',
    'show_text "segment", 0F000h:0FFF5h, 8\nshow_bytes "register", ds:data, cx',
  ];
  const start = "mov ax, 1\nmov bx, 2\nmov cx, 3\nmov dx, 4\nmov si, 5\nmov di, 6\nmov bp, 7\nand ax, ax";
  const lines = [start, ...HARMLESS, ...others.flatMap((line) => [line, start]), ...CALLS];
  const source = KIT + lines.join("\n") + DATA;
  const [released, current] = [await oracle.run({ source, kit: "1" }), await oracle.run({ source })];
  expect(current.provenance.kit).toMatch(/^2-/);
  expect([current.output, current.exitCode]).toEqual([released.output, 1]);
});

test("the rename probe costs NASM under 140,000 calls, which kit 1 spends before the probe begins", async () => {
  const nasm = sandboxedNasm(packagePath("wasm", "nasm.wasm"), { work: 140_000 });
  const assembles = async (source: Buffer, kit: string): Promise<boolean> => {
    const files = new Map(Object.entries({ "probe.asm": source, "probe.inc": kitNamed(kit).bytes }));
    return (await nasm.run(files)).output !== undefined;
  };
  expect(await assembles(readFileSync(packagePath("probes", "rename.asm")), "2")).toBe(true);
  expect(await assembles(Buffer.from(KIT), "1")).toBe(false);
});

test('probe.inc holds what "npm run kit" makes of the routines', async () => {
  expect(readFileSync(KIT_PATH, "utf8").replaceAll("\r\n", "\n")).toBe(await buildKit());
});

test("a wrong argument is an error at its line", async () => {
  await expect(oracle.assemble({ source: `${KIT}dos 3Dh, ax=1\ndos 3Dh, "F"` })).rejects.toMatchObject({
    diagnostics: [
      { line: 2, message: expect.stringContaining("SI, DI, BP, DS or ES, not: ax (in macro dos") },
      { line: 3, message: expect.stringContaining('expected REGISTER=VALUE, not: "F" (in macro dos') },
    ],
  });
});

test("the examples of docs/probes.md print what it says, and it names every macro", async () => {
  const page = readFileSync(packagePath("docs", "probes.md"), "utf8").replaceAll("\r\n", "\n");
  const examples = [...page.matchAll(/```nasm\n([^]*?)```\s+```text\n([^]*?)```/g)];
  expect(examples).toHaveLength(2);
  for (const [, source, printed] of examples) expect((await oracle.run({ source })).output).toBe(printed);
  const macros = readFileSync(packagePath("probes", "probe.inc"), "utf8").matchAll(/^%macro (?!kit_)(\w+)/gm);
  expect([...macros].map(([, name]) => name).filter((name) => !page.includes(`| \`${name} `))).toEqual([]);
});

async function output(body: string): Promise<string[]> {
  return (await oracle.run({ source: KIT + body + DATA })).output.trimEnd().split("\n");
}

test("al= can pass on what the last call left in AX", async () => {
  const { output } = await oracle.run({ source: `${KIT}mov ax, 0100h\ndos 2Eh, al=ah\ndos 54h\nshow "verify", al` });
  expect(output).toBe("verify: AL=01\n");
});
