import { readFileSync } from "node:fs";
import { compileCached } from "../../support/cached-script.js";
import { packagePath } from "../../support/paths.js";
import { portImports, type Ports } from "./bus.js";
import type { CompiledModule } from "./compiler.js";
import { RAM_BYTES, TABLE } from "./layout.js";
import type { Cpu, Emulator, Exports, Io } from "./types.js";
import { fixReadBack } from "./vga-registers.js";

const VIDEO_BYTES = 512 * 1024;
const HARD_DISK_FIRST = 0x312;
const SCRIPT = packagePath("dist", "emulator", "v86.txt");
/** The globals that the script has replacements for. */
// prettier-ignore
const SCOPE = [
  "host", "performance", "Date", "crypto", "console", "AbortController", "ImageData", "module", "window", "require",
] as const;

let compiled: ReturnType<typeof compileCached> | undefined;

/** Once for each thread. */
export function compileScript(): ReturnType<typeof compileCached> {
  return (compiled ??= compileCached(SCRIPT, SCOPE));
}

/** All that v86 can learn of, or do to, the world outside it. */
export interface Surroundings {
  random(): number;
  /** In milliseconds, for RDTSC. */
  now(): number;
  hardDisk: object;
  /** Asked for at each access, as the devices are made after the processor. */
  ports(): Ports;
  /** Gives the vector of the pending hardware interrupt. */
  acknowledgeInterrupt(): number;
  /** From `$call_host` of the hooks. */
  onHostCall(request: number): void;
  onCompiled(...module: CompiledModule): void;
  onDiscarded(slot: number): void;
  /** Before each access to video memory, or to an address with no RAM. */
  onMappedAccess(): void;
}

/** A v86 of its own, with no global patched: its script gets its own `Date`, `performance`, `crypto` and `console`. */
export function loadEmulator(surroundings: Surroundings): Emulator {
  const CPU = loadScript(surroundings);
  const table = new WebAssembly.Table({ element: "anyfunc", initial: TABLE.SLOTS });
  const touched = (): Cpu => {
    surroundings.onMappedAccess();
    return cpu;
  };
  const env = {
    __indirect_function_table: table,
    get_rand_int: surroundings.random,
    mmap_read8: (address: number) => touched().mmap_read8(address),
    mmap_read32: (address: number) => touched().mmap_read32(address),
    mmap_write8: (address: number, value: number) => touched().mmap_write8(address, value),
    mmap_write16: (address: number, value: number) => touched().mmap_write16(address, value),
    mmap_write32: (address: number, value: number) => touched().mmap_write32(address, value),
    mmap_write64: (...args: Parameters<Cpu["mmap_write64"]>) => touched().mmap_write64(...args),
    mmap_write128: (...args: Parameters<Cpu["mmap_write128"]>) => touched().mmap_write128(...args),
    run_hardware_timers: () => 0,
    stop_idling: ignore,
    cpu_event_halt: ignore,
    microtick: surroundings.now,
    console_log_from_wasm: (message: number, request: number) => message || surroundings.onHostCall(request),
    codegen_finalize: surroundings.onCompiled,
    jit_clear_func: surroundings.onDiscarded,
    ...portImports(surroundings.ports, surroundings.acknowledgeInterrupt),
  };
  const module = new WebAssembly.Module(readFileSync(packagePath("dist", "emulator", "v86.wasm")));
  const exports = new WebAssembly.Instance(module, { env }).exports as unknown as Exports;
  exports.rust_init();
  const bus = { send: ignore, register: ignore };
  const cpu: Cpu = new CPU(bus, { exports, wasm_table: table }, ignore);

  const settings = {
    memory_size: RAM_BYTES,
    vga_memory_size: VIDEO_BYTES,
    bios: firmware("seabios.bin"),
    vga_bios: firmware("vgabios.bin"),
    hda: surroundings.hardDisk,
    boot_order: HARD_DISK_FIRST,
    fastboot: true,
    acpi: false,
    load_devices: true,
    net_device: { type: "none" },
    screen: Object.fromEntries(SCREEN_METHODS.map((name) => [name, ignore])),
  };
  cpu.init(settings, bus);
  const empty = cpu.io.create_empty_entry();
  cpu.io.create_empty_entry = () => empty;
  Object.setPrototypeOf(cpu.io.ports, new Proxy({}, { get: () => empty }));
  fixReadBack(cpu.io, cpu.devices.vga);
  return { cpu, exports, wasmTable: table };
}

// prettier-ignore
const SCREEN_METHODS = [
  "put_char", "set_mode", "set_font_bitmap", "set_font_page", "clear_screen", "clear_text_state", "set_size_text",
  "set_size_graphical", "update_cursor_scanline", "update_cursor", "update_buffer",
];

type CpuClass = new (bus: object, wasm: object, stopIdling: () => void) => Cpu;

function loadScript({ random }: Surroundings): CpuClass {
  const host = { createPorts, CPU: undefined as CpuClass | undefined };
  const scope = {
    host,
    performance: { now: epoch },
    Date: class extends Date {
      static override now = epoch;
      constructor(time = epoch()) {
        super(time);
      }
    },
    crypto: { getRandomValues: (words: Int32Array) => words.fill(random()) },
    console: { log: ignore, warn: ignore, error: ignore, assert: ignore },
    AbortController: class {},
    ImageData: undefined,
    module: undefined,
    window: undefined,
    require: () => ({}),
  };
  compileScript()(...SCOPE.map((name) => scope[name]));
  if (!host.CPU) throw new Error(`${SCRIPT} is damaged`);
  return host.CPU;
}

/** A port's entry is made when a device first claims it. */
function createPorts(io: Io): Io["ports"] {
  const claim = (_: object, port: string, ports: object): object => {
    const value = io.create_empty_entry();
    Object.defineProperty(ports, port, { value, writable: true, enumerable: true, configurable: true });
    return value;
  };
  return Object.create(new Proxy({}, { get: claim })) as Io["ports"];
}

function firmware(name: string): ArrayBuffer {
  return new Uint8Array(readFileSync(packagePath("images", "staged", name))).buffer;
}

/** None of v86's devices that the machine keeps has a use for the time. */
function epoch(): number {
  return 0;
}

function ignore(): void {}
