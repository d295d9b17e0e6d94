import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import type { Oracle } from "../../src/contract/oracle.js";
import { packagePath, userDirectories } from "../../src/support/paths.js";
import { EVERYTHING, com } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";
import type { Ask } from "./index.js";

export function determinismTests(ask: Ask, oracle: Oracle, image: string): void {
  test("the clocks, the memory and the devices read the same over 200 calls, whatever ran between", async () => {
    const program = { name: "ALL.COM", base64: (await oracle.assemble({ source: EVERYTHING.source! })).base64 };
    const first = await ask({ program });
    expect(first).toMatchObject({ outcome: "completed", output: expect.stringMatching(/^07C8 0101 (\w{4} ){12}$/) });
    const others = [
      { commands: ["MD X", "ECHO x>X\\Y", "DATE 02-03-2001"] },
      { source: com("mov ax,13h / int 10h / fninit / fld1 / cli / hlt") },
      { commands: ["PAUSE"], clock: "2020-02-02T02:02:02" },
    ];
    for (let call = 1; call < 200; call++) {
      if (call % 20 === 0) await ask(others[(call / 20) % others.length]!);
      expect(await ask({ program })).toEqual(first);
    }
  }, 600_000);

  test("other processes, in other time zones, cold or from the cache, give the same transcript", async () => {
    const source = join(scratchFolder({ "all.asm": EVERYTHING.source as string }), "all.asm");
    // Other tests write to the shared cache meanwhile, so this one has a cache of its own.
    const [home, { store }] = [scratchFolder(), userDirectories()];
    symlinkSync(store, join(home, "store"), "junction");
    const inProcess = async (TZ: string) => {
      const command = [packagePath("dist", "cli.js"), "probe", source, "--json", "--image", image];
      return JSON.parse((await execa(process.execPath, command, { env: { TZ, DOS_ORACLE_HOME: home } })).stdout);
    };
    const snapshots = join(home, "cache", "snapshots");
    const cold = await inProcess("Pacific/Kiritimati");
    expect(readdirSync(snapshots), "at the prompt, and at the probe's EXEC").toHaveLength(2);
    expect(await inProcess("America/St_Johns")).toEqual(cold);
    expect(await ask(EVERYTHING)).toEqual(cold);
  });

  test("nothing that one call writes is seen by the next", async () => {
    const look = { commands: ["DIR", "SET"] };
    const before = await ask(look);
    await ask({ files: { "GIVEN.TXT": "x" }, commands: ["ECHO x>MADE.TXT", "MD SUB", "SET A=1", "DEL AUTOEXEC.BAT"] });
    expect(await ask(look)).toEqual(before);
  });
}
