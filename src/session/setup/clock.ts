import { BDA } from "../../machine/bios/data-area.js";
import type { Machine } from "../../machine/machine.js";
import { pushFrame } from "../call-stack.js";
import type { DosCalls } from "./dos-calls.js";
import { Session } from "../session.js";

/** The date and time at which commands start, and the BIOS's tick count that DOS reads as that time. */
export interface StartTime {
  text: string;
  ticks: number;
}

const BIOS_CLOCK = { vector: 0x1a, setDate: 0x0500, limitMs: 100 };
const TICKS_PER_DAY = 0x1800b0;
const SECONDS_PER_DAY = 86_400;
const CALL = { setDate: 0x2b00, getTime: 0x2c00, setTime: 0x2d00 };
const MAX_ROUNDING_TICKS = 4;

/** Sets DOS's date and time through DOS, and finds the tick at which it reads that very second. */
export function setClock(dos: DosCalls, text: string): StartTime {
  const { machine } = dos.session;
  const { year, month, day, hour, minute, second } = partsOf(text);
  machine.clock.restartTick();
  dos.call({ ax: CALL.setTime, cx: (hour << 8) | minute, dx: second << 8 });
  dos.call({ ax: CALL.setDate, cx: year, dx: (month << 8) | day });
  // A tick is 55 ms, and DOS rounds down both ways.
  const first = machine.memory.read(BDA.ticks, 4).readUInt32LE();
  for (let ticks = first; ticks <= first + MAX_ROUNDING_TICKS && !dos.fault; ticks++) {
    rewindClock(machine, { text, ticks });
    const time = dos.call({ ax: CALL.getTime });
    if (time && time.dx >> 8 === second) return { text, ticks };
  }
  return { text, ticks: first };
}

/** Has the BIOS set the date before the boot sector runs, since it keeps the century in a variable of its own. */
export function setBiosDate(machine: Machine, text: string): void {
  const { registers, memory, processor, clock } = machine;
  const [saved, back] = [registers.all(), registers.linearIp];
  const [cx, dx] = [text.slice(0, 4), text.slice(5, 10).replace("-", "")].map((digits) => parseInt(digits, 16));
  const handler = { cs: memory.word(4 * BIOS_CLOCK.vector + 2), ip: memory.word(4 * BIOS_CLOCK.vector) };
  pushFrame(machine, saved.cs, saved.ip, registers.flags);
  registers.set({ ax: BIOS_CLOCK.setDate, cx, dx, ...handler });
  processor.addBreakpoint(back);
  new Session(machine).run(clock.now + BIOS_CLOCK.limitMs, { stopAt: (at) => (at === back ? "returned" : undefined) });
  processor.removeBreakpoint(back);
  registers.set(saved);
}

/** Gives the first tick of that second, without asking the kernel. */
export function startTimeOf(text: string): StartTime {
  const { hour, minute, second } = partsOf(text);
  return { text, ticks: Math.ceil((((hour * 60 + minute) * 60 + second) * TICKS_PER_DAY) / SECONDS_PER_DAY) };
}

/** Puts the clocks back to where `setClock` left them, so that the oracle's own work takes no time. */
export function rewindClock({ memory, clock, processor }: Machine, { text, ticks }: StartTime): void {
  memory.setWord(BDA.ticks, ticks & 0xffff);
  memory.setWord(BDA.ticks + 2, ticks >>> 16);
  clock.setDate(Date.parse(`${text}Z`));
  clock.restartTick();
  processor.pollTimersSoon();
}

/** Gives the date and the time as a directory entry holds them. */
export function packedTime(text: string): { date: number; time: number } {
  const { year, month, day, hour, minute, second } = partsOf(text);
  return { date: ((year - 1980) << 9) | (month << 5) | day, time: (hour << 11) | (minute << 5) | (second >> 1) };
}

function partsOf(text: string): Record<"year" | "month" | "day" | "hour" | "minute" | "second", number> {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = text.split(/\D/).map(Number);
  return { year, month, day, hour, minute, second };
}
