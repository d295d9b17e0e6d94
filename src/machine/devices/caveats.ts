import type { GapMessages } from "../../contract/caveats.js";
import { LIMITS } from "../../contract/limits.js";

/** What the board's devices cannot do as a PC's do, by the code of the caveat. */
export const DEVICE_CAVEATS = {
  "fast-timer": "A timer was set to more than 100,000 interrupts a second. Only that many were delivered.",
  "pic-mode":
    "An 8259 was set up for an 8080, for level-triggered inputs or for another cascade. It went on as in an AT.",
  "rtc-mode":
    "The real-time clock was set to another crystal, or came to a change of daylight saving time. It does neither.",
  "keyboard-command":
    "The keyboard controller got a command that it lacks, or the keyboard was asked for scan code set 3. It was ignored.",
  "serial-mode":
    "COM1 sent a break in loopback mode, which its receiver did not see, or passed whole a byte that is wider than its word length.",
  "print-screen": "INT 5 reached the BIOS. A PC's prints the screen; this one does nothing.",
  "dma-register":
    "The status, request or command register of an 8237 DMA controller was used. This machine lacks them.",
  "port-limit": `Only the first ${LIMITS.portBytes} bytes that were sent to PRN or COM1 were kept.`,
} as const satisfies GapMessages;

export type DeviceCaveat = keyof typeof DEVICE_CAVEATS;
