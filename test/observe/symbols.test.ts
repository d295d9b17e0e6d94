import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createAssembler } from "../../src/assembler/index.js";
import {
  findSymbol,
  linearOffset,
  parseSymbolFiles,
  symbolsOfAssembly,
  type SymbolTable,
} from "../../src/observe/symbols/index.js";
import { packagePath } from "../../src/support/paths.js";
import { modulesOfFiles } from "../../src/observe/symbols/modules.js";
import { sectionsOf } from "../../src/observe/symbols/section.js";

const parseSymbolFile = (name: string, text: string) => parseSymbolFiles([{ name, text }])[0]!.table;
const lineAt = ({ lines }: ReturnType<typeof parseSymbolFile>, linear: number) =>
  lines.find((line) => linear >= linearOffset(line) && linear < linearOffset(line) + line.length);

const assembler = createAssembler();

const SOURCE = `CONSTANT equ 5
org 100h
%macro two 1
  [section .data]
  %%text: db "in a macro"
  __SECT__
  mov ax, %%text
  int %1
%endmacro
start: two 5
.loop: jmp start
%include "part.inc"
  times 20 db 1
wide: db "a string that takes several rows of the listing"
%rep 2
  inc ax
%endrep
%if 0
section .data
%endif
struc record
  .field: resw 1
endstruc
after: resb 2
section .data
message: dw start
section high align=16 vstart=0
moved: retf
section .text
last: ret
unused:
`;
const built = await assembler.assemble(SOURCE, { "part.inc": "part: cli\n two 7" }, { listing: true, map: true });
const { listing = "", map = "" } = built;

describe.each([
  ["with its map", symbolsOfAssembly(built)],
  ["alone", parseSymbolFile("probe.lst", listing)],
])("a NASM listing %s", (_, table) => {
  test("gives each label its place, and no constant one", () => {
    expect(places(table).sort()).toEqual([
      "after 0:152",
      "last 0:154",
      "message 0:16c",
      "moved 17:0",
      "part 0:107",
      "start 0:100",
      "start.loop 0:105",
      "unused 0:155",
      "wide 0:121",
    ]);
  });

  test("gives each byte its line, and the bytes of a macro the line that called it", () => {
    const where = (linear: number): string => `${lineAt(table, linear)?.file}:${lineAt(table, linear)?.line}`;
    expect([0x100, 0x104, 0x105, 0x107, 0x10c, 0x120, 0x14f, 0x151, 0x154, 0x162, 0x16c, 0x170].map(where)).toEqual(
      [10, 10, 11, "part.inc:1", "part.inc:2", 13, 14, 16, 30, "part.inc:2", 26, 28].map((line) =>
        typeof line === "number" ? `probe.asm:${line}` : line,
      ),
    );
    expect(lineAt(table, 0x103)).toMatchObject({ offset: 0x100, length: 5, text: "start: two 5" });
    expect(lineAt(table, 0x171)).toBeUndefined();
  });

  test("gives runs of bytes that the program really holds", () => {
    expect(table.code.reduce((total, { bytes }) => total + bytes.length, 0)).toBeGreaterThan(70);
    expectRunsIn(built.bytes, table);
  });
});

test("every byte of a probe with sections and includes has a line", async () => {
  const read = (name: string): string => readFileSync(packagePath("probes", "processes", name), "utf8");
  const options = { listing: true, map: true };
  const probe = await assembler.assemble(read("inheritance.asm"), { "exec.inc": read("exec.inc") }, options);
  const table = symbolsOfAssembly(probe);
  expectRunsIn(probe.bytes, table);
  const unplaced = [...probe.bytes.keys()].filter((at) => probe.bytes[at] !== 0 && !lineAt(table, at + 0x100));
  expect(unplaced).toEqual([]);
});

test("a listing alone gives the places of the map, where constants and align set them", async () => {
  const source = `BASE equ 7000h\n%define PAGES 12\norg BASE + PAGES * 100h\nstart: nop
    section .bss\nfirst: resb 1\nalignb 16\nsecond: resb 1\nsection fixed start=BASE+0D00h\nthird: db 1`;
  const both = await assembler.assemble(source, {}, { listing: true, map: true });
  const alone = places(parseSymbolFile("probe.lst", both.listing ?? "")).sort();
  expect(alone).toEqual(places(symbolsOfAssembly(both)).sort());
  expect(alone).toContain("start 0:7c00");
});

test("a listing and a map of one name make one table", () => {
  const files = [
    { name: "out/K.MAP", text: map.replaceAll("\n", "\r\n") },
    { name: "out/k.lst", text: listing },
    { name: "other.map", text: map },
  ];
  expect(parseSymbolFiles(files)).toEqual([
    { names: ["out/k.lst", "out/K.MAP"], table: symbolsOfAssembly(built) },
    { names: ["other.map"], table: { ...symbolsOfAssembly(built), lines: [], code: [] } },
  ]);
});

test("a symbol is found by address and by name", () => {
  const table = parseSymbolFile("a.map", map);
  const section = sectionsOf({ name: "a.map", table, isGiven: true }).find((each) => each.find("start"));
  expect([0xff, 0x100, 0x106].map((at) => section!.name(at)?.symbol)).toEqual([undefined, "start", "start.loop+1"]);
  expect(["START.loop", "none"].map((name) => findSymbol(table, name)?.offset)).toEqual([0x105, undefined]);
});

