import { expect, test } from "vitest";
import { com, exact, testOracle } from "../support/guests.js";

const oracle = await testOracle();

/** A character device that says one line, runs `then`, and does not stay. */
async function driver(then = ""): Promise<{ base64: string }> {
  const source = `
        dd -1
        dw 8000h, strategy, interrupt
        db "HELLO$$$"
strategy: mov word [es:bx + 3], 100h
        mov word [es:bx + 14], 0
        mov [es:bx + 16], cs
        retf
interrupt: push ax
        push dx
        push ds
        push cs
        pop ds
        mov ah, 9
        mov dx, text
        int 21h
        ${then}
        pop ds
        pop dx
        pop ax
        retf
text:   db "driver speaking", 13, 10, "$"`;
  return { base64: (await oracle.assemble({ source })).base64 };
}

const configSys = "DEVICE=C:\\HELLO.SYS";

test("boot text is in bootOutput alone, without the BIOS's or a prompt", async () => {
  const { bootOutput, output } = await oracle.run({ commands: ["REM"] });
  expect(output).toBe("");
  expect(bootOutput).toMatch(/FreeDOS kernel/);
  expect(bootOutput).not.toMatch(/SeaBIOS|C:\\>/);
});

test("a driver loads for its own call only", async () => {
  const loaded = await oracle.run({ commands: ["ECHO up"], configSys, bootFiles: { "HELLO.SYS": await driver() } });
  expect(loaded).toMatchObject({ output: "up\n", bootOutput: expect.stringContaining("driver speaking\n") });
  expect((await oracle.run({ commands: ["REM"] })).bootOutput).not.toContain("driver speaking");
});

test.each([
  ["jmp $", "timeout"],
  ["cli\nhlt", "halted"],
  ["int 19h", "rebooted"],
  ["mov ah,0\nint 16h", "waiting-for-input"],
])("a boot that ends in %j is the outcome %s, with what it printed", async (then, outcome) => {
  const request = { commands: ["VER"], configSys, bootFiles: { "HELLO.SYS": await driver(then) }, screen: true };
  const transcript = await oracle.run(request);
  expect(transcript).toMatchObject({ outcome, steps: [], output: "", exitCode: null });
  expect(transcript.bootOutput).toMatch(/driver speaking\n$/);
  expect(transcript.detail).toMatch(/^DOS did not reach its prompt\. .*CS:IP.*See bootOutput/);
  expect(await oracle.run(request)).toEqual(transcript);
});

test.each([
  ["jmp again", 'It printed "Are you sure?", where a shell prints "4711".'],
  ["cli / hlt", 'It printed "Are you sure?", and did not come back to that read.'],
])(
  "a question in place of a shell, which ends in %j, is told what was typed and what came back",
  async (then, reply) => {
    const readLine = "again: mov ah,0Ah / mov dx,line / int 21h / mov ah,2 / mov dl,10 / int 21h";
    const source = com(
      `${readLine} / mov ah,9 / mov dx,text / int 21h / ${then} / text: db 'Are you sure?$' / line: db 80 / times 82 db 0`,
    );
    const { base64 } = await oracle.assemble({ source });
    const request = { commands: ["VER"], configSys: "SHELL=C:\\MY.COM", bootFiles: { "MY.COM": { base64 } } };
    expect((await oracle.run(request)).detail).toContain(`"ECHO 4711" was typed. ${reply}`);
  },
);

test("the question of a critical error during the boot is not taken for a shell's prompt", async () => {
  const openFloppy = "mov ax,2524h / mov dx,again / int 21h / mov ax,3D00h / mov dx,path / int 21h / ret";
  const askAgain = "again: push cs / pop ds / mov ah,9 / mov dx,text / int 21h / mov ah,0Ah / mov dx,line / int 21h";
  const data = "path: db 'A:X',0 / text: db 10,'Retry?$' / line: db 80 / times 82 db 0";
  const { base64 } = await oracle.assemble({ source: com(`${openFloppy} / ${askAgain} / jmp again / ${data}`) });
  const request = { commands: ["VER"], configSys: "SHELL=C:\\MY.COM", bootFiles: { "MY.COM": { base64 } } };
  const { steps, detail } = await oracle.run(request);
  expect([steps, detail]).toEqual([[], expect.stringContaining("DOS did not reach its prompt")]);
});

test("a kernel under test takes the place of the image's", async () => {
  const kernel = await oracle.assemble({ source: com("mov ax,0E4Bh / int 10h / cli / hlt") });
  const transcript = await oracle.run({ commands: ["VER"], bootFiles: { "KERNEL.SYS": { base64: kernel.base64 } } });
  expect(transcript).toMatchObject({ outcome: "halted", bootOutput: "K" });
});

test("a kernel that runs wild gets its verdict after ten silent seconds", async () => {
  const transcript = await oracle.run({ commands: ["VER"], bootFiles: { "KERNEL.SYS": exact([0x0f, 0x0b]) } });
  expect(transcript).toMatchObject({
    outcome: "timeout",
    detail: expect.stringMatching(/after 10\d{3} emulated ms.*invalid opcode/),
  });
});

test("a PAUSE in AUTOEXEC.BAT is not taken for the prompt", async () => {
  const transcript = await oracle.run({
    commands: ["VER"],
    bootFiles: { "AUTOEXEC.BAT": "@ECHO OFF\nPAUSE\nPAUSE\n" },
  });
  expect(transcript).toMatchObject({ outcome: "waiting-for-input", steps: [] });
  expect(transcript.bootOutput).toMatch(/\nPress any key to continue \. \. \.$/);
});

test("a start-up that polls the keyboard for long, and then goes on by itself, boots", async () => {
  const wait = await oracle.assemble({
    source: com("push 40h / pop ds / l: mov ah,1 / int 16h / cmp word [6Ch],250 / jb l / ret"),
  });
  const bootFiles = { "AUTOEXEC.BAT": "@WAIT\n@ECHO waited\n", "WAIT.COM": { base64: wait.base64 } };
  expect(await oracle.run({ commands: ["ECHO up"], bootFiles })).toMatchObject({
    output: "up\n",
    bootOutput: expect.stringContaining("waited\n"),
  });
});

test("commands start in C:\\ wherever AUTOEXEC.BAT ends", async () => {
  const bootFiles = { "AUTOEXEC.BAT": "@ECHO OFF\nCD SUB\n", "SUB/X": exact([]) };
  expect((await oracle.run({ commands: ["CD"], bootFiles })).output).toBe("C:\\\n");
});

test("FreeDOS's HIMEM loads DOS high, and programs still run and end", async () => {
  const transcript = await oracle.run({
    configSys: "DEVICE=C:\\FDOS\\HIMEM.EXE\nDOS=HIGH",
    source: com("mov ax,3306h / int 21h / mov al,dh / mov ah,4Ch / int 21h"),
  });
  expect(transcript).toMatchObject({ outcome: "completed", exitCode: 0x10 });
});

test("a boot that stops at a critical error is told of bootInput", async () => {
  const bootFiles = { "AUTOEXEC.BAT": "@ECHO hi>PRN\n" };
  expect((await oracle.run({ bootFiles, commands: ["REM"], printer: "offline" })).detail).toContain('"bootInput"');
});
