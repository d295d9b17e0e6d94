import { expect, test } from "vitest";
import type { Request } from "../../src/contract/request.js";
import { com, testOracle } from "../support/guests.js";

const oracle = await testOracle();

const A20_ON = "in al, 92h\nor al, 2\nout 92h, al";
const filler = (seed: number): string =>
  Array.from({ length: 16 }, (_, at) => `mov bx, ${0x1111 + seed * 0x707 + at * 0x305}`).join("\n");

/**
 * A kernel that copies its resident part to `segment`, and goes on there. It then puts other code where `work` was, and
 * calls that with the CS that it was loaded at.
 */
const kernel = (segment: number): string => `
start:  jmp init
        times 20h - ($ - $$) db 0
moved:  call work
        call rest
        mov ax, 60h
        mov es, ax
        xor di, di
        mov cx, finish
        mov al, 90h
        rep stosb
        mov dword [es:work + 1], 0CB12CD90h
        call 60h:work
        cli
        hlt
work:   inc word [cs:count]
        int 11h
        ${filler(1)}
        ret
rest:   ret
count:  dw 0
init:   ${A20_ON}
        push cs
        pop ds
        push ${segment}
        pop es
        mov si, moved
        mov di, si
        mov cx, init - moved
        cld
        rep movsb
        call rest
        jmp ${segment}:moved
        ${filler(2)}
finish:`;

async function boot(segment: number, name: string, more: Partial<Request>) {
  const { base64, listing, map } = await oracle.assemble({ source: kernel(segment), listing: true, map: true });
  const symbols = { [name]: (name.includes(".lst") ? listing : map)! };
  return oracle.run({ commands: ["VER"], bootFiles: { "KERNEL.SYS": { base64 } }, symbols, ...more });
}

const MANY_LABELS = Array.from({ length: 30 }, (_, at) => `label${at}: times 8 nop`).join("\n");
const FILES = ["k.lst", "k.lst@60", "k.map", "k.map@60", "kernel.map", "kernel.map@0060"];

test.each(FILES.flatMap((name) => [[name, "FFFF"] as const, [name, "9000"] as const]))(
  "%s follows a kernel to segment %s, and leaves the place that it has left",
  async (name, segment) => {
    const { stops, trace } = await boot(parseInt(segment, 16), name, {
      debug: { break: ["work"], dump: ["count+2"], from: "boot" },
      trace: { interrupts: [0x11, 0x12], from: "boot" },
    });
    const there = expect.stringMatching(`^${segment}:`);
    expect(stops).toMatchObject([{ address: there, symbol: "work", dumps: [{ address: there }] }]);
    expect(trace!.slice(-2).map(({ caller, symbol }) => [caller!.slice(0, 4), symbol])).toEqual([
      [segment, "work+5"],
      ["0060", undefined],
    ]);
  },
);

test("a watchpoint moves with its variable", async () => {
  const { stops } = await boot(0xffff, "k.lst@60", { debug: { watch: ["count"], from: "boot" } });
  expect(stops!.map(({ symbol }) => symbol)).toEqual(["work"]);
});

test("other code in the HMA does not get the names of what was not copied there", async () => {
  const source = com(`${A20_ON} / push 0FFFFh / pop es / mov si, 100h / mov di, si / mov cx, left - 100h / rep movsb
    mov dword [es:left], 0CB11CD90h / call 0FFFFh:taken / call 0FFFFh:left / ret
    taken: int 11h / ${filler(1)} / retf / left: ${filler(2)} / retf`);
  const { base64, listing = "" } = await oracle.assemble({ source, listing: true });
  const { stops, trace } = await oracle.run({
    files: { "HIGH.COM": { base64 } },
    commands: ["HIGH"],
    symbols: { "high.lst": listing },
    debug: { break: ["taken", "left"] },
    trace: { interrupts: [0x11] },
  });
  expect(stops!.map(({ symbol }) => symbol)).toEqual(["taken"]);
  expect(trace!.map(({ symbol }) => symbol)).toEqual(["taken", undefined]);
});

