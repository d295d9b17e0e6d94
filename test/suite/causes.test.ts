import { expect, test } from "vitest";
import { formatCheck } from "../../src/suite/index.js";
import { com, probe } from "../support/guests.js";
import { check, configure, enterFolder, oracle, record, write } from "./support/project.js";

/** Checks these cases against a FreeDOS whose INT 21h goes through this code first, which may jump to `chain`. */
async function checkWith(hook: string, cases: Record<string, string>, options = {}) {
  const source = `dd -1 / dw 8000h, strategy, start / db "HOOK$$$$" / start: retf
    int21: ${hook} / chain: db 0EAh / dos: dd 0
    refuse: push bp / mov bp, sp / or byte [bp + 6], 1 / pop bp / iret
    strategy: mov word [es:bx + 3], 100h / mov word [es:bx + 14], strategy / mov [es:bx + 16], cs
    push ds / push 0 / pop ds / push dword [84h] / pop dword [cs:dos] / mov word [84h], int21 / mov [86h], cs
    pop ds / retf`.replaceAll(" / ", "\n");
  const driver = Buffer.from((await oracle.assemble({ source })).base64, "base64");
  enterFolder({ "kernel/hook.sys": driver, "kernel/config.sys": "DEVICE=C:\\HOOK.SYS\n" });
  configure({
    candidate: {
      image: "freedos",
      bootFiles: { "HOOK.SYS": "../kernel/hook.sys", "CONFIG.SYS": "../kernel/config.sys" },
    },
  });
  write(Object.fromEntries(Object.entries(cases).map(([name, text]) => [`suite/${name}`, text])));
  await record();
  return check(options);
}

const on = (ah: string, code: string) => `cmp ah, ${ah} / jne not_${ah} / ${code} / not_${ah}:`;
const OTHER_VERIFY = on("54h", "mov al, 7 / iret");
const NO_RENAME = on("56h", "mov ax, 5 / jmp refuse");
const RENAMES = 'make_file "A" / dos 54h / dos 56h, dx="A", di="B" / dos 54h';

test("a difference that the answer does not depend on is not blamed, though --trace shows it", async () => {
  const { results } = await checkWith(
    OTHER_VERIFY + NO_RENAME,
    { "a.asm": probe(`${RENAMES} / show_paths "A", "B"`) },
    { trace: true },
  );
  expect(results[0]!.failure).toMatchObject({
    cause: "56h rename to succeed, not to give error 0005 (access denied)",
    firstCall: "56h rename",
    diff: expect.stringMatching(/that causes it: .*\n-56h .*\n\+56h .*\n@@ first DOS call that differs[^]*\+54h /),
  });
});

test("no call is blamed for what a program reads from memory", async () => {
  const source = com("mov ah, 54h / int 21h / push 0 / pop ds / mov al, [84h] / mov ah, 4Ch / int 21h");
  const { results } = await checkWith(OTHER_VERIFY, { "a.asm": source });
  expect(results[0]!.failure).toEqual(expect.not.objectContaining({ firstCall: expect.anything() }));
  expect(results[0]!.failure!.cause).toBe("the same exit code");
});

test("a clobbered register is blamed with the instruction that changed it", async () => {
  const source = com("mov si, 5 / mov ah, 54h / int 21h / mov ax, si / mov ah, 4Ch / int 21h");
  const { results } = await checkWith(on("54h", "inc si / mov al, 0 / iret"), { "a.asm": source });
  expect(results[0]!.failure).toMatchObject({
    cause: "54h get verify to keep SI",
    diff: expect.stringMatching(/clobbered SI\n\+ +SI was last changed at [\dA-F:]+$/),
  });
});

