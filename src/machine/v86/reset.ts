import { HOOK, SEGMENT, V86 } from "./layout.js";
import type { Emulator } from "./types.js";

const GENERAL_REGISTERS = 8;
/** The bits of CR0 that the BIOS would put back: the cache's, and the type of coprocessor. */
const KEPT_IN_CR0 = 0x60000010;
const INITIAL = { flags: 0x02, dr7: 0x400, limit: 0xffff, vectorTableLimit: 0x3ff };
/** Present, writable and accessed. In real mode the code segment is that too. */
const RIGHTS = 0x93;

/**
 * Between instructions: puts the processor in real mode with every register at zero, as the board's reset line does.
 * The coprocessor and the count of instructions stay as they are.
 */
export function resetProcessor({ exports }: Emulator): void {
  const view = new DataView(exports.memory.buffer);
  const set = (address: number, value: number): void => view.setInt32(address, value, true);
  for (const address of [V86.PROTECTED_MODE, V86.CPL, V86.IS_32, V86.IS_STACK_32, V86.HALTED])
    view.setUint8(address, 0);
  for (const address of [
    V86.CR3,
    V86.CR4,
    V86.IDT_BASE,
    V86.FLAGS_PENDING,
    V86.IP,
    HOOK.DEBUG_PENDING,
    HOOK.DEBUG_HELD,
  ])
    set(address, 0);
  for (let index = 0; index < GENERAL_REGISTERS; index++) set(V86.REGISTERS + 4 * index, 0);
  for (const index of Object.values(SEGMENT)) {
    view.setUint16(V86.SEGMENTS + 2 * index, 0, true);
    view.setUint8(V86.SEGMENT_IS_NULL + index, 0);
    view.setUint8(V86.SEGMENT_ACCESS + index, RIGHTS);
    set(V86.SEGMENT_BASES + 4 * index, 0);
    set(V86.SEGMENT_LIMITS + 4 * index, INITIAL.limit);
    exports.set_window(index, 0);
  }
  set(V86.CR0, view.getInt32(V86.CR0, true) & KEPT_IN_CR0);
  set(V86.FLAGS, INITIAL.flags);
  set(V86.DR7, INITIAL.dr7);
  set(V86.IDT_LIMIT, INITIAL.vectorTableLimit);
  exports.full_clear_tlb();
  exports.update_state_flags();
}
