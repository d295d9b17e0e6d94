import { range, type Script } from "./script.js";

const [DATA, COMMAND] = [0x60, 0x64];
const MODE = { translated: 0x44, raw: 0x04, usual: 0x61 };
const SHIFT_FLAGS = 0x417;
const BREAK = 0x80;

export function keyboardController(script: Script): void {
  const setMode = (mode: number): void => {
    script.out(COMMAND, 0x60);
    script.out(DATA, mode);
  };
  const toKeyboard = (byte: number): void => {
    script.out(DATA, byte);
    script.reply(4);
  };
  // The output port shows A20, with which QEMU boots on and a PC off.
  script.bios(0x15, { ax: 0x2401 });
  script.in(COMMAND);
  for (const command of [0x20, 0xa7, 0xa8, 0xa9, 0xaa, 0xab, 0xad, 0xae, 0xc0, 0xd0, 0xdd, 0xdf, 0xf1, 0xff]) {
    for (const asked of [command, 0x20, 0xd0]) {
      script.out(COMMAND, asked);
      script.in(COMMAND);
      script.reply(2);
    }
  }
  for (const byte of range(0, 0xff)) {
    script.out(COMMAND, script.pick([0xd2, 0xd3]));
    script.out(DATA, byte);
    script.reply();
    script.in(DATA);
  }
  for (const mode of [MODE.translated, MODE.raw]) {
    setMode(mode);
    // QEMU takes 00h and has no resend command, and F7h to FDh belong to scan code set 3.
    for (const command of [...range(1, 0xec), 0xee, 0xef, 0xf1, 0xf2, 0xf5, 0xf6, 0xf4, 0xff]) toKeyboard(command);
    for (const bytes of [
      [0xed, 7, 0xed, 0],
      [0xf3, 0x20],
      [0xf0, 1, 0xf0, 0, 0xf0, 4, 0xf0, 2, 0xf0, 0],
    ]) {
      bytes.forEach(toKeyboard);
    }
  }
  setMode(MODE.usual);
}

export function mouse(script: Script): void {
  const send = (byte: number): void => {
    script.out(COMMAND, 0xd4);
    script.out(DATA, byte);
    script.reply(5);
  };
  script.out(0xa1, 0xff);
  const commands = [
    ...[0xe6, 0xe7, 0xe9, 0xe9, 0xea, 0xeb, 0xf0, 0xf2, 0xf4, 0xf5].map((command) => [command]),
    ...range(0, 3).map((resolution) => [0xe8, resolution]),
    [0xf3, 40],
    [0xf3, 200, 0xf3, 100, 0xf3, 80, 0xf2],
    [0xf3, 200, 0xf3, 200, 0xf3, 80, 0xf2],
    [0xee, 0x12, 0xec],
    [0xf6],
    [0xff],
  ];
  send(0xff);
  for (let count = 0; count < 200; count++) script.pick(commands).forEach(send);
  for (const [ax, bx] of [
    [0xc205, 0x0300],
    [0xc201, 0],
    [0xc202, 0x0500],
    [0xc203, 0x0200],
    [0xc204, 0],
    [0xc206, 0],
    [0xc206, 0x0200],
    [0xc206, 0],
    [0xc200, 0],
  ]) {
    script.bios(0x15, { ax, bx });
  }
}

/** Every key, alone and with each shift key, through INT 9 to INT 16h. */
export function keyboardBios(script: Script): void {
  const arrive = (code: number): void => {
    script.out(COMMAND, 0xd2);
    script.out(DATA, code);
    script.interrupts();
  };
  const [shift, ctrl, alt, keypad] = [0x2a, 0x1d, 0x38, range(0x47, 0x52)];
  script.hook(0x1b);
  for (const modifier of [0, shift, ctrl, alt]) {
    if (modifier) arrive(modifier);
    for (const key of range(1, 0x58)) {
      // With Alt the keypad enters a character's code, as on a PC, which SeaBIOS alone does not do.
      if ([shift, ctrl, alt].includes(key) || (modifier === alt && keypad.includes(key))) continue;
      [key, key | BREAK].forEach(arrive);
      script.bios(0x16, { ax: script.pick([0x0100, 0x1100]) });
      script.peek(SHIFT_FLAGS);
      for (const pointer of [0x41a, 0x41c]) script.poke(pointer, 0x1e);
    }
    if (modifier) arrive(modifier | BREAK);
  }
  [ctrl, 0xe0, 0x46, 0xe0, 0x46 | BREAK, ctrl | BREAK].forEach(arrive);
  script.peek(0x471, 0xff);
  script.bios(0x16, { ax: 0 });
  for (const locks of range(0, 7)) {
    script.poke(SHIFT_FLAGS, locks << 4);
    script.bios(0x16, { ax: 0x0100 });
    script.peek(0x496);
  }
  script.poke(SHIFT_FLAGS, 0);
  for (const service of [0x02, 0x03, 0x04, 0x09, 0x0a, 0x12, 0x20, 0x6f, 0x92, 0xa2])
    script.bios(0x16, { ax: service << 8 });
  for (const key of range(1, 17)) script.bios(0x16, { ax: 0x0500, cx: 0x1e00 | key });
  for (const key of range(1, 15)) script.bios(0x16, { ax: key % 2 ? 0x0000 : 0x1000 });
}
