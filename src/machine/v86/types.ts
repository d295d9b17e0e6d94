/** Only this folder looks inside it. */
export interface Emulator {
  cpu: Cpu;
  exports: Exports;
  wasmTable: WebAssembly.Table;
}

/** The parts of v86 that the adapter reaches into, under v86's own names. */
export interface Cpu {
  devices: { rtc: V86Rtc; vga: Vga; pci: Pci; ide: { primary: { master: V86Drive } } };
  io: Io;
  mem8: Uint8Array;
  jit_imports: WebAssembly.ModuleImports;
  init(settings: object, bus: object): void;
  reboot_internal(): void;
  device_raise_irq(irq: number): void;
  device_lower_irq(irq: number): void;
  write_blob(bytes: Uint8Array, address: number): void;
  mmap_read8(address: number): number;
  mmap_read32(address: number): number;
  mmap_write8(address: number, value: number): void;
  mmap_write16(address: number, value: number): void;
  mmap_write32(address: number, value: number): void;
  mmap_write64(address: number, low: number, high: number): void;
  mmap_write128(address: number, a: number, b: number, c: number, d: number): void;
}

export interface Io {
  ports: Record<number, Port>;
  create_empty_entry(): Port;
  register_read(port: number, device: object, read8: () => number): void;
  mmap_register(start: number, size: number, read: (address: number) => number, write: () => void): void;
  port_write8(port: number, value: number): void;
}

/** Each handler is called with `device` as its `this`. */
export type Port = { device: object | undefined } & Record<`read${8 | 16 | 32}`, (port: number) => number> &
  Record<`write${8 | 16 | 32}`, (value: number) => void>;

export interface Exports {
  memory: WebAssembly.Memory;
  rust_init(): void;
  run_slice(limit: number, speed: number): number;
  at_breakpoint(): number;
  list_writes(address: number): number;
  reset_stack(): void;
  raise(vector: number, errorCode: number): void;
  set_window(segment: number, isBig: number): void;
  match_data_breakpoints(address: number, bytes: number, writes: number): void;
  /** Gives 0 after a page fault. */
  tlb_entry(address: number, writes: number, isUser: number): number;
  read8(physical: number): number;
  write8(physical: number, value: number): void;
  clear_tlb(): void;
  read_guest(address: number, bytes: number): number;
  write_guest(address: number, bytes: number): number;
  remember_x87_instruction(): void;
  set_control_word(word: number): void;
  full_clear_tlb(): void;
  update_state_flags(): void;
  get_eflags(): number;
  jit_clear_cache_js(): void;
  jit_dirty_cache(start: number, end: number): void;
  codegen_finalize_finished(slot: number, start: number, flags: number): void;
}

export interface V86Rtc {
  cmos_data: Uint8Array;
}

export interface Pci {
  device_spaces: (Int32Array | undefined)[];
}

export interface V86Drive {
  sector_count: number;
  cylinder_count: number;
  head_count: number;
  sectors_per_track: number;
}

export interface Vga {
  graphical_mode: boolean;
  svga_enabled: boolean;
  svga_bpp: number;
  svga_offset: number;
  svga_memory: Uint8Array;
  vga_memory: Uint8Array;
  plane2: Uint8Array;
  pixel_buffer: Uint8Array;
  vga256_palette: Int32Array;
  dac_map: Uint8Array;
  dac_mask: number;
  miscellaneous_output_register: number;
  attribute_controller_index: number;
  sequencer_index: number;
  index_crtc: number;
  attribute_mode: number;
  color_plane_enable: number;
  miscellaneous_graphics_register: number;
  plane_write_bm: number;
  max_cols: number;
  max_rows: number;
  max_scan_line: number;
  offset_register: number;
  start_address: number;
  cursor_address: number;
  screen_width: number;
  screen_height: number;
  virtual_width: number;
  complete_replot(): void;
  vga_replot(): void;
  vga_addr_to_pixel(address: number): number;
}
