import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { com, exitsWith, probe, testOracle } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";

const oracle = await testOracle();
const assembled = async (source: string) => ({ base64: (await oracle.assemble({ source })).base64 });

/** Answers AH=30h and AH=40h, refuses all else, and then does `rest`. */
const tinyKernel = (origin: string, rest: string) => `
        org ${origin}
        xor ax, ax
        mov ds, ax
        mov word [84h], dos
        mov [86h], cs
        ${rest.replaceAll(" / ", "\n")}
dos:    cmp ah, 30h
        je .version
        cmp ah, 40h
        je .write
        mov ax, 1
        stc
        retf 2
.version: mov ax, 0407h
        iret
.write: pusha
        mov si, dx
.next:  lodsb
        mov ah, 0Eh
        int 10h
        loop .next
        popa
        mov ax, cx
        clc
        retf 2`;

const VERSION = probe(`dos 30h / show "version", ax / finish 3`);
const withKernel = async (rest: string) => ({ bootFiles: { "KERNEL.SYS": await assembled(tinyKernel("0", rest)) } });

test.each([
  ["halts", "cli / hlt"],
  ["sleeps", "sti / l: hlt / jmp l"],
  ["spins", "sti / jmp $"],
  ["spins with interrupts off", "cli / jmp $"],
  ["waits for a key", "mov ah,0 / int 16h"],
  ["polls for a key", "l: mov ah,1 / int 16h / jmp l"],
])("direct runs a program on a kernel that only sets INT 21h and then %s", async (_, rest) => {
  const waitsForTick = "push 40h / pop es / mov al,[es:6Ch] / l: cmp al,[es:6Ch] / je l";
  const source = probe(`${waitsForTick} / dos 30h / show "version", ax, cs / finish 3`);
  const transcript = await oracle.run({ ...(await withKernel(rest)), source, launch: "direct" });
  expect(transcript).toMatchObject({ outcome: "completed", output: "version: AX=0407 CS=2000\n", exitCode: 3 });
});

test("direct needs only a boot sector, and says so if files could not be put beside it", async () => {
  const sector = await assembled(`${tinyKernel("7C00h", "cli / hlt")}\ntimes 510-($-$$) db 0\ndw 0AA55h`);
  const path = join(scratchFolder({}), "boot.img");
  writeFileSync(path, Buffer.from(sector.base64, "base64"));
  const on = { disk: await oracle.images.prepare([path]) };
  const request = { source: VERSION, launch: "direct" } as const;
  expect(await oracle.run(request, on)).toMatchObject({ output: "version: AX=0407\n", exitCode: 3, caveats: [] });
  expect((await oracle.run({ ...request, files: { "A.TXT": "a" } }, on)).caveats).toMatchObject([
    { code: "no-volume" },
  ]);
  await expect(oracle.run({ ...request, launch: "as-shell" }, on)).rejects.toThrow("no FAT volume");
});

test("loadSegment moves the program, but not over the kernel", async () => {
  const request = { ...(await withKernel("cli / hlt")), source: probe(`show "at", cs`), launch: "direct" } as const;
  expect((await oracle.run({ ...request, loadSegment: 0x4000 })).output).toBe("at: CS=4000\n");
  await expect(oracle.run({ ...request, loadSegment: 0x60 })).rejects.toThrow("The kernel's INT 21h handler is inside");
});

test("a kernel that never sets INT 21h completes no program", async () => {
  const bootFiles = { "KERNEL.SYS": await assembled("cli\nhlt") };
  expect(await oracle.run({ bootFiles, program: { name: "X.COM", ...exitsWith(0) }, launch: "direct" })).toMatchObject({
    outcome: "halted",
    steps: [],
    detail: expect.stringContaining("came to rest without setting INT 21h"),
  });
});

test("a kernel that starts no shell is told of the launch that it needs", async () => {
  const request = { ...(await withKernel("cli / hlt")), source: VERSION };
  expect((await oracle.run(request)).detail).toContain('"launch" (--launch): "as-shell" or "direct"');
  expect((await oracle.run({ ...request, launch: "as-shell" })).detail).toMatch(/did not start the program.*"direct"/);
});

test.each([
  [{ commands: ["VER"] }, 'it has "commands"'],
  [{ commands: ["VER"], source: VERSION }, 'it has "commands"'],
  [{ program: { name: "b.bat", base64: "" } }, "its program is a batch file"],
  [{ source: VERSION, args: "> OUT" }, 'its "args" redirect or pipe'],
])("%j needs a shell, and is refused with that reason", async (request, reason) => {
  await expect(oracle.run({ ...request, launch: "as-shell" })).rejects.toThrow(
    `This needs a shell, and "launch": "as-shell" uses none: ${reason}.`,
  );
});

test("a program that starts COMMAND.COM while it stands in for that has a caveat", async () => {
  const source = com("mov ax,4B00h / mov dx,n / mov bx,80h / int 21h / ret / n: db '\\command.com',0");
  expect((await oracle.run({ source, launch: "as-shell" })).caveats).toMatchObject([{ code: "no-shell" }]);
});

test("the files that a boot read are listed, but not a shell whose place the program took", async () => {
  const request = {
    bootFiles: { "UNUSED.SYS": "x", "USED.TXT": "y" },
    source: probe(`must 3D00h, dx="USED.TXT" / mov bx,ax / must 3Fh, cx=1, dx=8000h`),
  };
  const [usual, asShell] = [await oracle.run(request), await oracle.run({ ...request, launch: "as-shell" })];
  expect(usual.filesRead).toEqual(["KERNEL.SYS", "CONFIG.SYS", "COMMAND.COM", "AUTOEXEC.BAT", "USED.TXT"]);
  expect(asShell.filesRead).toEqual(["KERNEL.SYS", "CONFIG.SYS", "USED.TXT"]);
  for (const { filesRead, filesReadByBoot } of [usual, asShell])
    expect(filesReadByBoot).toEqual(filesRead?.slice(0, -1));
});

test.each([
  ["3Ch", "mov ax,1 / stc", 'AH=3Ch (create) failed with error 0001h while "A.TXT"'],
  ["40h", "xor ax,ax", 'AH=40h (write) gave AX=0000h while "A.TXT"'],
])("a kernel whose AH=%s fails while files are put on its disk is told which call", async (service, result, says) => {
  const breaker = await assembled(
    com(
      "mov ax,3521h / int 21h / mov [old],bx / mov [old+2],es / mov ax,2521h / mov dx,h / int 21h / " +
        `mov dx,200h / int 27h / old: dd 0 / h: cmp ah,${service} / jne pass / cmp ah,40h / jne fail / cmp bx,4 / ja fail / ` +
        `pass: jmp far [cs:old] / fail: ${result} / retf 2`,
    ),
  );
  const bootFiles = { "AUTOEXEC.BAT": "@BREAKER\n", "BREAKER.COM": breaker };
  await expect(oracle.run({ bootFiles, files: { "A.TXT": "a" }, commands: ["VER"] })).rejects.toThrow(
    `${says} was put on its disk. A kernel with no shell, or that cannot write files yet, is asked with "launch"`,
  );
});
