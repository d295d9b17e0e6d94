import { join } from "node:path";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.js";
import { createJob } from "../../src/engine/job/job.js";
import { openStore } from "../../src/images/store.js";
import { userDirectories } from "../../src/support/paths.js";
import { EVERYTHING, PRINT_AX, com, exact } from "../support/guests.js";

const directories = userDirectories();
const disk = openStore(directories).resolve("freedos");
const engines = {
  usual: new Engine({ cache: directories.cache }),
  bios: new Engine({ cache: directories.cache, shortcuts: false }),
  interpreter: new Engine({ cache: directories.cache, jit: false }),
};

async function expectSame(other: keyof typeof engines, request: object) {
  const job = createJob({ timeLimitMs: 60_000, screen: true, screenshot: true, ...request }, disk);
  const { provenance: ours, ...usual } = await engines.usual.run(job, () => {});
  const { provenance: theirs, ...plain } = await engines[other].run(job, () => {});
  expect(usual.outcome).toBe("completed");
  // The guest can tell a shortcut or the compiler by the clock.
  expect(usual).toEqual({ ...plain, elapsedMs: usual.elapsedMs });
  expect(ours.machine).not.toBe(theirs.machine);
  return usual;
}

test("teletype leaves the screen, the cursor and the registers as the video BIOS does, for every byte", async () => {
  const source = com(`
        push 0B800h
        pop es
        xor di, di
        mov cx, 2000
fill:   mov ax, cx
        mov ah, cl
        stosw
        loop fill
        mov cx, 1500
l:      imul ax, cx, 37
        mov ah, 0Eh
        mov bx, 0107h
        int 10h
        add si, ax
        add si, bx
        test cl, 31
        jnz m
        mov ax, 0E0Ah
        int 10h
m:      loop l
        mov ax, si
        ${PRINT_AX}`);
  await expectSame("bios", { source });
});

test("disk transfers, good and bad, give what the BIOS gives", async () => {
  const call = (ax: string, cx: string, dx: string) =>
    `mov ax,${ax} / mov cx,${cx} / mov dx,${dx} / mov bx,buffer / mov si,packet / int 13h / call report`;
  const calls = [
    call("0201h", "0001h", "0080h"),
    call("0203h", "003Fh", "0F80h"),
    call("0301h", "1005h", "0080h"),
    call("0201h", "0001h", "0180h"),
    call("0201h", "1005h", "0080h"),
    call("0200h", "0001h", "0080h"),
    call("0201h", "0000h", "0080h"),
    call("0201h", "0FFC1h", "0080h"),
    call("0201h", "0001h", "0081h"),
    call("4200h", "0", "0080h"),
    call("0100h", "0", "0080h"),
  ];
  const report = `report: pushf / call print_ax / pop ax / and ax,1 / call print_ax / mov ax,[buffer+510] / add ax,[buffer+11] / add ax,[packet+2]`;
  const { output } = await expectSame("bios", {
    source: com(`${calls.join(" / ")} / ret / ${report} / ${PRINT_AX} / packet: dw 16,2,0,5000h,63,0,0,0 / buffer:`),
  });
  expect(output).toMatch(/^0001 0000 /);
});

test.each([
  ["a read of the disk", "mov ax,0203h / mov cx,0205h / mov dx,0380h / mov bx,8000h / int 13h"],
  ["a write to the disk", "mov ax,0301h / mov cx,1005h / mov dx,0380h / mov bx,8000h / int 13h"],
  ["teletype", "mov ax,0E41h / int 10h"],
  ["a poll of the keyboard", "mov ah,1 / int 16h"],
])("%s leaves the ports and the BIOS's data as the BIOS does", async (_, call) => {
  const dirty =
    "mov dx,1F2h / mov al,0A5h / d: out dx,al / inc dx / cmp dl,0F7h / jb d / mov dx,3D4h / mov al,1 / out dx,al";
  const ports = ["1F1h", "1F2h", "1F3h", "1F4h", "1F5h", "1F6h", "1F7h", "3C4h", "3CEh", "3D4h"];
  const read = ports.map((port) => `mov dx,${port} / in al,dx / stosb`).join(" / ");
  // Up to the count of ticks, and after it.
  const data =
    "push 40h / pop ds / xor si,si / mov cx,6Ch / rep movsb / add si,4 / mov cl,90h / rep movsb / push cs / pop ds";
  const print = "mov si,4000h / p: lodsw / call print_ax / cmp si,di / jb p / ret";
  await expectSame("bios", {
    source: com(
      `${dirty} / push 40h / pop fs / dec byte [fs:8Eh] / ${call} / mov di,4000h / ${read} / ${data} / ${print} / ${PRINT_AX}`,
    ),
  });
});

test("DOS's files and prompts are the same through the BIOS", async () => {
  const files = { "A.BIN": exact(Array.from({ length: 70_000 }, (_, index) => index % 251)) };
  await expectSame("bios", { files, commands: ["COPY A.BIN B.BIN", "PAUSE"], input: "x", collect: ["B.BIN"] });
});

test("a whole boot and call repeat to the instruction in v86's own interpreter, with no loop skipped", async () => {
  const plain = new Engine({
    cache: join(directories.cache, "plain"),
    jit: false,
    commonPath: false,
    skipIdling: false,
  });
  const waits = "push 40h / pop es / mov al,[es:6Ch] / add al,9 / l: cmp [es:6Ch],al / jne l";
  const polls = "mov bl,20 / l: mov ah,0Bh / int 21h / mov ah,2Ch / int 21h / cmp dh,1 / jb l";
  const tests = ["test al,8 / jz a", "and al,8 / jnz b", "shr al,1 / jc c", "rcr al,1 / jnc d", "test al,ah / jz e"];
  const reads = tests.map((check) => `${check.at(-1)}: in al,dx / ${check} / add bx,ax`).join(" / ");
  const retraces = `mov cx,9 / l: mov ah,8 / f: mov dx,3DAh / in al,dx / test al,9 / jnz f / ${reads} / loop l / xchg ax,bx / call print_ax`;
  const timed = [waits, polls, retraces].map((loop) => ({
    source: com(`${loop} / rdtsc / call print_ax / shr eax,16 / ${PRINT_AX}`),
  }));
  // As 1-2-3 does, it passes through the BIOS with the same registers from several places. Its key comes after a delay.
  const asks = `l: ${"mov ax,200h / int 16h / ".repeat(3)} mov ah,1 / int 16h / jz l / rdtsc / call print_ax`;
  const typed = { source: com(`${asks} / shr eax,16 / ${PRINT_AX}`), input: "a" };
  for (const request of [EVERYTHING, { commands: ["DIR", "SET"], screen: true }, ...timed, typed]) {
    const job = createJob(request, disk);
    const usual = await engines.interpreter.run(job, () => {});
    expect({ ...(await plain.run(job, () => {})), provenance: usual.provenance }).toEqual(usual);
  }
});

test("compiled code computes what the interpreter does, and repeats exactly", async () => {
  const loop = "mov ecx,3000000 / l: imul eax,eax,69069 / adc eax,ecx / ror eax,3 / xor [8000h],eax / a32 loop l";
  await expectSame("interpreter", { source: com(`${loop} / mov ax,[8000h] / ${PRINT_AX}`) });
  const job = createJob({ source: com(`${loop} / rdtsc / ${PRINT_AX}`) }, disk);
  const first = await engines.usual.run(job, () => {});
  expect(await engines.usual.run(job, () => {})).toEqual(first);
  expect(await new Engine({ cache: directories.cache }).run(job, () => {})).toEqual(first);
});
