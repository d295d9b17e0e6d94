// The typed adapter. Nothing outside this folder names a member, an import or an address of v86: a lint rule holds that.
export { Board, type BoardState } from "./board.js";
export { Bus, type Ports, type Width } from "./bus.js";
export { CodeMarks } from "./code-marks.js";
export { Compiler, type CompiledModule } from "./compiler.js";
export { Core, type InterruptSource, type ProcessorException, type Write } from "./core.js";
export { DiskControllers, asV86Buffer } from "./disk-controllers.js";
export { GuestMemory, type PageFault } from "./guest-memory.js";
export { FLAG, LOW_BYTES, RAM_BYTES, REGISTER, SEGMENT, SPEED, STOP } from "./layout.js";
export { SYSTEM_CALL, SYSTEM_REGISTER, VECTOR, X87_ERROR } from "./layout.js";
export { compileScript, loadEmulator } from "./load.js";
export { Registers, linear, type RegisterValues } from "./registers.js";
export type { Emulator } from "./types.js";
export { Fault, SystemState, type Segment } from "./system-state.js";
export { COLOUR_CRTC, VideoCard, type Picture, type TextScreen } from "./video-card.js";
export { X87State, type Pointers } from "./x87-state.js";
