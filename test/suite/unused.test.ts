import { expect, test } from "vitest";
import { diffCandidate, formatCheck, formatJunit, loadSuite } from "../../src/suite/index.js";
import {
  CANDIDATE,
  check,
  configure,
  driver,
  enterProject,
  failures,
  oracle,
  record,
  write,
} from "./support/project.js";

const BOTH_UNUSED = { "hello.bat": "candidate-unused", "verify.asm": "candidate-unused" };

async function enterWith(bootFiles: Record<string, string>, keys: object = {}): Promise<void> {
  await enterProject();
  write({ "kernel/junk.bin": "junk" });
  configure({ candidate: { image: "freedos", bootFiles, ...keys } });
}

test("a kernel that the image does not boot fails every case, and the message names what did boot", async () => {
  await enterWith({ "IBMBIO.COM": "../kernel/junk.bin" });
  const report = await check();
  expect([report.passed, await failures()]).toEqual([0, BOTH_UNUSED]);
  expect(report.results[0]?.failure?.message).toBe(
    'IBMBIO.COM was never read: "freedos" boots KERNEL.SYS and COMMAND.COM. Give your kernel the name KERNEL.SYS.',
  );
  expect(await diffCandidate(oracle, loadSuite("suite"), { commands: ["VER"] })).toMatchObject({
    agree: false,
    patch: expect.stringMatching(/^FAIL candidate-unused\n {2}IBMBIO.COM was never read/),
  });
});

test("a kernel that a case only reads as a file has not run", async () => {
  await enterWith({ "IO.SYS": "../kernel/junk.bin" });
  write({ "suite/hello.bat": "@IF EXIST IO.SYS TYPE IO.SYS >NUL" });
  await record();
  expect(await failures()).toEqual(BOTH_UNUSED);
  expect(await failures({ filter: "hello" })).toEqual({ "hello.bat": "candidate-unused" });
});

test("a driver that a case reads and no boot loads is a warning", async () => {
  await enterWith({ "DRIVER.SYS": "../kernel/driver.sys" });
  write({ "suite/hello.bat": "@IF EXIST DRIVER.SYS TYPE DRIVER.SYS >NUL" });
  await record();
  expect((await check()).warnings).toEqual([expect.stringContaining("No boot loaded DRIVER.SYS")]);
});

test.each([
  ["a driver that nothing loads", "DRIVER.SYS", "driver.sys", "as with DEVICE=C:\\DRIVER.SYS"],
  ["a driver by another name", "MINE.DRV", "driver.sys", "as with DEVICE=C:\\MINE.DRV"],
  ["a shell that nothing starts", "4DOS.COM", "junk.bin", "as with SHELL=C:\\4DOS.COM"],
  ["a kernel in a folder", "boot/kernel.sys", "junk.bin", "Give yours as KERNEL.SYS."],
])("%s is unused", async (_, name, host, advice) => {
  await enterWith({ [name]: `../kernel/${host}` });
  expect((await check({ filter: "hello" })).results).toMatchObject([
    { failure: { kind: "candidate-unused", message: expect.stringContaining(advice) } },
  ]);
});

test("a driver that only some cases load is used", async () => {
  await enterWith({ "DRIVER.SYS": "../kernel/driver.sys" });
  write({ "suite/verify.case.json": JSON.stringify({ configSys: "DEVICE=C:\\DRIVER.SYS" }) });
  await record();
  expect(await failures()).toEqual({});
});

test("a boot that fails before a driver is loaded is reported as that", async () => {
  await enterWith({ ...CANDIDATE.bootFiles, "LATER.SYS": "../kernel/junk.bin" });
  write({ "kernel/driver.sys": await driver("HANG") });
  expect(formatCheck(await check())).toContain("The candidate does not boot");
});

test("any other unread file is a warning, as are the reference's own disks", async () => {
  await enterWith({ ...CANDIDATE.bootFiles, "KERNEL.TXT": "../kernel/junk.bin", "COUNTRY.SYS": "../kernel/junk.bin" });
  expect(await check()).toMatchObject({
    ok: true,
    warnings: ["Of the candidate's boot files, KERNEL.TXT and COUNTRY.SYS were never read."],
  });
  configure({ candidate: "freedos" });
  const report = await check();
  expect(formatJunit(report)).toContain("<system-err>The candidate has the same disks");
  expect(formatCheck(report)).toMatch(/^WARNING\n {2}The candidate has the same disks as the reference/);
});

