import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { com } from "../support/guests.js";
import { filesOnDisks, softwareOracle, textOf } from "./jobs.js";
import { UNPACK_MASM, withEms, withXms } from "./products.js";

const { job } = await softwareOracle();
const collect = ["OUT.TXT"];

describe.each(["drdos6", "msdos622"] as const)("on %s", (image) => {
  test("addresses wrap at 1 MB, so CP/M's CALL 5 reaches DOS", async () => {
    const source = com(`mov cl,9 / mov dx,text / call 5 / int 20h / text: db "wrapped$"`);
    expect((await job(image, { source })).output).toBe("wrapped");
  });

  test("Microsoft C spawns its passes, and its linker makes a program that runs", async () => {
    const source = 'main() { return write(creat("OUT.TXT", 0200), "compiled", 8) - 8; }\n';
    const files = { ...(await filesOnDisks("c5")), "JOB.C": source };
    const commands = ["CL /c /Zl JOB.C", "LINK JOB,,,SLIBCR+LIBH;", "JOB"];
    const transcript = await job(image, { files, commands, collect });
    expect(
      transcript.steps.map(({ exitCode }) => exitCode),
      transcript.output,
    ).toEqual([0, 0, 0]);
    expect(textOf(transcript, "OUT.TXT")).toBe("compiled");
  });

  test.each([
    ["no memory manager", "FILES=30\n"],
    ["XMS", withXms(image)],
    ["VCPI", withEms(image)],
  ])("MASM assembles under its DOS extender, with %s", async (_, configSys) => {
    const files = { ...(await filesOnDisks("masm6")), "JOB.ASM": ".model tiny\n.code\ndb 3 dup ('ab')\nend\n" };
    const commands = [...UNPACK_MASM, "ML /c /FlOUT.TXT JOB.ASM"];
    const transcript = await job(image, { configSys, files, commands, collect });
    expect(transcript.exitCode, transcript.output).toBe(0);
    expect(textOf(transcript, "OUT.TXT")).toMatch(/_TEXT[ .\t]+16 Bit\s+0006/);
  });

  test("Turbo Pascal's IDE compiles and runs a program", async () => {
    const source = "var f: text;\nbegin assign(f, 'OUT.TXT'); rewrite(f); write(f, 6 * 7); close(f) end.\n";
    const files = { ...(await filesOnDisks("pascal6")), "JOB.PAS": source };
    const commands = ["UNZIP TURBO.ZIP", "TURBO JOB.PAS"];
    const input = [{ key: "Ctrl+F9" }, { key: "Alt+X" }];
    expect(textOf(await job(image, { files, commands, input, collect }), "OUT.TXT")).toBe("42");
  });

  test("WordStar saves a document", async () => {
    const input = ["dOUT.TXT\nyTyped", { key: "Ctrl+K" }, "xx"];
    const transcript = await job(image, { files: await filesOnDisks("wordstar4"), commands: ["WS"], input, collect });
    expect(textOf(transcript, "OUT.TXT")).toBe("Typed".padEnd(128, "\x1a"));
  });

  test("1-2-3 works out a formula, and prints it to a file on its data disk", async () => {
    const disk = Object.entries(await filesOnDisks("lotus1a"));
    const files = Object.fromEntries(disk.filter(([name]) => /^123\.|\.DRV$/.test(name)));
    const input = [" 6", { key: "Down" }, "+A1*7\n/pfOUT\nrA1..A2\ngq/qy"];
    const drives = { A: { size: "360K" }, B: { size: "360K" } };
    const transcript = await job(image, { files, drives, commands: ["123"], input, collect: ["B:\\OUT.PRN"] });
    expect(textOf(transcript, "B:\\OUT.PRN")).toMatch(/^\s+6\s+42\s/);
  });

  test.each(["EMM386", "QEMM"])(
    "%s gives expanded memory, which DOS writes from and reads a floppy into",
    async (manager) => {
      const qemm = async () => ({
        configSys: "DEVICE=C:\\QEMM.SYS RAM\n",
        bootFiles: { "QEMM.SYS": (await filesOnDisks("qemm4"))["QEMM.SYS"]! },
      });
      const boot = manager === "QEMM" ? await qemm() : { configSys: withEms(image) };
      const source = readFileSync(new URL("expanded-memory.asm", import.meta.url), "utf8");
      const drives = { A: { size: "1.44M", files: { "IN.TXT": "c".repeat(512) } } };
      const transcript = await job(image, { ...boot, source, drives, collect });
      expect(transcript.exitCode).toBe(0);
      expect(textOf(transcript, "OUT.TXT")).toBe([..."abc"].map((letter) => letter.repeat(512)).join(""));
    },
  );
});

test("DR DOS's TaskMAX runs a second task, whose environment is its own, and comes back to the first", async () => {
  const files = { "TASK.BAT": "SET TASK=second\nECHO %TASK%> OUT.TXT\nTASKMAX /K\n" };
  const commands = ["SHARE", "SET TASK=first", "TASKMAX", "TASKMAX /C TASK.BAT", "BACK"];
  const request = { files: { ...files, "BACK.BAT": "ECHO %TASK%>> OUT.TXT\n" }, commands, collect };
  const transcript = await job("drdos6", { ...request, configSys: withEms("drdos6") });
  expect(textOf(transcript, "OUT.TXT")).toBe("second\r\nfirst\r\n");
});
