import { expect, test } from "vitest";
import type { Transcript } from "../../src/contract/transcript.js";
import { PRINT_AX, com } from "../support/guests.js";
import type { Ask } from "./index.js";

const TICK_MS = 55;
const KEY = "mov ah,0 / int 16h";
const NOW = "push ds / push 40h / pop ds / mov ax,[6Ch] / pop ds";
const say = (text: string): string => [...text].map((letter) => `mov al,${letter.charCodeAt(0)} / int 29h`).join(" / ");
/** Spins for so many ticks, and never looks at the keyboard. */
const delay = (label: string, ticks: number): string =>
  `${NOW} / lea bx,[eax+${ticks}] / ${label}: ${NOW} / cmp ax,bx / jb ${label}`;
const shown = ({ checkpoints = [] }: Transcript): string[][] =>
  checkpoints.map(({ name, screen }) => [name, screen.lines.join("\n").trimEnd()]);

/** Has the BIOS call it for each packet of the mouse, reads a key, and prints the packets' three bytes. */
const MOUSE_LOG = com(
  "mov ax,0C205h / mov bh,3 / int 15h / mov ax,0C207h / mov bx,handler / int 15h / mov ax,0C200h / mov bh,1 / int 15h / " +
    `${KEY} / mov si,8000h / p: lodsw / call print_ax / cmp si,[end_of_log] / jb p / ret / ` +
    "handler: pusha / mov bp,sp / mov di,[cs:end_of_log] / %assign at 26 / %rep 3 / movzx ax,byte [bp+at] / mov [cs:di],ax / " +
    `add di,2 / %assign at at-2 / %endrep / mov [cs:end_of_log],di / popa / retf / end_of_log: dw 8000h / ${PRINT_AX}`,
);

