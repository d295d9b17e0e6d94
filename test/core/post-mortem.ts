import { expect, test } from "vitest";
import { com } from "../support/guests.js";
import type { Ask } from "./index.js";

/** Hooks INT 21h so that AH=41h runs `handler`, and calls that. The handler's first line is line 14. */
export function withDeleteHandler(handler: string): string {
  return com(`mov ax, 3521h / int 21h / mov [old], bx / mov [old + 2], es / mov ax, 2521h / mov dx, hook / int 21h
    mov ah, 41h / caller: int 21h / jmp done
    hook: cmp ah, 41h / jne chain / ${handler}
    chain: jmp far [cs:old]
    done: lds dx, [old] / mov ax, 2521h / int 21h / mov ax, 4C00h / int 21h / old: dd 0`);
}

export function postMortemTests(ask: Ask): void {
  test("an endless loop is one line of the history, after the call that led to it", async () => {
    const { postMortem } = await ask({ source: com("call work / ret / work: nop / spin: jmp spin"), timeLimitMs: 500 });
    expect(postMortem).toMatchObject({ kind: "end", symbol: "spin", source: expect.stringMatching(/:5$/) });
    expect(postMortem!.history!.slice(-2)).toEqual([
      expect.stringMatching(/^call \w{4}:0100 .* -> \w{4}:0104 \(work, /),
      expect.stringMatching(/^loop \w{4}:0105 \(spin, .* -> \w{4}:0105 .*, \d+ or more times$/),
    ]);
    expect(postMortem!.stack[0]).toBe(0x103);
    expect(postMortem!.code).toContainEqual(expect.stringMatching(/^> \w{4}:0105 {2}EBFE +spin: jmp 0105h/));
  });

  test("a PUSH too many before IRET is found at the IRET, not where the guest ended up", async () => {
    const { postMortem } = await ask({ source: withDeleteHandler("extra: push ax / back: iret"), timeLimitMs: 300 });
    expect(postMortem).toMatchObject({ kind: "unbalanced-stack", symbol: "back" });
    expect(postMortem!.reason).toMatch(
      /IRET from INT 21h AH=41h \(delete\) with 2 bytes more .* pushed at .*\(extra, .*:14\)/,
    );
    expect(postMortem!.calls.at(-1)).toMatch(/^INT 21h AH=41h \(delete\) from \w{4}:\w{4} \(caller, /);
  });

  test("a jump into memory that nothing has written is found at the jump", async () => {
    const { postMortem } = await ask({ source: com("nop / wild: jmp 5000h:8000h"), timeLimitMs: 300 });
    expect(postMortem).toMatchObject({ kind: "unwritten-memory", symbol: "wild" });
    expect(postMortem!.reason).toMatch(/^a jump into memory that .* written, at 5000:8000$/);
  });

  test("an exception has a post-mortem, although DOS ends the program for it", async () => {
    const { postMortem } = await ask({ source: com("mov ax, 1234h / xor bl, bl / bad: div bl / ret") });
    expect(postMortem).toMatchObject({ kind: "exception", reason: "divide error (INT 00h)", symbol: "bad" });
    expect(postMortem!.registers).toMatchObject({ ax: 0x1234, ip: 0x105 });
  });

  const STEPS_OVER = "h: push bp / mov bp, sp / add word [bp + 2], 2 / pop bp / iret";
  const LEAVES = "h: add sp, 6 / sti / jmp after";
  test.each([STEPS_OVER, LEAVES])("an exception that the program deals with is not reported: %s", async (handler) => {
    const faults = "mov ax, 2500h / mov dx, h / int 21h / xor bl, bl / div bl / after:";
    const [ends, hangs] = [
      await ask({ source: com(`${faults} / mov ax, 4C00h / int 21h / ${handler}`) }),
      await ask({ source: com(`${faults} / spin: jmp spin / ${handler}`), timeLimitMs: 100 }),
    ];
    expect([ends.outcome, ends.steps[0]!.exception, ends.postMortem]).toEqual(["completed", undefined, undefined]);
    expect(hangs.postMortem).toMatchObject({ kind: "end", address: expect.stringMatching(/:010C$/) });
    expect(hangs.detail).not.toContain("exception");
  });

  test("a handler that returns to the instruction has not dealt with its exception", async () => {
    const source = com("mov ax, 2500h / mov dx, h / int 21h / xor bl, bl / bad: div bl / h: iret");
    expect((await ask({ source, timeLimitMs: 100 })).postMortem).toMatchObject({ kind: "exception", symbol: "bad" });
  });

  test("PUSH CS, CALL and IRET in the place of POPF leave the stack as it should be", async () => {
    const popf = "push cs / call pops / spin: jmp spin / pops: iret";
    const { postMortem } = await ask({ source: withDeleteHandler(`pop ax / pop bx / ${popf}`), timeLimitMs: 100 });
    expect(postMortem).toMatchObject({ kind: "end", symbol: "spin" });
  });

  test("DOS's own ways with the stack are not taken for errors", async () => {
    const commands = ["DIR", "COPY A.TXT B.TXT", "KID", "COMMAND /C KID", "WAITS"];
    const files = {
      "A.TXT": "a",
      "KID.COM": { source: com("mov ah, 1 / int 21h / ret") },
      "WAITS.COM": { source: com("mov ah, 4Eh / mov dx, n / int 21h / mov ah, 8 / int 21h / n: db '*.*', 0") },
    };
    const { outcome, postMortem } = await ask({ commands, files, input: ["x", { key: "Ctrl+C" }] });
    expect([outcome, postMortem!.kind]).toEqual(["waiting-for-input", "end"]);
    expect(postMortem!.calls).toContainEqual(
      expect.stringMatching(/^INT 21h AH=08h \(read key\) from \w{4}:0109 \(WAITS.COM:6\)$/),
    );
  });
}
