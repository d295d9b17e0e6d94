import { expect, test } from "vitest";
import { bareMachine } from "../support/bare-machine.js";
import { testOracle } from "../support/guests.js";
import { portPrograms } from "./port-programs.js";

const { wordsOf } = portPrograms(await testOracle());

const pulses = (mask: number, count: number): string => `
        mov dx, 3DAh
        mov cx, ${count}
%push
%$off:  in al, dx
        test al, ${mask}
        jnz %$off
%$on:   in al, dx
        test al, ${mask}
        jz %$on
        loop %$off
%pop`;

/** Of the time-stamp counter, which counts 1,000,000 to a millisecond. */
async function milliseconds(setUp: string, instructions: string): Promise<number> {
  const print = "rdtsc / sub eax,esi / call print_ax / shr eax,16 / call print_ax";
  const words = await wordsOf(`${setUp} / cli / ${pulses(8, 1)} / rdtsc / mov esi,eax / ${instructions} / ${print}`);
  return parseInt(words.split(" ").reverse().join(""), 16) / 1e6;
}

test("140 vertical retraces take two seconds of the BIOS's ticks", async () => {
  const ticks = "push 40h / pop es / mov ax,[es:6Ch]";
  expect(await wordsOf(`${ticks} / mov si,ax / ${pulses(8, 140)} / ${ticks} / sub ax,si / call print_ax`)).toBe("0024");
});

/** The rates are those of IBM's technical reference for the VGA. */
test.each([
  ["01h", 70],
  ["03h", 70],
  ["0Dh", 70],
  ["10h", 70],
  ["12h", 60],
  ["13h", 70],
])("mode %s has %d retraces a second", async (mode, rate) => {
  expect(20_000 / (await milliseconds(`mov ax,${mode} / int 10h`, pulses(8, 20)))).toBeCloseTo(rate, 0);
});

test("the display is blank once for each of its 400 lines", async () => {
  expect(await milliseconds("nop", `${pulses(1, 399)} / ${pulses(8, 1)}`)).toBeCloseTo(1000 / 70, 1);
  expect(await milliseconds("nop", `${pulses(1, 401)} / ${pulses(8, 1)}`)).toBeCloseTo(2000 / 70, 0);
});

test("a program's own timing counts, once it has lifted the protection of the registers", async () => {
  const longer = "put 3D4h,6 / put 3D5h,0FFh";
  const lift = "put 3D4h,11h / put 3D5h,0Eh";
  const frame = await milliseconds(longer, pulses(8, 1));
  expect(frame).toBeCloseTo(1000 / 70, 1);
  expect(await milliseconds(`${lift} / ${longer}`, pulses(8, 1))).toBeCloseTo((frame * 513) / 449, 2);
});

test("a wait for the retrace reads the port a few times, not thousands", async () => {
  const registers = [0x5f00, 0xbf06, 0x1f07, 0x9c10, 0x0e11].map((word) => `mov ax,${word} / out dx,ax`);
  const { machine, stop } = await bareMachine()(`mov dx,3D4h / ${registers.join(" / ")} / ${pulses(8, 50)} / hlt`);
  expect(stop).toBe("halted");
  expect(machine.processor.idle.effects).toBeLessThan(50 * 30);
});