test("under as-shell, a shell is unused by itself, and a warning beside a driver", async () => {
  const shell = { "COMMAND.COM": "../kernel/junk.bin" };
  await enterWith(shell, { launch: "as-shell" });
  expect((await check({ filter: "verify" })).results).toMatchObject([
    { failure: { kind: "candidate-unused", message: expect.stringContaining('leave "launch" out') } },
  ]);
  configure({ candidate: { ...CANDIDATE, bootFiles: { ...CANDIDATE.bootFiles, ...shell }, launch: "as-shell" } });
  expect(await check({ filter: "verify" })).toMatchObject({ ok: true, warnings: [expect.stringContaining("COMMAND")] });
});

test("on the reference's own disks, a program of any name is unused if no other file of the candidate's is read", async () => {
  await enterWith({ "MYDOS.BIN": "../kernel/mydos.bin", "CONFIG.SYS": "../kernel/config.sys" });
  write({ "kernel/mydos.bin": Uint8Array.of(0xfa, 0xf4, 0), "kernel/config.sys": "FILES=30\n" });
  expect(await failures()).toEqual(BOTH_UNUSED);
  expect((await check({ filter: "hello" })).results[0]?.failure?.message).toBe(
    'MYDOS.BIN was never read: "freedos" boots KERNEL.SYS and COMMAND.COM. ' +
      "Those are the reference's own, so nothing of yours is tested. If it is your kernel, give it the name KERNEL.SYS.",
  );
  write({ "kernel/config.sys": "DEVICE=C:\\DRIVER.SYS\n" });
  configure({ candidate: { ...CANDIDATE, bootFiles: { ...CANDIDATE.bootFiles, "FONT.BIN": "../kernel/mydos.bin" } } });
  expect(await check()).toMatchObject({ ok: true, warnings: [expect.stringContaining("FONT.BIN was never read")] });
});

test("beside a kernel of the candidate's own that boots, a spare driver or kernel is a warning, but a shell is not", async () => {
  const spare = { "HIMEM.SYS": "../kernel/driver.sys", "IBMBIO.COM": "../kernel/kernel.sys" };
  const bootFiles = { "KERNEL.SYS": "../kernel/kernel.sys", ...spare };
  await enterWith(bootFiles);
  const { files } = await oracle.run({ commands: ["VER"], collect: ["KERNEL.SYS"] });
  write({ "kernel/kernel.sys": Buffer.from(files["KERNEL.SYS"]!.base64, "base64") });
  expect(await check()).toMatchObject({
    ok: true,
    warnings: ["Of the candidate's boot files, HIMEM.SYS and IBMBIO.COM were never read."],
  });
  configure({ candidate: { image: "freedos", bootFiles: { ...bootFiles, "4DOS.COM": "../kernel/junk.bin" } } });
  expect(await failures()).toEqual(BOTH_UNUSED);
  write({ "kernel/config.sys": "DEVICE=C:\\ELSEWHER\\HIMEM.SYS\n" });
  configure({ candidate: { image: "freedos", bootFiles: { ...bootFiles, "CONFIG.SYS": "../kernel/config.sys" } } });
  expect(await failures()).toEqual(BOTH_UNUSED);
});

test("a case whose F5 skips the candidate's driver passes with a warning", async () => {
  await enterProject();
  expect((await check()).warnings).toEqual([]);
  write({ "suite/verify.case.json": JSON.stringify({ bootInput: [{ key: "F5" }] }) });
  await record();
  expect(await check()).toMatchObject({
    ok: true,
    warnings: [
      "The candidate's CONFIG.SYS loads DRIVER.SYS, but a case may have booted without it, and not tested it. " +
        'Look for one with "bootInput", such as F5, or with a "configSys" of its own.',
    ],
  });
});

test("a case whose own CONFIG.SYS starts another shell than the candidate's gets a warning", async () => {
  await enterWith({ "MYSH.COM": "../kernel/mysh.com", "CONFIG.SYS": "../kernel/config.sys" });
  const { files } = await oracle.run({ commands: ["VER"], collect: ["COMMAND.COM"] });
  write({
    "kernel/mysh.com": Buffer.from(files["COMMAND.COM"]!.base64, "base64"),
    "kernel/config.sys": "SHELL=C:\\MYSH.COM /P\n",
    "suite/verify.case.json": JSON.stringify({ configSys: "SHELL=C:\\COMMAND.COM /P" }),
  });
  await record();
  expect((await check()).warnings).toEqual([expect.stringContaining("loads MYSH.COM, but a case may have booted")]);
});
