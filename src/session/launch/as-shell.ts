import { PSP, PSP_SIGNATURE } from "../../calls/structures/psp.js";
import type { BlockDevice, DosFile } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import { nameShell } from "../../disk/startup.js";
import { volumeOf } from "../../disk/mount.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import { sha256 } from "../../support/hash.js";
import { decodeOutput } from "../../support/text.js";
import { BREAKPOINT, FRAME_BYTES, OPCODE, callEntering, type Call } from "../call-stack.js";
import type { Instrument, Observer, SessionView } from "../events.js";
import { entryOffset, isExe } from "./executable.js";
import { learnKernel } from "../setup/learn-kernel.js";
import { Input } from "../keyboard/input.js";
import { writeArguments } from "../psp.js";
import type { End } from "../control.js";
import { Session } from "../session.js";
import {
  BOOT_LIMIT_MS,
  bootFailure,
  isBootFailure,
  noBootSector,
  noteUnusedKeys,
  runBoot,
  type BootFailure,
} from "./booting.js";
import { watching, type LaunchContext, type Run } from "./launcher.js";
import { refuseChangesToBoot, writeFiles } from "./preload.js";
import {
  jumpWithFlags,
  powerOnThatDay,
  programOf,
  runProgram,
  terminateAddressOf,
  type ProgramEntry,
} from "./shell-less.js";

type ShellEntry = ProgramEntry & { shells: string[]; hasPsp: boolean };

/** A .COM's first bytes tell its entry from any other INT 3. In an .EXE they may have been relocated. */
const COMPARED_BYTES = 16;

/**
 * Puts the program on the disk under the shell's name, so that the kernel starts it. That copy has INT 3 for its first
 * byte, which shows where and when, and the real byte is put back before it runs.
 */
export function launchAsShell(context: LaunchContext): Run | BootFailure {
  const { machine, request, files, clock } = context;
  const program = programOf(context);
  const key = JSON.stringify(["as-shell", clock, files.sha256, program.path, sha256(program.bytes)]);
  const isWatched = watching(context, "boot").length > 0;
  // Each program has a boot of its own, and most are run once.
  const entry = context.resume(key, () => bootToProgram(context, program), { keep: "if-asked-again", isWatched });
  if (isBootFailure(entry)) return entry;
  if (entry.hasPsp) writeArguments(machine.memory, entry.psp, request.args ?? "");
  return runProgram({ ...context, instruments: [...context.instruments, secondShellCaveat(entry.shells)] }, entry);
}

function bootToProgram(context: LaunchContext, program: DosFile): ShellEntry | BootFailure {
  const { machine } = context;
  const { memory, registers, clock } = machine;
  const offset = entryOffset(program);
  let shells: string[] = [];
  if (!powerOnThatDay(context, (disk) => (shells = replaceShell(context, disk, program, offset))))
    return noBootSector();

  const session = new Session(machine, { instruments: watching(context, "boot") });
  const began = clock.now;
  let trap: Call | undefined;
  const stopAt = (address: number): End | undefined => {
    trap = callEntering(machine, BREAKPOINT, address);
    return trap && isEntry(machine, trap, program) ? "call" : undefined;
  };
  const control = { stopAt, vectors: [BREAKPOINT], keySource: new Input(session, context.request.bootInput) };
  const end = runBoot(session, began + BOOT_LIMIT_MS, control);
  noteUnusedKeys(machine, control.keySource);
  if (end !== "call" || !trap) {
    const problem = `The kernel did not start the program, which was on its disk as ${shells.join(" and ")}.`;
    const advice = 'See bootOutput. A kernel that cannot load a program yet is asked with "launch": "direct".';
    return bootFailure(session, { end, limitMs: clock.now - began }, problem, advice);
  }

  const kernel = session.withRollback(() => learnKernel(new Session(machine)));
  const { caller, stack } = trap;
  const flags = memory.word(stack + FRAME_BYTES - 2);
  memory.setByte(trap.returnAddress - 1, program.bytes[offset] ?? 0);
  registers.set({ sp: (trap.registers.sp + FRAME_BYTES) & 0xffff });
  jumpWithFlags(machine, caller.cs, caller.ip - 1, flags);

  const psp = isExe(program.bytes) ? trap.registers.ds : caller.cs;
  const terminateAddress = terminateAddressOf(machine, psp);
  const hasPsp = memory.word(linear(psp, 0)) === PSP_SIGNATURE || caller.ip - 1 === PSP.bytes;
  return { kernel, psp, hasPsp, terminateAddress, shells, bootOutput: decodeOutput(session.output.bytes()) };
}

/** Gives the paths under which the kernel may look for its shell. */
function replaceShell({ files, clock }: LaunchContext, disk: BlockDevice, program: DosFile, offset: number): string[] {
  const volume = volumeOf(disk);
  if (!volume) {
    const message =
      'The boot disk has no FAT volume on which to put the program. Use "launch": "direct", which needs none.';
    throw new OracleError("invalid-request", message);
  }
  refuseChangesToBoot(volume, files.list, "as-shell");
  const trapped = Uint8Array.from(program.bytes);
  trapped[offset] = OPCODE.int3;
  const shells = nameShell(volume);
  writeFiles(volume, [...files.list, program, ...shells.map((path) => ({ path, bytes: trapped }))], clock);
  return shells;
}

function isEntry({ memory }: Machine, trap: Call, { bytes }: DosFile): boolean {
  if (isExe(bytes)) return memory.word(linear(trap.registers.ds, 0)) === PSP_SIGNATURE;
  const expected = bytes.subarray(1, COMPARED_BYTES);
  return memory.read(trap.returnAddress, expected.length).equals(expected);
}

/** A program that starts the shell would start a copy of itself. */
function secondShellCaveat(shells: string[]): Instrument {
  const names = shells.map((path) => path.replace(/.*\\/, ""));
  const attach = ({ machine }: SessionView): Observer => ({
    onProgramStart({ path, exec }) {
      if (!exec || !names.includes(path.replace(/.*[\\/:]/, "").toUpperCase())) return;
      const message = `The program started ${path}, which under "as-shell" is the program itself. It needs a shell.`;
      machine.processor.noteCaveat({ code: "no-shell", message });
    },
  });
  return { from: "program", attach, report: () => ({}) };
}
