import { expect, test } from "vitest";
import { EVERYTHING, com, exitsWith, testOracle } from "../support/guests.js";

const oracle = await testOracle();

test("a trace has each call of the program, decoded, and none of the shell's or the oracle's", async () => {
  const source = com(`
        mov ah, 3Ch
        xor cx, cx
        mov dx, old
        int 21h
        mov bx, ax
        mov ah, 40h
        mov cx, 4
        mov dx, text
        int 21h
        mov ah, 3Eh
        int 21h
        mov ah, 56h
        mov dx, old
        mov di, new
        int 21h
        mov ax, 3D00h
        int 21h
        mov ah, 4Eh
        mov dx, wild
        int 21h
        mov ax, 4C03h
        int 21h
old:    db "A.TXT", 0
new:    db "\\B.TXT", 0
wild:   db "*.TXT", 0
text:   db "hi", 13, 10`);
  const { trace } = await oracle.run({ source, trace: true, collect: ["*.TXT"] });
  expect(trace!.map((entry) => Object.values(entry).join(" | "))).toEqual([
    '0 | 3Ch | create | "A.TXT", CX=0000 | handle=5',
    '0 | 40h | write | handle=5, "hi<0D><0A>", count=4 | count=4',
    "0 | 3Eh | close | handle=5 | ok",
    '0 | 56h | rename | "A.TXT", "\\B.TXT" | ok',
    '0 | 3Dh | open | "A.TXT", AL=00 | error 0002 (file not found)',
    '0 | 4Eh | find first | "*.TXT", CX=0004 | "B.TXT"',
    "0 | 4Ch | exit | AL=03 | no return",
  ]);
});

test("a trace follows children, and numbers its steps", async () => {
  const { base64 } = await oracle.assemble({
    source: com(
      "mov ah,4Ah / mov bx,1000h / int 21h / mov [b+4],cs / mov ax,4B00h / mov dx,n / mov bx,b / int 21h / " +
        "mov ah,4Dh / int 21h / ret / n: db 'KID.COM',0 / b: dw 0,80h,0,0,0,0,0",
    ),
  });
  const files = { "PARENT.COM": { base64 }, "KID.COM": exitsWith(5) };
  const { trace } = await oracle.run({ files, commands: ["DIR", "PARENT x", "KID"], trace: true });
  expect(trace!.map(({ step, name, result }) => `${step} ${name}: ${result}`)).toEqual([
    "1 resize: ok",
    "1 exec: ok",
    "1 exit: no return",
    "1 get exit code: AH=00, AL=05",
    "2 exit: no return",
  ]);
  expect(trace![1]!.args).toBe('"KID.COM", " x"');
});

test("a trace blames no call on a program that Ctrl-C ended, and no error on an unknown function", async () => {
  const source = com("stc / mov ax,0E000h / int 21h / mov ah,1 / int 21h / ret");
  const { trace } = await oracle.run({ source, input: [{ key: "Ctrl+C" }], trace: true });
  expect(trace!.map(({ name, result }) => [name, result])).toEqual([
    ["unknown", expect.stringMatching(/^CF=[01], AX=E000$/)],
    ["read key with echo", "no return"],
  ]);
});

test("tracing changes nothing that the guest can see", async () => {
  const [plain, traced] = [await oracle.run(EVERYTHING), await oracle.run({ ...EVERYTHING, trace: true })];
  expect([traced.output, traced.digest]).toEqual([plain.output, plain.digest]);
  expect(traced.trace).toHaveLength(2);
});

test("a position of 2 GB or more is unsigned, and only a seek's distance from elsewhere than the start has a sign", async () => {
  const seek = (origin: number) => `mov ax, 420${origin}h / mov cx, 0FFFFh / mov dx, 0FFF0h / int 21h`;
  const source = com(`mov ah, 3Ch / xor cx, cx / mov dx, n / int 21h / mov bx, ax / ${seek(0)} / ${seek(1)}
    mov ax, 5C00h / mov cx, 8000h / xor dx, dx / mov si, cx / mov di, dx / int 21h / ret / n: db "A", 0`);
  const [, start, back, lock] = (await oracle.run({ source, trace: true })).trace!;
  expect([start!.args, start!.result]).toEqual(["handle=5, offset=4294967280, AL=00", "offset=4294967280"]);
  expect([back!.args, back!.result]).toEqual(["handle=5, offset=-16, AL=01", "offset=4294967264"]);
  expect(lock!.args).toBe("handle=5, offset=2147483648, offset=2147483648");
});

test("calls that are in flight together on one thread each have their own trace", async () => {
  const ask = (code: number) => oracle.run({ program: { name: "X.COM", ...exitsWith(code) }, trace: true });
  const traces = (await Promise.all([1, 2, 3].map(ask))).map(({ trace }) => trace!.map(({ args }) => args));
  expect(traces).toEqual([["AL=01"], ["AL=02"], ["AL=03"]]);
});

test("records leave out the calls that print what they are given, and have what the others fill", async () => {
  const source = com(`mov ah, 2 / mov dl, "x" / int 21h / mov ah, 2 / mov dl, 9 / int 21h
    mov ah, 47h / mov dl, 0 / mov si, 1000h / int 21h / ret`);
  const { calls } = await oracle.run({ source, commands: ["MD A", "CD A", "SET PATH=C:\\"], debug: { calls: true } });
  expect(calls).toMatchObject([
    { index: 1, outputBefore: 1, printed: " ".repeat(7) },
    { index: 2, buffersAfter: { "DS:SI": expect.stringMatching(/^4100/) } },
  ]);
});