test("a probe that copies itself to the HMA has its names there", async () => {
  const source = com(`${A20_ON} / push 0FFFFh / pop es / mov si, 100h / mov di, si / mov cx, 100h / rep movsb
    call 0FFFFh:high / ret / high: ${filler(1)} / retf`);
  const { stops } = await oracle.run({ source, debug: { break: ["high"] } });
  expect(stops).toMatchObject([{ address: expect.stringMatching(/^FFFF:/), symbol: "high" }]);
});

test("a driver's handler is found in the HMA, where it was put in a boot that nothing watched", async () => {
  const source = `
        dd -1
        dw 8000h, strategy, init
        db "MOVES$  "
strategy: mov [cs:packet], bx
        mov [cs:packet + 2], es
        retf
packet: dd 0
handler: ${filler(1)}
        iret
init:   pusha
        push ds
        push es
        ${A20_ON}
        push 0FFFFh
        pop es
        mov si, handler
        mov di, si
        mov cx, init - handler
        cld
        rep cs movsb
        push 0
        pop ds
        mov dword [4 * 60h], 0FFFF0000h + handler - $$
        lds bx, [cs:packet]
        mov word [bx + 3], 100h
        mov word [bx + 14], handler
        mov [bx + 16], cs
        pop es
        pop ds
        popa
        retf`;
  const { stops } = await oracle.run({
    source: com(`${A20_ON} / int 60h / ret`),
    bootFiles: { "MOVES.SYS": { source } },
    configSys: "DEVICE=C:\\MOVES.SYS\n",
    debug: { break: ["handler"] },
  });
  expect(stops).toMatchObject([{ address: expect.stringMatching(/^FFFF:/), source: "MOVES.SYS:9" }]);
});

test("a child that has much of its parent's code does not get the parent's names", async () => {
  const shared = `${filler(1)} / shared: int 11h / ${filler(2)}`;
  const source = com(`${shared} / mov ah, 4Ah / mov bx, 1000h / int 21h / mov [block + 4], cs
    mov ax, 4B00h / mov dx, child / mov bx, block / int 21h / int 20h
    child: db "CHILD.COM", 0 / block: dw 0, 80h, 0, 0, 0, 0, 0`);
  const { base64 } = await oracle.assemble({ source: com(`${shared} / ret`) });
  const { trace } = await oracle.run({ source, files: { "CHILD.COM": { base64 } }, trace: { interrupts: [0x11] } });
  expect(trace!.map(({ symbol }) => symbol)).toEqual(["shared", undefined]);
});

test("a section that is copied within its segment, and entered by a near call, has its own names", async () => {
  const source = `org 100h\nmov si, section.far.start\nmov di, 8000h\nmov cx, 100h\nrep movsb\ncall inner\nret
    section far vstart=8000h\ninner: ${filler(1)}\nret`;
  const { stops } = await oracle.run({ source, debug: { break: ["inner"] } });
  expect(stops).toMatchObject([{ symbol: "inner", registers: { ip: 0x8000 } }]);
});

const LINKED = `
        db "MZ"
        dw 512 - 1, 1, 1, 2, 40h, 0FFFFh, 10h, 100h, 0, 0, 0, 1Ch, 0, 1, 0
        mov ax, 4
        mov ds, ax
        call first
        call second
        mov ax, 4C00h
        int 21h
        times 40h - ($ - $$) db 0
first:  inc word [0]
        ret
        times 50h - ($ - $$) db 0
second: ret
        times 60h - ($ - $$) db 0
        dw 1233h`;
const LINKED_MAP = ` Start  Stop   Length Name               Class
 00000H 0003FH 00040H _TEXT              CODE
 00040H 00041H 00002H _DATA              DATA

  Address         Publics by Value

 0000:0020       _first
 0000:0030       _second
 0004:0000       _count`;