export function scriptTests(ask: Ask): void {
  test("waitFor holds a key back from a program that throws early keys away", async () => {
    const drain = `${NOW} / lea bx,[eax+20] / d: mov ah,1 / int 16h / jz n / ${KEY} / n: ${NOW} / cmp ax,bx / jb d`;
    const source = com(`${drain} / ${say("Name: ")} / ${KEY} / int 29h / ret`);
    expect((await ask({ source, input: "x", timeLimitMs: 2000 })).outcome).toBe("waiting-for-input");
    expect((await ask({ source, input: [{ waitFor: "Name: " }, "x"] })).output).toBe("Name: x");
  });

  test("waitFor sees a text that is cleared at once, and the checkpoint after it has that screen", async () => {
    const source = com(`${say("gone")} / mov ax,3 / int 10h / ${KEY} / ret`);
    const transcript = await ask({ source, input: [{ waitFor: "gone" }, { checkpoint: "then" }, "x"] });
    expect([transcript.outcome, shown(transcript)]).toEqual(["completed", [["then", "gone"]]]);
  });

  test("a checkpoint is taken where a key would be typed, or of the last screen, and is in the digest", async () => {
    const source = com(`${KEY} / int 29h / ${delay("a", 3)} / ${say("!")} / ${KEY} / int 29h / ret`);
    const transcript = await ask({ source, input: ["a", { checkpoint: "first" }, "b", { checkpoint: "last" }] });
    expect(shown(transcript)).toEqual([
      ["first", "a!"],
      ["last", "a!b"],
    ]);
    expect(transcript.digest).not.toBe((await ask({ source, input: "ab" })).digest);
  });

  test("a checkpoint in a graphics mode has a picture", async () => {
    const source = com(`mov ax,13h / int 10h / ${KEY} / mov ax,3 / int 10h / ret`);
    const { checkpoints = [] } = await ask({ source, input: [{ checkpoint: "drawn" }, "x", { checkpoint: "text" }] });
    const signatures = checkpoints.map(({ screenshot }) => screenshot && atob(screenshot.base64).slice(1, 4));
    expect(signatures).toEqual(["PNG", undefined]);
  });

  test("after a wait of two seconds, a picture that blinks is the same at any phase, and any other is the last", async () => {
    const draws = (rest: string): string => com(`mov ax,13h / int 10h / push 0A000h / pop fs / ${rest}`);
    const pictureAfter = async (source: string, wait: number): Promise<string | undefined> => {
      const input = [{ wait }, { checkpoint: "caret" }];
      return (await ask({ source, input, timeLimitMs: 1 })).checkpoints?.[0]?.screenshot?.base64;
    };
    const pause = (label: string): string => `mov cx,10 / ${label}: hlt / loop ${label}`;
    const blinks = draws(`again: xor byte [fs:0],15 / ${pause("a")} / jmp again`);
    const phases = [await pictureAfter(blinks, 300), await pictureAfter(blinks, 850)];
    expect(phases[0]).not.toBe(phases[1]);
    const steady = await pictureAfter(blinks, 2500);
    expect(phases).toContain(steady);
    expect(await pictureAfter(blinks, 3050)).toBe(steady);
    for (const [index, colour] of [15, 0].entries()) {
      const once = `mov byte [fs:0],${15 - colour} / ${pause("a")} / ${pause("b")} / mov byte [fs:0],${colour} / e: hlt / jmp e`;
      expect(await pictureAfter(draws(once), 2500)).toBe(phases[index]);
    }
  });

  test.each([
    ["waits for a key", KEY, "waiting-for-input"],
    ["spins", "jmp $", "timeout"],
    ["ends", "ret", "timeout"],
  ])("a waitFor that is never met is named, with the screen, if the guest %s", async (_, rest, outcome) => {
    const input = [{ waitFor: "here" }, { waitFor: "absent" }, "x"];
    const transcript = await ask({ source: com(`${say("here")} / ${rest}`), input, timeLimitMs: 1500 });
    expect(transcript).toMatchObject({ outcome, detail: expect.stringContaining('waitFor "absent" (2 of 2)') });
    expect(transcript.screen?.lines[0]).toBe("here");
  });

  test.each([
    ["the BIOS", KEY],
    ["DOS", "mov ah,8 / int 21h"],
  ])("a wait is not counted against the limit, while the guest reads from %s", async (_, read) => {
    const source = com(`${read} / ${NOW} / call print_ax / ret / ${PRINT_AX}`);
    const { output, elapsedMs } = await ask({ source, input: [{ wait: 20_000 }, "x"], timeLimitMs: 1000 });
    expect(Math.abs(parseInt(output, 16) - 20_000 / TICK_MS)).toBeLessThan(2);
    expect(Math.round(elapsedMs / 1000)).toBe(20);
  });

  test("a held key goes down though the guest does not wait, and stays down", async () => {
    const until = (label: string, jump: string): string =>
      `${label}: mov ah,2 / int 16h / and al,0Ch / cmp al,0Ch / ${jump} ${label}`;
    const times = `${until("a", "jne")} / ${NOW} / call print_ax / ${until("b", "je")} / ${NOW} / call print_ax`;
    const input = [{ wait: 10 * TICK_MS }, { key: "Ctrl+Alt", holdMs: 8 * TICK_MS }];
    expect((await ask({ source: com(`${times} / ret / ${PRINT_AX}`), input })).output).toBe("000A 0012 ");
  });

  test("a key that one line leaves unread goes to the next, and no checkpoint is taken twice", async () => {
    const files = { "DELAY.COM": { source: com(`${delay("a", 4)} / ret`) } };
    const input = [{ wait: 60 }, "x", { wait: 10 }, { checkpoint: "once" }];
    const transcript = await ask({ files, commands: ["DELAY"], source: com(`${KEY} / int 29h / ret`), input });
    expect([transcript.output, transcript.checkpoints?.length]).toEqual(["x", 1]);
  });

  test("the mouse reports moves and buttons, and a long move in several packets", async () => {
    const moves = [{ dx: 5, dy: 3 }, { buttons: ["left", "right"] as ("left" | "right")[] }, { dx: -130, dy: -1 }];
    const { output, caveats } = await ask({ source: MOUSE_LOG, input: [...moves.map((mouse) => ({ mouse })), "x"] });
    expect(output).toBe("0028 0005 00FD 000B 0000 0000 0018 0081 0001 0018 00FD 0000 ");
    expect(caveats).toEqual([]);
  });

  test("a move with no driver has a caveat", async () => {
    const { caveats } = await ask({ source: com(`${KEY} / ret`), input: [{ mouse: { dx: 1 } }, "x"] });
    expect(caveats.map(({ code }) => code)).toEqual(["mouse-unused"]);
  });
}
