import { expect, test } from "vitest";
import { describeDifference } from "../../src/report/patch.js";
import type { DebugOptions } from "../../src/contract/debug-options.js";
import { sourceFromFile } from "../../src/host/question.js";
import { packagePath } from "../../src/support/paths.js";
import { withDeleteHandler } from "../core/post-mortem.js";
import { cli } from "../support/cli.js";
import { com, testOracle } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";

const oracle = await testOracle();

const GREETS = com('start: mov dx, text / mov ah, 9 / int 21h / mov byte [text + 1], "o" / ret / text: db "hi$"');
const stopsOf = async (debug: DebugOptions, source = GREETS) => (await oracle.run({ source, debug })).stops!;

test("a place is an address, a label with a distance, or a line, and the first instruction can be one", async () => {
  const stops = await stopsOf({ break: ["START", "start+3", "probe.asm:4"] });
  expect(stops.map(({ registers }) => registers.ip)).toEqual([0x100, 0x103, 0x105]);
  expect(await stopsOf({ break: [stops[1]!.address] })).toMatchObject([{ symbol: "start+3", source: "probe.asm:3" }]);
});

test("a dump can follow the registers, and with no breakpoint is taken as the program asks to end", async () => {
  expect(await stopsOf({ break: ["int 21/09"], dump: ["DS:DX+2"] })).toMatchObject([{ dumps: [{ text: "hi" }] }]);
  expect(await stopsOf({ dump: ["text+1+2"] })).toMatchObject([{ kind: "end", dumps: [{ hex: "6F24" }] }]);
});

test("a breakpoint fires behind STI and a load of SS, and in a loop that changes nothing", async () => {
  const source = com("mov ax, ss / sti / first: mov ss, ax / second: nop / spin: jmp spin");
  const { stops } = await oracle.run({ source, debug: { break: ["first", "second", "spin"] }, timeLimitMs: 5 });
  expect(stops!.map(({ symbol }) => symbol)).toEqual(["first", "second", ...Array(98).fill("spin")]);
});

test.each([
  [{ break: ["12345:0"] }, "is not a place"],
  [{ watch: ["int 21"] }, "is a call, not memory"],
  [{ watch: ["DS:DX"] }, "names a register"],
  [{ dump: ["text+0"] }, "does not end in +LENGTH"],
  [{ break: ["tex"] }, '"tex", which is not a known symbol. These are like it: text.'],
  [{ watch: ["0:0+4097"] }, "4097 bytes, over the limit of 4096"],
  [{ break: Array(65).fill("start") }, "65 places, over the limit of 64"],
])("%j is refused", async (debug, message) => {
  await expect(stopsOf(debug)).rejects.toThrow(message);
});

test("a kernel is found in memory from its listing, from its map alone, or at a given segment", async () => {
  const keys = sourceFromFile(packagePath("examples", "kernel", "src", "step5.asm"));
  const { base64, listing = "", map = "" } = await oracle.assemble({ ...keys, listing: true, map: true });
  const request = { source: GREETS, launch: "as-shell" as const, bootFiles: { "KERNEL.SYS": { base64 } } };
  for (const [name, text] of Object.entries({ "k.lst": listing, "k.map": map, "k.map@60": map })) {
    const { stops, caveats } = await oracle.run({
      ...request,
      symbols: { [name]: text },
      debug: { break: ["print_string"] },
    });
    expect(stops, name).toMatchObject([{ address: expect.stringMatching(/^0060:/), symbol: "print_string" }]);
    expect(caveats).toEqual([]);
  }
  const inBoot = await oracle.run({ ...request, symbols: { "k.lst": listing }, debug: { break: ["make_chain"] } });
  expect(inBoot.stops).toMatchObject([{ source: expect.stringMatching(/^memory.inc:/) }]);
  const elsewhere = await oracle.run({ source: GREETS, symbols: { "k.lst": listing }, trace: {} });
  expect(elsewhere.caveats).toMatchObject([{ code: "symbols-not-found" }]);
});

test("a file that holds no symbols is refused, even by a run that needs none", async () => {
  await expect(oracle.run({ source: GREETS, symbols: { "k.map": "junk" } })).rejects.toThrow('"k.map" is not a map');
});

