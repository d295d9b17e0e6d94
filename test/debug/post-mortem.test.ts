import { expect, test } from "vitest";
import { com, testOracle } from "../support/guests.js";

const oracle = await testOracle();

const driver = (code: string) => ({
  commands: ["VER"],
  configSys: "DEVICE=T.SYS\n",
  bootFiles: { "T.SYS": { source: `dd -1\ndw 8000h, strategy, start\ndb "TTTTTTTT"\nstrategy: retf\nstart: ${code}` } },
});

test("a healthy run has no post-mortem", async () => {
  expect(await oracle.run({ source: com("ret") })).not.toHaveProperty("postMortem");
});

test("a boot that fails has one, with the lines of a driver that was given as source", async () => {
  const { steps, postMortem } = await oracle.run(driver("cli\nhlt"));
  expect(steps).toEqual([]);
  expect(postMortem).toMatchObject({ kind: "end", reason: "halted", symbol: "start+1", source: "T.SYS:6" });
});

test("a RET with a word left on the stack names the PUSH", async () => {
  const source = com("call work / ret / work: mov ax, stop + 1 / extra: push ax / back: ret / stop: nop / cli / hlt");
  const { postMortem } = await oracle.run({ source });
  expect(postMortem).toMatchObject({ kind: "unbalanced-stack", symbol: "back" });
  expect(postMortem!.reason).toMatch(/RET from the call at \w{4}:0100 .* 2 bytes more .* pushed at .*\(extra, /);
});

test("PUSH and RET as a jump to a label is no sign of trouble", async () => {
  const { postMortem } = await oracle.run({ source: com("call work / work: push stop / ret / stop: cli / hlt") });
  expect(postMortem).toMatchObject({ kind: "end", symbol: "stop+1" });
});

test("an exception after a computation too long to follow is found, with the jumps before it", async () => {
  const source = com(
    "mov dx, 80 / outer: xor cx, cx / inner: loop inner / dec dx / jnz outer / last: jmp bad / bad: div dl",
  );
  const { postMortem } = await oracle.run({ source });
  expect(postMortem).toMatchObject({ kind: "exception", symbol: "bad" });
  expect(postMortem!.history!.at(-1)).toMatch(/^jump .*\(last, /);
});

test("the loop that is named is the endless one, not a long one inside it or a finished one around it", async () => {
  const inside = com("outer: mov cx, 5000 / inner: loop inner / mov ah, 30h / int 21h / inc si / back: jmp outer");
  const around = com("mov cx, 5 / outer: cmp cx, 1 / spin: je spin / loop outer");
  const reasonOf = async (source: string) => (await oracle.run({ source, timeLimitMs: 20 })).postMortem!.reason;
  expect(await reasonOf(inside)).toMatch(/in the loop from .*\(outer, .* to .*\(back, /);
  expect(await reasonOf(around)).toMatch(/in the loop at .*\(spin, /);
});

test("a boot that waits for a shell's name has no sign of trouble, and the same post-mortem each time", async () => {
  const request = { commands: ["VER"], configSys: "SHELL=NONE.COM\n" };
  const { postMortem } = await oracle.run(request);
  expect(postMortem).toMatchObject({ kind: "end", reason: "waiting for a key" });
  expect((await oracle.run({ ...request, commands: ["DIR"] })).postMortem).toEqual(postMortem);
});

test("the kit's own returns are no sign of trouble", async () => {
  const source = '%include "probe.inc"\nmake_file "A"\nask "open", 3D00h, dx="A"\nshow "x", ax\nstop: cli\nhlt';
  expect((await oracle.run({ source })).postMortem).toMatchObject({ kind: "end", symbol: "stop+1" });
});

test.each([
  ["a handler that leaves the flags to its caller", "mov ax, 2560h", "int 60h / popf", "retf"],
  ["an exception that the program steps over", "mov ax, 2506h", "ud2", "mov bp, sp / add word [bp], 2 / iret"],
])("%s is not blamed for a later halt", async (_, vector, call, handler) => {
  const source = com(`${vector} / mov dx, handler / int 21h / ${call} / stop: cli / hlt / handler: ${handler}`);
  const { postMortem, detail } = await oracle.run({ source });
  expect(postMortem).toMatchObject({ kind: "end", symbol: "stop+1" });
  expect(detail).not.toContain("Look at that instruction");
});

test.each([
  ["push si / push bx / bad: push ax / pop bx / pop si", "nothing pops what was pushed"],
  ["pusha / bad: push ds / push es / pop es / popa", "nothing pops what was pushed"],
  ["push si / push bx / bad: pop ax / pop bx / pop si", "nothing was pushed for the POP"],
])("in %s, the instruction with no partner is named, not the one whose word is left", async (handler, cause) => {
  const source = com(`mov ax, 2560h / mov dx, h / int 21h / int 60h / ret / h: ${handler} / iret`);
  const { postMortem } = await oracle.run({ source, timeLimitMs: 20 });
  expect(postMortem!.reason).toMatch(new RegExp(`${cause} at [\\w:]+ \\(bad, `));
});

test("an exception that follows from a stray jump is not given as the place to look", async () => {
  const source = com(
    "mov ax, 2506h / mov dx, h / int 21h / push 0 / pop es / mov word [es:90h], 0B0Fh / bad: jmp 0:90h / h: cli / hlt",
  );
  const { postMortem, detail } = await oracle.run({ source });
  expect(postMortem).toMatchObject({ symbol: "bad", reason: "a jump into the vector table, at 0000:0090" });
  expect(detail).toContain(`Look at ${postMortem!.address} first`);
});

test("an exception in code that was overwritten says so", async () => {
  const { postMortem } = await oracle.run({ source: com("mov word [good], 0B0Fh / jmp good / good: nop / nop / ret") });
  expect(postMortem).toMatchObject({ symbol: "good", reason: expect.stringContaining("code that was overwritten") });
});

test("a recursion is named if it never ends, and not if it does", async () => {
  const endless = com("mov cx, 999 / work: dec cx / jz stop / again: call work / ret / stop: cli / hlt");
  const deep = com("mov cx, 999 / call work / cli / hlt / work: dec cx / jz done / call work / done: ret");
  expect((await oracle.run({ source: endless })).postMortem).toMatchObject({ kind: "recursion", symbol: "again" });
  expect((await oracle.run({ source: deep })).postMortem).toMatchObject({ kind: "end" });
});

test.each([
  ["an interrupt with no vector table", "lidt [none] / int3"],
  ["an invalid opcode in protected mode", "lidt [none] / mov eax, cr0 / inc ax / mov cr0, eax / ud2"],
  ["a stack with no room", "mov sp, 1 / push ax"],
])("a reset by %s, after which the BIOS goes back to the program, is no fault", async (_, fault) => {
  const resetThen = (end: string) => ({
    source: com(
      "cli / push 40h / pop es / mov word [es:67h], back / mov [es:69h], cs / mov al, 8Fh / out 70h, al / mov al, 0Ah / " +
        `out 71h, al / ${fault} / back: mov ax, cs / mov ss, ax / mov sp, 0FFFEh / sti / ${end} / none: dw 0, 0, 0`,
    ),
    timeLimitMs: 200,
  });
  const healthy = await oracle.run(resetThen("ret"));
  expect(healthy.outcome).toBe("completed");
  expect([healthy.steps[0]!.exception ?? undefined, healthy.postMortem]).toEqual([undefined, undefined]);
  expect((await oracle.run(resetThen("spin: jmp spin"))).postMortem).toMatchObject({ kind: "end", symbol: "spin" });
});

test("an exception that a resident program deals with is no fault", async () => {
  const skips = "h: mov bp, sp / add word [bp], 2 / iret";
  const resident = com(`mov ax, 2506h / mov dx, h / int 21h / mov dx, 200h / int 27h / ${skips}`);
  const run = await oracle.run({ files: { "X.COM": { source: resident } }, commands: ["X"], source: com("ud2 / ret") });
  expect(run.outcome).toBe("completed");
  expect(run).not.toHaveProperty("postMortem");
});

test("an exception that a program's handler passes on to DOS is blamed", async () => {
  const source = com(
    "mov ax, 3500h / int 21h / mov [old], bx / mov [old + 2], es / mov ax, 2500h / mov dx, h / int 21h / " +
      "xor cx, cx / bad: div cx / ret / h: jmp far [cs:old] / old: dd 0",
  );
  expect((await oracle.run({ source })).postMortem).toMatchObject({ kind: "exception", symbol: "bad" });
});

test("a handler that has returned is not taken to be stuck, though its frame is left under later locals", async () => {
  const source = com(
    "mov ax, 2500h / mov dx, h / int 21h / xor cx, cx / div cx / sub sp, 100 / spin: jmp spin / " +
      "h: inc cx / xor dx, dx / iret",
  );
  expect((await oracle.run({ source, timeLimitMs: 20 })).postMortem).toMatchObject({ kind: "end", symbol: "spin" });
});
