import { describe, expect, test } from "vitest";
import { KEY_NAMES } from "../../src/contract/keys.js";
import { hashInput } from "../../src/upgrade/format-1/key-codes.js";
import { sha256 } from "../../src/support/hash.js";
import { decodeCp437 } from "../../src/support/text.js";
import { com, testOracle } from "../support/guests.js";

const oracle = await testOracle();

const characters = decodeCp437(Uint8Array.from({ length: 256 }, (_, code) => code)).replace("\n", "");
const withModifiers = (modifiers: string[], keys: string[]) =>
  modifiers.flatMap((modifier) => keys.map((key) => `${modifier}+${key}`));
const RELEASED_NAMES = [
  ...KEY_NAMES,
  "Shift+Tab",
  ...withModifiers(["Ctrl", "Alt"], [..."ABCDEFGHIJKLMNOPQRSTUVWXYZa"]),
  ...withModifiers(
    ["Shift", "Ctrl", "Alt"],
    KEY_NAMES.filter((name) => /^F\d/.test(name)),
  ),
];

// Format 1 of the request hash stands for each key by the word that 0.1.0 put in the BIOS's buffer.
test.each([
  ["no lock", "0"],
  ["Caps Lock and Num Lock", "60h"],
])("with %s on, INT 16h gives each key of 0.1.0 the word that it gave then", async (_, locks) => {
  const input = [characters, ...RELEASED_NAMES.map((key) => ({ key }))];
  const count = characters.length + RELEASED_NAMES.length;
  const read = `push 40h / pop fs / mov byte [fs:17h],${locks} / mov di,4000h / mov cx,${count} / l: mov ah,10h / int 16h / stosw / loop l`;
  const write = `mov ah,3Ch / mov dx,name / int 21h / mov bx,ax / mov ah,40h / mov dx,4000h / mov cx,${2 * count} / int 21h`;
  const { files } = await oracle.run({
    source: com(`${read} / ${write} / ret / name: db "KEYS",0`),
    input,
    collect: ["KEYS"],
  });
  expect(sha256(Buffer.from(files.KEYS!.base64, "base64"))).toBe(hashInput(input));
});

test("Ctrl+Alt+Delete restarts the machine", async () => {
  expect((await oracle.run({ commands: ["PAUSE"], input: [{ key: "Ctrl+Alt+Delete" }] })).outcome).toBe("rebooted");
});

test("a DOS read that sleeps until its own INT 9 handler has a key gets one, or waits", async () => {
  const hook =
    "mov ax,3521h / int 21h / mov [old],bx / mov [old+2],es / mov ax,2509h / mov dx,irq / int 21h / mov ax,2521h / mov dx,dos / int 21h";
  const dos =
    "dos: cmp ah,8 / je sleep / jmp far [cs:old] / sleep: sti / hlt / xor al,al / xchg al,[cs:code] / test al,al / jle sleep / iret";
  const irq =
    "irq: push ax / in al,60h / mov [cs:code],al / mov al,20h / out 20h,al / pop ax / iret / code: db 0 / old: dd 0";
  const source = com(`${hook} / mov ah,8 / int 21h / int 29h / mov ah,8 / int 21h / ${dos} / ${irq}`);
  const { outcome, output, detail } = await oracle.run({ source, input: "b" });
  expect([outcome, output]).toEqual(["waiting-for-input", "\x30"]);
  expect(detail).toMatch(/^The guest is waiting for a key in INT 21h AH=08h/);
});

test("a boot that draws its prompt past the console is refused for that reason", async () => {
  const draw =
    "mov ax,3 / int 10h / push 0B800h / pop ds / mov dword [0],073E0741h / mov ah,2 / mov bh,0 / mov dx,2 / int 10h";
  const bootFiles = { "DRAW.COM": { source: com(`${draw} / cli / hlt`) }, "AUTOEXEC.BAT": "@DRAW\n" };
  const { detail } = await oracle.run({ commands: ["VER"], bootFiles });
  expect(detail).toMatch(/^The screen shows a prompt, but the console driver drew it there itself/);
});

describe("bootInput", () => {
  const commands = ["ECHO [%A%%B%]"];
  const bootFiles = { "AUTOEXEC.BAT": "" };

  test.each([
    ["F5 skips CONFIG.SYS", "SET A=1\n", [{ key: "F5" }], "[]\n"],
    ["a key chooses from a menu", "MENU 1 or 2\n1?SET A=1\n2?SET A=2\n", "2", "[2]\n"],
    ["another key chooses otherwise", "MENU 1 or 2\n1?SET A=1\n2?SET A=2\n", "1", "[1]\n"],
    ["answers are not lost while F5 is offered", "?SET A=1\n?SET B=2\n", "ny", "[2]\n"],
  ])("%s", async (_, configSys, bootInput, output) => {
    expect(await oracle.run({ commands, bootFiles, configSys, bootInput })).toMatchObject({ output, caveats: [] });
  });

  test("F8 asks about each line, and keys that are left over are not typed at the prompt", async () => {
    const bootInput = [{ key: "F8" }, "ynyyyyy"];
    const { output, caveats } = await oracle.run({ commands, bootFiles, configSys: "SET A=1\nSET B=2\n", bootInput });
    expect([output, caveats.map(({ code }) => code)]).toEqual(["[1]\n", ["boot-input-unused"]]);
  });

  test("F5 that no kernel looks for is not typed at the prompt, and the caveat says why", async () => {
    const plain = await oracle.run({ commands });
    const { bootOutput, caveats } = await oracle.run({ commands, bootInput: [{ key: "F5" }] });
    expect([bootOutput, caveats.map(({ code }) => code)]).toEqual([plain.bootOutput, ["boot-input-unused"]]);
    expect(caveats[0]?.message).toContain("SWITCHES=/N");
  });

  test("has let go of its last key when a program starts with no shell", async () => {
    const source = com("in al,60h / mov ah,4Ch / int 21h");
    const request = { source, launch: "as-shell", configSys: "?SET A=1\n", bootInput: "y" } as const;
    expect((await oracle.run(request)).exitCode).toBe(0x95);
  });

  test("is named when it has a character that cannot be typed", async () => {
    await expect(oracle.run({ commands, bootInput: "€" })).rejects.toThrow('"bootInput" has "€"');
  });

  test("has a limit", async () => {
    await expect(oracle.run({ commands, bootInput: "y".repeat(1001) })).rejects.toThrow(
      '"bootInput" has 1001 keys, over the limit of 1000.',
    );
  });
});
