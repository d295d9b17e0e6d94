import type { Machine } from "../machine/machine.js";

const VIDEO = { start: 0xa0000, end: 0xc0000 };

/** Whether the range reaches into the video card, and not into RAM that a memory manager has put there. */
export function isInVideoCard({ memory }: Machine, address: number, length: number): boolean {
  return address < VIDEO.end && address + length > VIDEO.start && memory.isUnmoved(Math.max(address, VIDEO.start), 1);
}

/** Whether the debugger cannot know these bytes. In a graphics mode a read loads the card's latches, which the guest uses. */
export function isHidden(machine: Machine, address: number, length: number): boolean {
  return machine.display.isGraphical && isInVideoCard(machine, address, length);
}

/** The bytes that the guest would read there, the text screen included. The guest cannot tell. */
export function peek(machine: Machine, address: number, length: number): Buffer {
  const { memory, display } = machine;
  const bytes = memory.read(address, length);
  if (display.isGraphical) return bytes;
  for (let at = Math.max(address, VIDEO.start); at < Math.min(address + length, VIDEO.end); at++) {
    if (memory.isUnmoved(at, 1)) bytes[at - address] = memory.readPhysical(at);
  }
  return bytes;
}
