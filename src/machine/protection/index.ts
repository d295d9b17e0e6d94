import { Fault, SYSTEM_CALL, VECTOR, type SystemState } from "../v86/index.js";
import { farJump, farReturn } from "./far-transfers.js";
import { interrupt, interruptReturn } from "./interrupts.js";
import { accessRightsOf, limitOf, loadLdt, loadSegment, verify } from "./segments.js";
import type { SlotBytes } from "./stack.js";
import { arePortsOpen, loadTaskRegister } from "./tasks.js";

/**
 * Runs one of `SYSTEM_CALL`: an operation on descriptors, gates or tasks, after the algorithms of Intel's manuals.
 * emulator/checks/system.ts calls these in place of v86's, and says what their arguments are.
 */
export function runSystemCall(cpu: SystemState, operation: number): void {
  try {
    cpu.result = run(cpu, operation, cpu.argument(0), cpu.argument(1), cpu.argument(2), cpu.argument(3)) ?? 1;
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    cpu.raise(error);
    cpu.result = 0;
  }
}

function run(cpu: SystemState, operation: number, a: number, b: number, c: number, d: number): number | void {
  switch (operation) {
    case SYSTEM_CALL.interrupt:
      return interrupt(cpu, a, b !== 0, c ? d : undefined);
    case SYSTEM_CALL.interruptReturn:
      return interruptReturn(cpu, slotBytes(!a));
    case SYSTEM_CALL.farJump:
      return farJump(cpu, b, a, c !== 0, slotBytes(d !== 0));
    case SYSTEM_CALL.farReturn:
      return farReturn(cpu, b, a, c, slotBytes(d !== 0));
    case SYSTEM_CALL.loadSegment:
      return loadSegment(cpu, a, b, VECTOR.protection);
    case SYSTEM_CALL.loadLdt:
      return loadLdt(cpu, a, VECTOR.protection, VECTOR.notPresent);
    case SYSTEM_CALL.loadTaskRegister:
      return loadTaskRegister(cpu, a);
    case SYSTEM_CALL.accessRights:
      return accessRightsOf(cpu, a) ?? b;
    case SYSTEM_CALL.segmentLimit:
      return limitOf(cpu, a) ?? b;
    case SYSTEM_CALL.verify:
      return void verify(cpu, a, (descriptor) => (b ? descriptor.isWritable : descriptor.isReadable));
    case SYSTEM_CALL.checkPorts:
      // A monitor traps ports as routine, and a throw is slow.
      return Number(arePortsOpen(cpu, a, b));
  }
}

function slotBytes(isWide: boolean): SlotBytes {
  return isWide ? 4 : 2;
}
