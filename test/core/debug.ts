import { expect, test } from "vitest";
import { traceLine } from "../../src/report/trace-line.js";
import { PRINT_AX, com, exitsWith } from "../support/guests.js";
import type { Ask } from "./index.js";
import { withDeleteHandler } from "./post-mortem.js";

const READS_A_FILE = com(`mov ax, 3D00h / mov dx, name / open: int 21h / mov bx, ax
  mov ah, 3Fh / mov cx, 1024 / mov dx, 4000h / int 21h / mov ah, 3Fh / mov cx, 2 / mov dx, data / read: int 21h
  ret / name: db "DATA.BIN", 0 / data: dw 0`);
const DATA = { "DATA.BIN": `${"-".repeat(1024)}AB` };

export function debugTests(ask: Ask): void {
  test("a breakpoint fires in every round of a loop", async () => {
    const source = com("mov cx, 100 / again: nop / inside: inc ax / loop again / ret");
    const { stops, caveats } = await ask({ source, debug: { break: ["inside"] } });
    expect(stops!.map(({ registers }) => registers.cx)).toEqual(Array.from({ length: 100 }, (_, n) => 100 - n));
    expect(caveats).toEqual([]);
  });

  test("a breakpoint on a call stops at the caller's INT, with its registers and a dump", async () => {
    const debug = { break: ["int 21/3D"], dump: ["name+8"] };
    const { stops } = await ask({ source: READS_A_FILE, files: DATA, debug });
    expect(stops).toMatchObject([{ symbol: "open", registers: { ax: 0x3d00 }, dumps: [{ text: "DATA.BIN" }] }]);
  });

  test("a watchpoint names the kernel's instruction that wrote, and the call that it was in", async () => {
    const { stops } = await ask({ source: READS_A_FILE, files: DATA, debug: { watch: ["data"] } });
    const [first, last] = [stops![0]!, stops!.at(-1)!];
    expect([first.write!.old, last.write!.new]).toEqual(["0000", "4142"]);
    expect(last.code.find((line) => line.startsWith(">"))).toMatch(/movs|stos|mov /);
    expect(last.calls).toContainEqual(expect.stringMatching(/^INT 21h AH=3Fh \(read\) from .*\(read, /));
  });

  test("a watchpoint sees a write of the value that is there, by any kind of instruction, and no read", async () => {
    const source = com(`mov ax, [data] / first: mov [data], ax / mov di, data / mov cx, 1 / second: rep stosw
      xor cx, cx / mov di, data / rep stosw / third: or byte [data + 1], 0 / ret / data: dw 1234h`);
    const { stops } = await ask({ source, debug: { watch: ["data"] } });
    expect(stops!.map(({ symbol }) => symbol)).toEqual(["first", "second", "third"]);
    expect(stops![0]).toMatchObject({
      write: { old: "3412", new: "3412" },
      reason: expect.stringMatching(/was written with 1234h/),
    });
  });

  test("a trace has CALL 5, as a call of the function in CL", async () => {
    const source = com(`mov cl, 9 / mov dx, text / there: call 5 / int 20h / text: db "hi$"`);
    const { output, trace } = await ask({ source, trace: { interrupts: [0x21] } });
    expect([output, trace![0]]).toMatchObject(["hi", { function: "09h", args: '"hi"', result: "ok", symbol: "there" }]);
  });

  test.each(["call hook", "call [pointer]"])(
    "a handler that is reached by PUSHF, PUSH CS and %s is traced, and stopped at",
    async (call) => {
      const source = com(`mov ax, 2560h / mov dx, hook / int 21h / pushf / push cs / there: ${call} / ret
      hook: iret / pointer: dw hook`);
      const { stops, trace } = await ask({ source, trace: { interrupts: [0x60] }, debug: { break: ["int 60"] } });
      expect([stops, trace]).toMatchObject([[{ symbol: "there" }], [{ interrupt: 0x60, after: expect.anything() }]]);
    },
  );

  test("a watchpoint names the INT 13h of a disk transfer", async () => {
    const source = com(
      "mov ax, 201h / mov cx, 1 / mov dx, 80h / mov bx, sector / disk: int 13h / ret / sector: times 510 db 0 / mark: dw 0",
    );
    const { stops } = await ask({ source, debug: { watch: ["mark"] } });
    expect(stops).toMatchObject([{ write: { old: "0000", new: "55AA" } }]);
    expect(stops![0]!.reason).toMatch(/from 0000h to AA55h, by a disk transfer: INT 13h AH=02h/);
    expect(stops![0]!.symbol).toBe("disk");
  });

  test("looking changes neither the digest nor a reading of the clock", async () => {
    const source = com(
      `mov cx, 0 / busy: mov [count], cx / loop busy / hlt / rdtsc / call print_ax / ret / count: dw 1 / ${PRINT_AX}`,
    );
    const debug = { break: ["busy", "int 29"], watch: ["count"], history: 5, maxStops: 3 };
    const [plain, looked] = [
      await ask({ source }),
      await ask({ source, debug, trace: { interrupts: [8, 0x10, 0x13, "driver"] } }),
    ];
    expect([looked.output, looked.digest]).toEqual([plain.output, plain.digest]);
    expect(looked.caveats.map(({ code }) => code)).toEqual(["stop-limit"]);
  });

  test("a trace from the shell shows what COPY calls, down to the driver and the BIOS", async () => {
    const trace = { interrupts: [0x21, 0x13, "driver" as const], from: "shell" as const };
    const transcript = await ask({ files: { A: "text" }, commands: ["COPY A B"], trace });
    const lines = transcript.trace!.map(traceLine);
    expect(lines).toContainEqual(expect.stringMatching(/^40h write\(handle=\d+, "text", count=4\) = count=4/));
    expect(lines).toContainEqual(
      expect.stringMatching(/^driver 08h output\(unit=2, sector=\d+, count=\d+, .*\) = done/),
    );
    expect(lines).toContainEqual(expect.stringMatching(/^INT 13h [04]3h .*write.*\(DL=80, .* = CF=0, AH=00/));
    expect(lines.filter((line) => line.includes("clobbered"))).toEqual([]);
  });

  test("a trace from the boot has a driver's initialisation, and the boot sector's reads", async () => {
    const driver = `dd -1 / dw 8000h, strategy, interrupt / db "TRACED  " / packet: dd 0
      strategy: mov [cs:packet], bx / mov [cs:packet + 2], es / retf
      interrupt: push ds / push bx / lds bx, [cs:packet] / mov word [bx + 3], 100h / mov word [bx + 14], last
      mov [bx + 16], cs / pop bx / pop ds / retf / last:`.replaceAll(" / ", "\n");
    const { trace } = await ask({
      ...{ bootFiles: { "T.SYS": { source: driver } }, configSys: "DEVICE=T.SYS\n", commands: ["REM"] },
      trace: { interrupts: [0x13, "driver"], from: "boot" },
    });
    expect(trace![0]).toMatchObject({ step: -1, interrupt: 0x13 });
    expect(trace!.map(traceLine)).toContainEqual(
      expect.stringMatching(/^driver 00h init\(TRACED, ".*T\.SYS.*"\) = done/),
    );
  });

  test("a search after an EXEC is shown with the name that is in DOS's transfer area", async () => {
    const source =
      com(`mov sp, 1000h / mov ah, 4Ah / mov bx, 100h / int 21h / mov ah, 4Eh / xor cx, cx / mov dx, stale / int 21h
      mov [block + 4], cs / mov ax, 4B00h / mov dx, kid / mov bx, block / int 21h / push cs / pop ds
      mov ah, 4Eh / xor cx, cx / mov dx, wanted / int 21h / mov ax, 4C00h / int 21h
      stale: db "STALE.*", 0 / wanted: db "WANTED.*", 0 / kid: db "K.COM", 0 / block: dw 0, 80h, 0, 0, 0, 0, 0`);
    const files = { "STALE.TXT": "", "WANTED.TXT": "", "K.COM": exitsWith(0) };
    for (const trace of [true, { interrupts: [0x21] }]) {
      const searches = (await ask({ source, files, trace })).trace!.filter(({ name }) => name === "find first");
      expect(searches.map(({ result }) => result)).toEqual(['"STALE.TXT"', '"WANTED.TXT"']);
    }
  });

  test("a call that clobbers a register is flagged, in a plain trace too", async () => {
    const source = withDeleteHandler("inc si / iret");
    for (const trace of [true, { interrupts: [0x21] }]) {
      const flagged = (await ask({ source, trace })).trace!.filter(({ clobbered }) => clobbered);
      expect(flagged).toMatchObject([
        { function: "41h", clobbered: ["si"], result: expect.stringMatching(/, clobbered SI$/) },
      ]);
    }
  });
}
