import { expect, test } from "vitest";
import type { TableName } from "../../src/contract/inspection.js";
import { com, testOracle } from "../support/guests.js";

const oracle = await testOracle();

/** With no shell, DOS never gets the call that ends the program, and so never meets the damage. */
async function afterDamage(name: TableName, code: string) {
  const source = com(`mov ah, 52h / int 21h / ${code} / mov ax, 4C00h / int 21h`);
  return (await oracle.run({ source, launch: "as-shell", inspect: [name] })).inspect![name]!;
}

const AT_OWN_MCB = "mov ax, cs / dec ax / mov es, ax";

test.each([
  ["mcb", "wild-pointer", `${AT_OWN_MCB} / mov byte [es:0], 0`],
  ["mcb", "loop", `${AT_OWN_MCB} / mov byte [es:0], "M" / mov word [es:3], 0FFFFh`],
  ["psp", "wild-pointer", "mov word [16h], 0B800h"],
  ["sft", "loop", "les bx, [es:bx + 4] / mov [es:bx], bx / mov [es:bx + 2], es"],
  ["dpb", "wild-pointer", "mov dword [es:bx], 0"],
  ["devices", "loop", "add bx, 22h / mov [es:bx], bx / mov [es:bx + 2], es"],
  ["devices", "unknown-layout", "mov byte [es:bx + 2Ch], 0"],
] as const)("%s reports a %s", async (name, kind, code) => {
  expect((await afterDamage(name, code)).problems).toMatchObject([{ kind }]);
});

test("a program that hangs after its child has ended is inspected where it hangs", async () => {
  const source = com(`mov sp, 1000h / mov ah, 4Ah / mov bx, 100h / int 21h / mov [block + 4], cs
    mov ax, 4B00h / mov dx, kid / mov bx, block / int 21h / cli / hlt / kid: db "K.COM", 0 / block: dw 0, 80h, 0, 0, 0, 0, 0`);
  const { inspect, postMortem } = await oracle.run({
    source,
    files: { "K.COM": { source: com("ret") } },
    inspect: ["psp"],
  });
  expect(inspect!.psp!.entries[0]!.segment).toBe(postMortem!.registers.cs);
});

test("disk covers a floppy's FAT12", async () => {
  const request = {
    commands: ["DEL A:\\OLD.TXT"],
    drives: { A: { size: "360K" as const, files: { "OLD.TXT": "x" } } },
  };
  expect((await oracle.run({ ...request, inspect: ["disk"] })).inspect!.disk!.entries).toMatchObject([
    { type: "directory", drive: "A:", after: { state: "deleted" } },
    { type: "fat", drive: "A:", cluster: 2, before: { state: "last" }, after: { state: "free" } },
  ]);
});
