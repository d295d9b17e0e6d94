/**
 * The versions of the machine's behaviour, from 1, each with the answers that it corrected. Add one whenever a change
 * moves an answer or a clock reading: the golden transcripts of test/golden fail until you do.
 */
const CORRECTIONS: string[][] = [
  // Version 1
  [],
  // Version 2
  [
    "A second shell that reads a file, as in COMMAND < IN.TXT, runs to its end, and all that it prints is output.",
    "A second shell whose output is a file, as in COMMAND > OUT.TXT, is typed no REM of the oracle's.",
    "An exit code is read where the program ends, so it is right under any shell, such as SvarCOM and 4DOS.",
    "A guest that reads a file, or that a handler of its own wakes, is not taken to be waiting for a key.",
    "The time that a guest waits for the keys of input, and the shell's own round for each line, is not counted.",
    "Characters that a hook of INT 29h or INT 10h drops or changes are output as they come out of it.",
    "The trace has calls made by PUSHF and a far CALL, whatever the bytes of that instruction, and past a hook of INT 21h.",
    "ENTER with a nesting level builds the right frame, and BOUND raises INT 5.",
    "LOCK where it is not allowed raises INT 6, an instruction of over 15 bytes INT 0Dh, and opcode F1h INT 1. INVD executes.",
    "LOOPE and LOOPNE stop at CX = 0 in a long computation too.",
    "INT3 and INTO in virtual 8086 mode go to their gates, and a vector beyond the IDT raises INT 0Dh.",
    "DR6 and DR7 keep their reserved bits set.",
    "BT, BTS, BTR and BTC wrap a 16-bit address.",
    "The coprocessor has FNSAVE, FRSTOR, FBLD and every other instruction, all its status bits and exceptions, and 64 bits of precision.",
    "Real-mode code with its own handler for INT 0Ch or 0Dh gets that fault beyond a segment's limit.",
    "A fault in the delivery of a fault is a double fault.",
    'An empty floppy drive gives INT 13h status 80h, not 20h, so DOS reports "not ready" and not a general failure.',
    "collect of PRN, LPT1, COM1 or AUX returns what was sent to that port, where it matched nothing.",
    "The printer takes bytes, COM1's modem lines are up, and its loopback mode works.",
    "CMOS RAM keeps what is written, and the real-time clock has its flags, alarm, 12-hour mode and SET bit.",
    "The keyboard, its controller and the mouse answer their commands, and the controller translates scan codes.",
    "The timer has all six modes, read-back, BCD and port 61h's gate, and a BIOS tick is 65,536 of its clocks, not 65,535.",
    "The interrupt controllers have polling, rotating priorities and special mask mode.",
    "A word that is read from or written to a byte-wide port takes that port and the next.",
    "INT 16h and INT 13h let a pending interrupt in, even if the caller has interrupts off.",
    "The VGA's vertical retrace bit changes in graphics modes too, and its registers read as they were written.",
    'The keys of "input" pass through INT 9, so hooks, keyboard drivers and the shift flags see them, and they take time.',
    "A program that has taken INT 9, or polls the keyboard controller, gets its keys, and is waiting for input when there are no more.",
    "A guest that polls COM1 until the time limit is waiting for input. After CTTY COM1, commands are typed there.",
    "After INT 13h, the IDE controller's registers show the transfer.",
  ],
  // Version 3
  [
    "The PC boots with A20 off, so addresses wrap at 1 MB, as CALL 5 and programs packed by EXEPACK need.",
    "What a BIOS service reads or writes sets its page's accessed and dirty bits, or raises a page fault, as Windows' enhanced mode needs.",
    "A reset with the shutdown code 05h, 09h, 0Ah, 0Bh or 0Ch in the CMOS goes back to the program, whether by the 8042, port 92h or a triple fault.",
    "The VGA's retrace bits follow the clock, at the rate that the mode's registers give, and its CRTC heeds the bit that protects them.",
    "The 8237s have their status, request and command registers, and channel 2 shows the transfers of INT 13h.",
    "Driven through its ports, the floppy controller formats, needs its motor and the disk's data rate, and reports an 82077AA's status.",
    "INT 5 prints the screen.",
    "COM1 starts with eight bits to a byte, cuts each byte to its word length, and receives its own break in loopback mode.",
    "The keyboard controller answers command E0h, and a keyboard that is asked for scan code set 3 reports the set that it stays in.",
    "Port 92h and INT 15h AX=2402h show the A20 gate as the keyboard controller left it.",
    'A guest gets the keys of "input" and "bootInput" however it waits, as in protected mode, at the time limit at the latest.',
    "A guest that polls the keyboard inside a DOS call, as an INT 24h handler or Turbo Pascal does, is waiting for a key.",
    "Ctrl+Break comes after a second for a guest that does not read the keyboard, also if it has taken INT 1Bh or 23h.",
    "An access beyond a segment's limit, or against its rights, raises exception 0Ch or 0Dh, in real mode too.",
    "Execution past the end of the code segment, and a jump beyond it, raise exception 0Dh.",
    "Protected mode has 286 tasks, IRET with NT, a JMP through a call gate, and every fault of descriptors, gates and tasks.",
    "A fault in protected mode pushes the resume flag, and the error code of one in the delivery of another has its low bit set.",
    "LIDT moves and limits the vector table of real mode, where a load of SS keeps a stack of 32 bits.",
    "The trap flag takes effect at once in a long computation too.",
    "The debug registers set breakpoints, and the alignment check raises exception 11h.",
    "Addresses wrap at 1 MB while A20 is off and paging is on.",
    "Code in video memory is fetched from there.",
    "An unmasked coprocessor exception stops the processor until port F0h is written.",
    "A protected-mode system that has been quiet for 200 ms sleeps in its idle loop until each interrupt, which can move its clock readings.",
    "A guest that polls the keyboard gets its key after just half a second, and not at the next timer tick after that.",
    "A long computation in short blocks is no longer compiled, so its timer interrupts come on time.",
  ],
];

export const MACHINE_VERSION = CORRECTIONS.length;

/** For `provenance.machine`. */
export const MACHINE_NAME = `v86 0.5.462, SeaBIOS 1.16.2, behaviour ${MACHINE_VERSION}`;

/** The version in a `provenance.machine`. */
export function machineVersionOf(name: string): number | undefined {
  const version = /, behaviour (\d+)(,|$)/.exec(name)?.[1];
  return version === undefined ? undefined : Number(version);
}

/** What this machine answers otherwise than one of an earlier version did. */
export function correctionsSince(version: number): string[] {
  return CORRECTIONS.slice(version).flat();
}
