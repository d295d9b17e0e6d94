import type { GapMessages } from "../../contract/caveats.js";
import { LIMITS } from "../../contract/limits.js";

/** What the board's devices cannot do as a PC's do, by the code of the caveat. */
export const DEVICE_CAVEATS = {
  "fast-timer": "A timer was set to more than 100,000 interrupts a second. Only that many were delivered.",
  "pic-mode":
    "An 8259 was set up for an 8080, for level-triggered inputs or for another cascade. It went on as in an AT.",
  "rtc-mode":
    "The real-time clock was set to another crystal, and stopped, or came to a change of daylight saving time, and made none. Clock chips differ in both.",
  "keyboard-command":
    "The keyboard controller got a maker's own command, or the keyboard was asked for scan code set 3. It was ignored, as by some PCs and not by others.",
  dma: "The DMA controller was told to copy from memory to memory. An 8237 can, but the chip sets that replaced it cannot, nor can this one.",
  "floppy-controller":
    "The floppy controller got a command that this one lacks, or was to format a track in a way that a disk here cannot hold. It answered as to an invalid command.",
  "port-limit": `Only the first ${LIMITS.portBytes} bytes that were sent to PRN or COM1 were kept.`,
} as const satisfies GapMessages;

export type DeviceCaveat = keyof typeof DEVICE_CAVEATS;