test("a data segment with one public is where DOS loaded it, and not at segment 0", async () => {
  const { stops, caveats } = await oracle.run({
    files: { "P.EXE": { source: LINKED } },
    commands: ["P"],
    symbols: { "linked.map": LINKED_MAP },
    debug: { break: ["_second"], dump: ["_count+2"] },
  });
  expect(stops).toMatchObject([{ dumps: [{ hex: "3412" }] }]);
  expect(caveats).toEqual([]);
});

test("data is not taken to have moved with its code", async () => {
  // It copies the code of the map, and a word that is the number of the segment behind it.
  const source = com(`push 8000h / pop es / mov si, code / xor di, di / mov cx, 40h / rep movsb / call 8000h:0 / ret
    code: call first / call second / retf / dw 8004h / times 20h - ($ - code) db 0
    first: ret / times 30h - ($ - code) db 0 / second: ret`);
  const debug = { break: ["_second"], dump: ["_count"] };
  const { stops, caveats } = await oracle.run({ source, symbols: { "linked.map": LINKED_MAP }, debug });
  expect(stops!.map(({ address, dumps }) => [address, dumps])).toEqual([["8000:0030", undefined]]);
  expect(caveats).toMatchObject([{ message: expect.stringContaining("The section with _count was not found") }]);
});

test.each([
  ["many", MANY_LABELS],
  ["few", "first: times 13 nop\nsecond: times 50 nop\nthird: times 90 nop"],
])("the segment of a map with %s symbols is not believed where the memory shows other code", async (_, source) => {
  const symbols = { "k.map@60": (await oracle.assemble({ source, map: true })).map! };
  const { base64 } = await oracle.assemble({ source: kernel(0x9000) });
  const { trace, caveats } = await oracle.run({
    commands: ["VER"],
    bootFiles: { "KERNEL.SYS": { base64 } },
    symbols,
    trace: { interrupts: [0x12], from: "boot" },
  });
  expect(trace!.at(-1)).toMatchObject({ caller: expect.stringMatching(/^0060:/) });
  expect(trace!.filter(({ symbol }) => symbol)).toEqual([]);
  expect(caveats).toContainEqual({ code: "symbols-not-found", message: expect.stringContaining("Check the segment") });
});

test("the segment of a map with few symbols is believed where the code uses them", async () => {
  const source = "start: mov si, text\nagain: cs lodsb\ntest al, al\njnz again\nint 11h\ncli\nhlt\ntext: db 0";
  const { base64, map = "" } = await oracle.assemble({ source, map: true });
  const request = { commands: ["VER"], bootFiles: { "KERNEL.SYS": { base64 } }, symbols: { "k.map@60": map } };
  const { trace } = await oracle.run({ ...request, trace: { interrupts: [0x11], from: "boot" } });
  expect(trace!.at(-1)!.symbol).toBe("again+6");
});

test("data that has moved with its code is not read at the segment that is given", async () => {
  const source = `
        call first
        call second
        jmp short move
        times 20h - ($ - $$) db 0
first:  ret
        times 30h - ($ - $$) db 0
second: ret
        times 40h - ($ - $$) db 0
        dw 1
move:   push 8000h
        pop es
        xor si, si
        xor di, di
        mov cx, 100h
        rep cs movsb
        jmp 8000h:moved
moved:  push 8004h
        pop ds
        inc word [0]
        int 11h
        call second
        cli
        hlt`;
  const { stops } = await oracle.run({
    commands: ["VER"],
    bootFiles: { "KERNEL.SYS": { source } },
    symbols: { "linked.map@60": LINKED_MAP },
    debug: { break: ["_second"], dump: ["_count+2"], from: "boot" },
  });
  expect(stops!.map(({ dumps }) => dumps)).toMatchObject([[{ hex: "0100" }], [{ address: "8004:0000", hex: "0200" }]]);
});

test("the map of a program that is not loaded gives no dump, and says so", async () => {
  const request = { source: com("ret"), symbols: { "linked.map": LINKED_MAP }, debug: { dump: ["_count"] } };
  const { stops, caveats } = await oracle.run(request);
  expect(stops![0]!.dumps).toBeUndefined();
  expect(caveats).toMatchObject([{ code: "symbols-not-found" }]);
});
