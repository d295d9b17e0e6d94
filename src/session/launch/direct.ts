import { PSP } from "../../calls/structures/psp.js";
import type { BlockDevice, DosFile } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import { DEFAULTS } from "../../contract/limits.js";
import { volumeOf } from "../../disk/mount.js";
import type { Machine } from "../../machine/machine.js";
import { FLAG, linear } from "../../machine/registers.js";
import { sha256 } from "../../support/hash.js";
import { decodeOutput } from "../../support/text.js";
import { DOS, isVectorSet } from "../call-stack.js";
import { MAX_COM_BYTES, entryOffset, isExe } from "./executable.js";
import { hex } from "../../support/hex.js";
import { visibleFacts } from "../kernel-facts.js";
import { Input } from "../keyboard/input.js";
import { writeArguments, writePsp } from "../psp.js";
import type { End } from "../control.js";
import { Session } from "../session.js";
import {
  BOOT_LIMIT_MS,
  MAX_POLLING_MS,
  bootFailure,
  isBootFailure,
  noBootSector,
  noteUnusedKeys,
  runWhileActive,
  type BootFailure,
} from "./booting.js";
import { watching, type LaunchContext, type Run } from "./launcher.js";
import { refuseChangesToBoot, writeFiles } from "./preload.js";
import { SEGMENT_BYTES, jumpWithFlags, powerOnThatDay, programOf, runProgram } from "./shell-less.js";

/** A boot that has not called the BIOS for this long is spinning, or asleep in HLT. */
const REST_MS = 3000;
/** This is longer than a timer interrupt takes, and shorter than a tick. */
const INTERRUPT_MS = 20;
const STACK_TOP = 0xfffe;
const RESTING: End[] = ["halted", "blocked", "polling", "time"];

/** When the boot has come to rest, loads the program as DOS would have, and jumps to it. */
export function launchDirect(context: LaunchContext): Run | BootFailure {
  const { machine, request, files, clock } = context;
  const program = checkedCom(programOf(context));
  const isWatched = watching(context, "boot").length > 0;
  const onDisk = context.hasVolume() && [files.sha256, program.path, sha256(program.bytes)];
  const key = JSON.stringify(["direct", clock, onDisk]);
  const keep = onDisk ? "if-asked-again" : undefined;
  const bootOutput = context.resume(key, () => bootToRest(context, program), { keep, isWatched });
  if (isBootFailure(bootOutput)) return bootOutput;
  if (!onDisk && files.list.length > 0) {
    const message = 'The boot disk has no FAT volume, so "files" were not put on it.';
    machine.processor.noteCaveat({ code: "no-volume", message });
  }
  const psp = request.loadSegment ?? DEFAULTS.loadSegment;
  load(machine, psp, program, request.args ?? "");
  return runProgram(context, { kernel: visibleFacts(machine), psp, bootOutput });
}

function checkedCom(program: DosFile): DosFile {
  const { path, bytes } = program;
  const problem = isExe(bytes) ? "is an .EXE" : bytes.length > MAX_COM_BYTES && `has over ${MAX_COM_BYTES} bytes`;
  if (problem)
    throw new OracleError("invalid-request", `"direct" loads only a .COM, and ${path} ${problem}. Use "as-shell".`);
  entryOffset(program);
  return program;
}

/** Gives what the boot printed. */
function bootToRest(context: LaunchContext, program: DosFile): string | BootFailure {
  const { machine, files } = context;
  const { clock, registers } = machine;
  const putFiles = (disk: BlockDevice): void => {
    const volume = volumeOf(disk);
    if (!volume) return;
    refuseChangesToBoot(volume, files.list, "direct");
    writeFiles(volume, [...files.list, program], context.clock);
  };
  if (!powerOnThatDay(context, putFiles)) return noBootSector();
  const session = new Session(machine, { instruments: watching(context, "boot") });
  const began = clock.now;
  const deadline = began + BOOT_LIMIT_MS;
  const keySource = new Input(session, context.request.bootInput, { maxPollingMs: MAX_POLLING_MS });
  let end = runWhileActive(session, deadline, REST_MS, { keySource });
  noteUnusedKeys(machine, keySource);
  const isResting = RESTING.includes(end) && clock.now < deadline;
  if (isResting && end === "time") {
    // The jump must not leave a timer interrupt without its end.
    clock.restartTick();
    end = session.run(clock.now + INTERRUPT_MS);
  }
  const fail = (problem: string, advice: string): BootFailure =>
    bootFailure(session, { end, limitMs: clock.now - began }, problem, `See bootOutput. ${advice}`);
  if (!isResting || !RESTING.includes(end) || !registers.isRealMode) {
    return fail("The boot did not come to rest.", "It must halt, spin or wait for a key, in real mode.");
  }
  if (!isVectorSet(machine, DOS)) {
    return fail("The boot came to rest without setting INT 21h.", "The kernel must set that vector, at 0000:0084.");
  }
  return decodeOutput(session.output.bytes());
}

function load(machine: Machine, psp: number, { bytes }: DosFile, args: string): void {
  const { memory, registers } = machine;
  const start = linear(psp, 0);
  const handler = memory.pointer(4 * DOS);
  if (handler >= start && handler < start + SEGMENT_BYTES) {
    const message = `The kernel's INT 21h handler is inside the 64 KB at segment ${hex(psp)}h, where the program would go. Give another "loadSegment" (--load-segment).`;
    throw new OracleError("invalid-request", message);
  }
  writePsp(memory, psp);
  writeArguments(memory, psp, args);
  memory.write(start + PSP.bytes, bytes);
  memory.setWord(start + STACK_TOP, 0);
  registers.set({ ax: 0, bx: 0, cx: 0, dx: 0, si: 0, di: 0, bp: 0, ds: psp, es: psp, ss: psp, sp: STACK_TOP });
  jumpWithFlags(machine, psp, PSP.bytes, FLAG.interrupt);
  registers.leaveHalt();
}