test("wlink's map gives the symbols of its memory map, and not its segments", () => {
  const table = parseSymbolFile(
    "kernel.map",
    `                        +--------------+
                        |   Segments   |
                        +--------------+
_TEXT                  CODE           TGROUP         0000:0000       00000400
                        +----------------+
                        |   Memory Map   |
                        +----------------+
* = unreferenced symbol
Address        Symbol
=======        ======

Module: fatfs.obj(fatfs.c)
0000:0186      dos_open_
0040:0010+     _sfthead
0000:02a0*     unused_
0000:0300s     helper_
                        +-------------------------+
                        |   Communal Symbols   |
0050:0000      other`,
  );
  expect(places(table)).toEqual(["dos_open_ 0:186", "_sfthead 40:10", "unused_ 0:2a0", "helper_ 0:300"]);
  expect(["dos_open", "sfthead"].map((name) => findSymbol(table, name)?.offset)).toEqual([0x186, 0x10]);
});

test("the map of LINK or TLINK gives each public once, and its line numbers", () => {
  const table = parseSymbolFile(
    "KERNEL.MAP",
    ` Start  Stop   Length Name               Class
 00000H 0003FH 00040H _TEXT              CODE
 0000:0000 0036 C=CODE   S=_TEXT    G=(none)  M=MAIN.ASM ACBP=48

  Address         Publics by Name

 0004:0002 idle  _COUNT
 0000:0010       _MAIN
 0000:0200  Abs  SECTOR_BYTES

  Address         Publics by Value

 0000:0010       _MAIN
 0004:0002 idle  _COUNT

Line numbers for MAIN.OBJ(MAIN.C) segment _TEXT

     3 0000:0010     5 0000:0013     6 0000:001A

Program entry point at 0000:0010`,
  );
  expect(places(table)).toEqual(["_COUNT 4:2", "_MAIN 0:10"]);
  expect(lineAt(table, 0x19)).toMatchObject({ file: "MAIN.C", line: 5, length: 7 });
});

test("GNU ld's map gives its symbols, and not its sections or constants", () => {
  const table = parseSymbolFile(
    "kernel.map",
    `Linker script and memory map

                0x0000000000000200                STACK_BYTES = 0x200
.text           0x0000000000000100       0x20
 .text          0x0000000000000100       0x20 main.o
                0x0000000000000100                _start
                0x00010004                far_data
                0x0000000000000120                _etext = .
                0x0000000000000120                . = ALIGN (0x10)`,
  );
  expect(places(table)).toEqual(["_start 0:100", "far_data 1000:4", "_etext 0:120"]);
});

test("in a map of ia16-gcc's layout, code and data both start at 0, and are in segments of their own", () => {
  const table = parseSymbolFile(
    "kernel.map",
    `Linker script and memory map

.msdos_mz_hdr   0x00000000       0x20
                0x00000000        0x2 SHORT 0x5a4d

.data           0x00000000       0x10 load address 0x00000020
 .data          0x00000000       0x10 k.o
                0x00000000                counter
                0x00000008                flag

.text           0x00000000       0x20 load address 0x00000030
 .text          0x00000000       0x20 k.o
                0x00000000                entry
                0x00000010                helper

.a_long_name_of_text
                0x00000000       0x10 load address 0x00000050
 .itext         0x00000000       0x10 k.o
                0x00000000                setup`,
  );
  expect(places(table)).toEqual(["counter 0:0", "flag 0:8", "entry 1:0", "helper 1:10", "setup 3:0"]);
  const sections = sectionsOf({ name: "kernel.map", table, isGiven: true });
  expect(sections.filter(({ isData }) => !isData).map((code) => code.name(9).symbol)).toEqual(["entry+9", "setup+9"]);
});

test("a map gets the bytes of the file of its name, unless that is of another size", () => {
  const codeWith = (path: string, bytes: Uint8Array) =>
    modulesOfFiles([["out/a.map@60", map]], [[path, Buffer.from(bytes)]])[0]!.table;
  expect(codeWith("BIN\\A.COM", built.bytes).code).toHaveLength(3);
  expectRunsIn(built.bytes, codeWith("A.COM", built.bytes));
  expect(codeWith("B.COM", built.bytes).code).toEqual([]);
  expect(codeWith("A.COM", built.bytes.subarray(1)).code).toEqual([]);
  expect(codeWith("A.COM", Buffer.concat([Buffer.alloc(32), built.bytes])).code).toEqual([]);
});

test("a file of another kind, or a map with no symbols, is refused", () => {
  expect(() => parseSymbolFile("k.asm", SOURCE)).toThrow('The symbol file "k.asm" is not a map or a listing of NASM');
  expect(() => parseSymbolFile("k.map", map.split("-- Symbols")[0]!)).toThrow('"k.map" names no symbols. Ask for them');
});

function places({ symbols }: SymbolTable): string[] {
  return symbols.map(({ name, segment, offset }) => `${name} ${segment.toString(16)}:${offset.toString(16)}`);
}

function expectRunsIn(program: Uint8Array, { code, origin = 0 }: SymbolTable): void {
  const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
  const held = code.map((run) => program.subarray(linearOffset(run) - origin).subarray(0, run.bytes.length));
  expect(held.map(hex)).toEqual(code.map(({ bytes }) => hex(bytes)));
}
