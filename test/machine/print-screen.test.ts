import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PRINT_SCREEN } from "../../src/machine/bios/print-screen.js";
import { packagePath } from "../../src/support/paths.js";
import { testOracle } from "../support/guests.js";
import { portPrograms } from "./port-programs.js";

const oracle = await testOracle();
const { run, wordsOf } = portPrograms(oracle);
const STATUS = "push 50h / pop es / movzx ax,byte [es:0] / call print_ax";

test("the ROM's bytes are those of print-screen.asm", async () => {
  const source = readFileSync(packagePath("src", "machine", "bios", "print-screen.asm"), "utf8");
  expect((await oracle.assemble({ source })).base64).toBe(PRINT_SCREEN.toString("base64"));
});

test("INT 5 prints every row of the screen, and keeps the cursor and the registers", async () => {
  const corner = "push 0B800h / pop es / mov byte [es:3998],'#'";
  const program = `${corner} / mov ax,1234h / call print_ax / int 5 / call print_ax / ${STATUS}`;
  const { files, screen, caveats } = await run(program, { collect: ["PRN"], screen: true });
  const rows = ["1234".padEnd(80), ...Array<string>(23).fill(" ".repeat(80)), "#".padStart(80)];
  expect(Buffer.from(files.PRN!.base64, "base64").toString()).toBe(`\r\n${rows.join("\r\n")}\r\n`);
  expect([screen?.lines[0], caveats]).toEqual(["1234 1234 0000", []]);
});

test("INT 5 leaves FFh at 50:0 if the printer fails", async () => {
  expect(await wordsOf(`int 5 / ${STATUS}`, { printer: "offline", timeLimitMs: 60_000 })).toBe("00FF");
});