test("cases on a drive that the candidate never uses have that as their cause, whichever call fails", async () => {
  const noFloppy = `cmp ah, 3Ch / je path / cmp ah, 39h / jne chain / path: xchg bx, dx / cmp word [bx], "A:" / xchg bx, dx
    jne chain / mov ax, 3 / jmp refuse`;
  const options = '{ "drives": { "A": { "size": "360K" } } }';
  const report = await checkWith(OTHER_VERIFY + noFloppy, {
    ...{ "create.asm": probe('ask "create", 3Ch, cx=0, dx="A:\\F"'), "create.case.json": options },
    ...{ "make.asm": probe('ask "make", 39h, dx="A:\\D"'), "make.case.json": options },
    "a-verify.asm": probe('dos 54h / show "verify", al'),
  });
  expect(formatCheck(report).match(/^\d+ cases? need.*/gm)).toEqual([
    "2 cases need drive A: (make.asm, create.asm)",
    "1 case needs 54h get verify to give the same AL (a-verify.asm)",
  ]);
});

const SUCCEED = "push bp / mov bp, sp / and byte [bp + 6], 0FEh / pop bp / iret";

test("a call that prints what it should not is blamed for that, and not for a register that nothing reads", async () => {
  const chatty = on("54h", 'mov al, "#" / int 29h / mov al, 7 / iret');
  const { results } = await checkWith(chatty, { "a.asm": probe('dos 54h / say "done"') });
  expect(results[0]!.failure!.cause).toBe("54h get verify to print the same");
});

test("a call that prints its text and then more is blamed", async () => {
  const twice = on("2", "push ax / mov al, dl / int 29h / pop ax");
  const { results } = await checkWith(twice, { "a.asm": com("mov ah, 2 / mov dl, 'x' / int 21h / ret") });
  expect(results[0]!.failure!.cause).toMatch(/^02h .* to print the same$/);
});

test("a write that loses the program's own file is not reported as the crash that follows", async () => {
  const loses = on("40h", `cmp bx, 5 / jb chain / mov ax, cx / ${SUCCEED}`);
  const { results } = await checkWith(loses, { "a.asm": probe('say "started"') });
  expect(results[0]!.failure!.cause).toMatch(/^a program to reach its first DOS call/);
});

test("what a case sends to the printer or to COM1 must arrive", async () => {
  const swallows = on("40h", `cmp bx, 3 / jb chain / cmp bx, 4 / ja chain / mov ax, cx / ${SUCCEED}`);
  const report = await checkWith(swallows, {
    "printer.asm": probe('must 40h, bx=4, cx=4, dx="page"'),
    "serial.asm": probe('must 40h, bx=3, cx=4, dx="line"'),
  });
  expect(report.results.map(({ failure }) => failure?.cause)).toEqual([
    "the same bytes sent to PRN",
    "the same bytes sent to COM1",
  ]);
  expect(report.results[0]!.failure!.diff).toContain("@@ device PRN @@\n-was sent 4 bytes\n+was sent nothing");
});

test("a file must keep the time that the program gave it", async () => {
  const setsTime = (open: string) => probe(`${open} / must 5701h, bx=ax, cx=1234h, dx=2345h / must 3Eh`);
  const { results } = await checkWith(on("57h", SUCCEED), {
    "new.asm": setsTime('must 3Ch, cx=0, dx="F"'),
    "old.asm": setsTime('must 3D02h, dx="F"'),
    "old.case.json": '{ "files": { "F": "old" } }',
  });
  expect(results).toHaveLength(2);
  for (const { failure } of results) {
    expect(failure?.cause).toBe("files that keep the time they are given");
    expect(failure?.diff).toMatch(/\+\\F has the date \w+h and the time \w+h, though AH=57h set 2345h and 1234h\./);
  }
});

test("a file of an FCB is compared though the candidate fails to close it", async () => {
  const source = probe('dos 16h, dx=fcb / dos 15h / dos 10h / finish / fcb: db 0, "F          " / times 25 db 0');
  const hook = on("15h", "mov al, 0 / iret") + " / " + on("10h", "mov al, 0FFh / iret");
  const { results } = await checkWith(hook, { "a.asm": source });
  expect(results[0]!.failure?.diff).toContain("+the end (of 0 bytes)");
});

test("a program's memory must be free after its exit", async () => {
  const staysQuietly = on("4Ch", "mov ah, 31h / mov dx, 100h") + " / " + on("4Dh", "xor ax, ax / iret");
  const { results } = await checkWith(staysQuietly, { "a.asm": probe('say "done"') });
  expect(results[0]!.failure?.cause).toBe("the memory of a program freed when it ends");
});