test("a diff reports a clobbered register, although an earlier call differs first", async () => {
  const traced = async (handler: string, first: number) => {
    const source = withDeleteHandler(handler).replace("org 100h", `org 100h\nmov ah, ${first}\nint 21h`);
    return oracle.run({ source, trace: { interrupts: [0x21] }, debug: { calls: true } });
  };
  const patch = describeDifference(
    await traced("iret", 0x19),
    await traced("bug: inc si / push si / pop si / iret", 0x54),
    ["a", "b"],
  );
  expect(patch).toMatch(
    /@@ clobbered registers @@\n\+41h delete.*, clobbered SI\n\+ +SI was last changed at .*\(bug, /,
  );
});

test("a handler that returns without dropping the flags has clobbered SP", async () => {
  const { trace } = await oracle.run({ source: withDeleteHandler("retf"), trace: {} });
  expect(trace!.find(({ name }) => name === "delete")).toMatchObject({ interrupt: 0x21, clobbered: ["sp"] });
});

test("the command line calls a source's lines by its file's name", async () => {
  const cwd = scratchFolder({ "hi.asm": GREETS });
  const { stdout, stderr } = await cli(["probe", "hi.asm", "--break", "hi.asm:4", "--watch", "text"], { cwd });
  expect(stdout).toBe("hi");
  expect(stderr.match(/^Stop.*/gm)).toEqual([
    expect.stringMatching(/^Stop 1 at \w{4}:0105 \(start\+5, hi.asm:4\): breakpoint at hi.asm:4$/),
    expect.stringMatching(/^Stop 2 at \w{4}:0107 \(start\+7, hi.asm:5\): watchpoint text: .* changed from /),
  ]);
});

test("a program's places and names are not those of the next one at its address", async () => {
  const files = { "X.COM": { source: com("mov ah, 30h / first: int 21h / ret") } };
  const source = com("mov ah, 19h / second: int 21h / ret");
  const debug = { break: ["first"], watch: ["X.COM:2"] };
  const { stops, trace } = await oracle.run({ files, commands: ["X"], source, debug, trace: {} });
  expect(stops!.map(({ symbol }) => symbol)).toEqual(["first"]);
  expect(trace!.flatMap(({ symbol }) => symbol ?? [])).toEqual(["first", "second"]);
});

test("a resident program keeps its places", async () => {
  const resident = com("mov ax, 2560h / mov dx, h / int 21h / mov dx, 200h / int 27h / h: iret");
  const request = { files: { "X.COM": { source: resident } }, commands: ["X"], source: com("int 60h / ret") };
  const { stops } = await oracle.run({ ...request, debug: { break: ["h"] } });
  expect(stops).toMatchObject([{ symbol: "h" }]);
});

test("a label with no length is watched whole, or refused if it is too long", async () => {
  const ask = (bytes: number) =>
    oracle.run({
      source: com(`bad: inc byte [buffer + 9] / ret / buffer: times ${bytes} db 0`),
      debug: { watch: ["buffer"] },
    });
  expect((await ask(16)).stops).toMatchObject([{ symbol: "bad", write: { old: "00", new: "01" } }]);
  await expect(ask(5000)).rejects.toThrow("Give it a length, as in buffer+16.");
});

test("a place in a source that is never loaded gives a caveat", async () => {
  const files = { "X.COM": { source: com("never: ret") } };
  const { stops, caveats } = await oracle.run({ files, source: com("ret"), debug: { watch: ["never"] } });
  expect(stops).toEqual([]);
  expect(caveats).toMatchObject([{ code: "symbols-not-found", message: expect.stringContaining("X.COM") }]);
});

test.each([
  ["INT", "int 21h"],
  ["a far call", "pushf / call far [old]"],
  ["a far jump", "pushf / push cs / push back / jmp far [old]"],
  ["RETF", "pushf / push cs / push back / push dword [old] / retf"],
  ["IRET", "pushf / push cs / push back / pushf / push dword [old] / iret"],
  ["CALL 5", "mov cl, ah / call 5"],
  ["another vector", "int 63h"],
  ["a call past a hook", "push ax / mov ax, 2521h / mov dx, hook / int 21h / pop ax / pushf / call far [old]"],
  ["a hook", "push ax / mov ax, 2521h / mov dx, hook / int 21h / pop ax / int 21h"],
])("a breakpoint on a call stops once where DOS is reached by %s", async (_, way) => {
  const source = com(
    "mov ax, 3521h / int 21h / mov [old], bx / mov [old + 2], es / push ds / lds dx, [old] / mov ax, 2563h / int 21h / " +
      `pop ds / mov ah, 19h / ${way} / back: lds dx, [old] / mov ax, 2521h / int 21h / ret / ` +
      "hook: jmp far [cs:old] / old: dd 0",
  );
  const stops = await stopsOf({ break: ["int 21/19"] }, source);
  expect(stops).toMatchObject([{ source: expect.stringMatching(/^probe.asm:/), registers: { sp: 0xfffe } }]);
});

test("a watchpoint and a dump have the bytes of the text screen", async () => {
  const source = com(
    "push 0B800h / pop es / mov word [es:3000], 1F41h / same: mov word [es:3000], 1F41h / other: inc byte [es:3000] / ret",
  );
  expect((await stopsOf({ watch: ["B800:0BB8"], dump: ["B800:0BB8+2"] }, source)).slice(1)).toMatchObject([
    { symbol: "same", write: { old: "411F", new: "411F" } },
    { symbol: "other", write: { old: "411F", new: "421F" }, dumps: [{ hex: "421F" }] },
  ]);
});

test("a write to a picture stops, with no values that were not read", async () => {
  const source = com("mov ax, 93h / int 10h / push 0A000h / pop es / plot: mov byte [es:5], 9 / ret");
  const stop = (await stopsOf({ watch: ["A000:0005+1"], dump: ["A000:0005"] }, source)).at(-1)!;
  expect(stop).toMatchObject({ symbol: "plot", reason: "watchpoint A000:0005+1: A000:0005 was written" });
  expect([stop.write, stop.dumps]).toEqual([undefined, undefined]);
});
