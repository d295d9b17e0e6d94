import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createOracle } from "../../src/oracle/create.js";
import { cli } from "../support/cli.js";
import { toGzip, toTar } from "../support/containers.js";
import { scratchFolder } from "../support/scratch.js";

/** mov ax, 4C00h + code; int 21h */
const exitsWith = (code: number) => Buffer.from([0xb8, code, 0x4c, 0xcd, 0x21]);
/** jmp $ */
const HANG = Buffer.from([0xeb, 0xfe]);
const PRINTS_TAIL = "org 100h\nmov ah, 40h\nmov bx, 1\nmov cl, [80h]\nmov ch, 0\nmov dx, 81h\nint 21h\nret\n";

describe("streams and exit codes", () => {
  test("standard output carries what DOS printed and nothing else", async () => {
    expect(await cli(["run", "SET A=ü", "ECHO %A%"])).toMatchObject({ stdout: "ü\n", stderr: "", exitCode: 0 });
  });

  test("boot files of which DOS reads none get a warning", async () => {
    const cwd = scratchFolder({ "my.sys": "unused", "autoexec.bat": "@ECHO OFF\n" });
    const stderrWith = async (file: string) => (await cli(["run", "--boot-file", file, "REM"], { cwd })).stderr;
    expect(await stderrWith("my.sys")).toContain('MY.SYS was never read: "freedos" boots KERNEL.SYS');
    expect(await stderrWith("autoexec.bat")).not.toContain("never read");
  });

  test("--json prints the transcript that the library gives", async () => {
    const oracle = await createOracle({ workers: 0 });
    const transcript = await oracle.run({
      commands: ["DATE"],
      input: "\n",
      clock: "2001-02-03T04:05:06",
      screen: true,
    });
    await oracle.close();
    const flags = ["--input", "\\n", "--clock", "2001-02-03T04:05:06", "--screen", "--json"];
    const { stdout, stderr } = await cli(["run", "DATE", ...flags]);
    expect([JSON.parse(stdout), stderr]).toEqual([transcript, ""]);
  });

  test("--stderr parts handle 2 from the output, and --before runs lines first", async () => {
    const cwd = scratchFolder({ "p.asm": '%include "probe.inc"\nsay "out"\ndos 40h, bx=2, cx=3, dx="err"' });
    const { stdout, stderr } = await cli(["probe", "p.asm", "--before", "ECHO 1", "--before", "ECHO 2", "--stderr"], {
      cwd,
    });
    expect([stdout, stderr]).toEqual(["1\n2\nout\n", "err"]);
  });

  test("the DOS exit code is the command's", async () => {
    const cwd = scratchFolder({ "x.com": exitsWith(53) });
    expect(await cli(["exec", "x.com"], { cwd })).toMatchObject({ stdout: "", stderr: "", exitCode: 53 });
  });

  test("a run that does not complete exits with 124, and says why on standard error", async () => {
    const cwd = scratchFolder({ "hang.com": HANG });
    const flags = ["--file", "hang.com", "--time-limit", "500", "--collect", "A.TXT", "--out", "out"];
    const { stdout, stderr, exitCode } = await cli(["run", "ECHO so far", "ECHO kept>A.TXT", "HANG", ...flags], {
      cwd,
    });
    expect([stdout, exitCode]).toEqual(["so far\n", 124]);
    expect(stderr).toMatch(/^Post-mortem[^]*\ndos-oracle: timeout: .*[0-9A-F]{4}:0100.*\n$/);
    expect(readFileSync(join(cwd, "out", "A.TXT"), "latin1")).toBe("kept\r\n");
  });

  test("the trace and the screen go to standard error, and the picture to its file", async () => {
    const cwd = scratchFolder({ "tail.asm": PRINTS_TAIL });
    const flags = ["--trace", "--screen", "--screenshot", "shots/a.png"];
    const { stdout, stderr } = await cli(["probe", "tail.asm", "hello", ...flags], { cwd });
    expect(stdout).toBe(" hello");
    expect(stderr).toMatch(/^--- trace\n40h .*\n(.*\n)*--- screen\n(.*\n)* hello/);
    expect(readFileSync(join(cwd, "shots", "a.png")).toString("latin1", 1, 4)).toBe("PNG");
  });

  describe("output far larger than a pipe", () => {
    const text = "0123456789".repeat(7).concat("\r\n").repeat(2500);
    const args = ["run", "TYPE BIG.TXT", "X", "--file", "big.txt", "--file", "x.com", "--time-limit", "600000"];
    const start = () => cli(args, { cwd: scratchFolder({ "big.txt": text, "x.com": exitsWith(7) }) });

    test("arrives whole", async () => {
      expect(await start()).toMatchObject({ stdout: text.replaceAll("\r", ""), exitCode: 7 });
    });

    test("may be left unread, with no complaint and the same exit code", async () => {
      const running = start();
      running.stdout.destroy();
      expect(await running).toMatchObject({ stderr: "", exitCode: 7 });
    });
  });
});

describe("refusals", () => {
  test.each([
    [["run"], 125, "error: missing required argument 'line'\n"],
    [["run", "VER", "--jsn"], 125, "error: unknown option '--jsn'\n(Did you mean --json?)\n"],
    [["exec", "x.com", "-x", "--jsn"], 125, "error: unknown option '--jsn'\n"],
    [["run", "VER", "--time-limit", "5s"], 125, "Give a whole number of milliseconds from 1 to 3600000.\n"],
    [["run", "VER", "--out", "x"], 125, "dos-oracle: --out has nothing to write."],
    [["run", "VER", "--image", "nope"], 125, 'dos-oracle: No image named "nope".'],
    [["exec", "none.com"], 125, 'dos-oracle: Cannot read "none.com": no such file or directory. Check the path.\n'],
    [["exec", "a.asm"], 125, 'dos-oracle: "a.asm" is not a .COM, .EXE or .BAT file. Assemble and run it with:'],
    [
      ["run", "VER", "--file", "results-2024.txt"],
      125,
      'dos-oracle: "results-2024.txt" is not an 8.3 name. Give it one: --file results-2024.txt=RESULTS.TXT\n',
    ],
    [["build", "a.asm"], 2, "error: required option '-o, --output <file>' not specified\n"],
    [["build", "a.asm", "-o", "./a.asm"], 2, 'dos-oracle: "./a.asm" is the source itself. Give -o another file.\n'],
    [["diff", "--image", "freedos", "a.asm"], 2, "dos-oracle: diff needs two or more images"],
    [["rum"], 2, "error: unknown command 'rum'\n"],
  ])("%j exits with %i", async (args, exitCode, message) => {
    const cwd = scratchFolder({ "results-2024.txt": "", "a.asm": "ret" });
    expect(await cli(args, { cwd })).toMatchObject({ stdout: "", stderr: expect.stringContaining(message), exitCode });
  });

  test("a switch that was not quoted with its command gets a hint", async () => {
    expect((await cli(["run", "DIR", "/W"])).stderr).toBe(
      'dos-oracle: /W ran as a command of its own. Quote a whole line: "DIR /W"\n',
    );
  });

  test("--help is no failure", async () => {
    const { stdout, exitCode } = await cli(["exec", "--help"]);
    expect([stdout.split("\n")[0], exitCode]).toEqual(["Usage: dos-oracle exec [options] <file> [args...]", 0]);
  });
});

describe("files", () => {
  test("--file, --overlay and --out carry files in and out byte for byte", async () => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const cwd = scratchFolder({
      "long-name.data": bytes,
      "b.txt": "b\n",
      tar: toGzip(await toTar({ "in/ü.txt": "c" })),
    });
    const flags = ["--file", "long-name.data=in/a.bin", "--file", "b.txt=in/", "--overlay", "tar"];
    const result = await cli(["run", "TYPE IN\\Ü.TXT", ...flags, "--collect", "in\\*.*", "--out", "out"], { cwd });
    expect(result).toMatchObject({ stdout: "c", stderr: "", exitCode: 0 });
    expect(readdirSync(join(cwd, "out", "IN"))).toEqual(["A.BIN", "B.TXT", "Ü.TXT"]);
    expect(readFileSync(join(cwd, "out", "IN", "A.BIN"))).toEqual(bytes);
    expect(readFileSync(join(cwd, "out", "IN", "B.TXT"), "latin1")).toBe("b\n");
  });

  test("--collect without --out writes nothing, and says so", async () => {
    const cwd = scratchFolder();
    expect((await cli(["run", "ECHO a>A.TXT", "--collect", "A.*"], { cwd })).stderr).toBe(
      "dos-oracle: collected A.TXT. Nothing was saved: add --out <dir>, or --json.\n",
    );
    expect(readdirSync(cwd)).toEqual([]);
  });

  test.each([
    [["exec", "go.bat", "one"]],
    [["run", "GO one", "--file", "go.bat"]],
    [["run", "GO one", "--overlay", "."]],
  ])("a batch file with a byte order mark, LF and Ctrl-Z runs: %j", async (args) => {
    const cwd = scratchFolder({ "go.bat": "\uFEFF@echo off\ngoto end\necho skipped\n:end\necho ü %1\n\x1a" });
    expect(await cli(args, { cwd })).toMatchObject({ stdout: "ü one\n", stderr: "", exitCode: 0 });
  });
});

describe("sources", () => {
  test("words after the file are its command tail, and flags among them are still ours", async () => {
    const cwd = scratchFolder({ "tail.asm": PRINTS_TAIL });
    const args = ["probe", "tail.asm", "/X", "-x", "--image", "freedos", "-h", "b", "--", "--json"];
    expect(await cli(args, { cwd })).toMatchObject({ stdout: " /X -x -h b --json", exitCode: 0 });
  });

  test("build writes the program, with what its includes hold", async () => {
    const cwd = scratchFolder({
      "src/a.asm": '\uFEFF%include "..\\Lib\\B.INC"\r\n%define DATA "d.bin"\r\nincbin DATA\r\n\x1a',
      "lib/b.inc": 'db "ü" ; — a comment\n',
      "src/d.bin": "\n\x1a",
    });
    expect(await cli(["build", "src/a.asm", "-o", "a.com"], { cwd })).toMatchObject({ stderr: "", exitCode: 0 });
    expect(readFileSync(join(cwd, "a.com"))).toEqual(Buffer.from([0x81, 0x0a, 0x1a]));
  });

  test.each([[["probe"]], [["probe", "--json"]], [["diff", "--image", "freedos", "--image", "freedos"]]])(
    "%j shows the warning that a mistyped macro gives",
    async (command) => {
      const cwd = scratchFolder({ "my.asm": '%include "probe.inc"\nfinnish\n' });
      expect(await cli([...command, "my.asm"], { cwd })).toMatchObject({
        stderr: "my.asm:2: warning: label alone on a line without a colon might be in error [-w+label-orphan]\n",
        exitCode: 0,
      });
    },
  );

  test("a missing org 100h is warned of only where it changes the program", async () => {
    const cwd = scratchFolder({ "label.asm": "mov dx, text\nret\ntext: db '$'\n", "none.asm": "ret\n" });
    expect((await cli(["probe", "label.asm"], { cwd })).stderr).toBe(
      'label.asm: warning: there is no "org 100h", so labels count from 0, but DOS loads a .COM at 100h. Add it as the first line\n',
    );
    expect(await cli(["probe", "none.asm"], { cwd })).toMatchObject({ stderr: "", exitCode: 0 });
  });

  test("a second --image is refused, not taken in place of the first", async () => {
    const { stderr, exitCode } = await cli(["run", "VER", "--image", "other", "--image", "freedos"]);
    expect([stderr, exitCode]).toEqual([expect.stringContaining("Give this option only once."), 125]);
  });

  test("diagnostics name the user's own files, and a failed build writes nothing", async () => {
    const cwd = scratchFolder({ "src/my.asm": 'nop\njmp nowhere\n%include "x.inc"\n', "src/x.inc": "mov ax, gone\n" });
    expect(await cli(["build", "src/my.asm", "-o", "a.com"], { cwd })).toMatchObject({
      stderr:
        "src/my.asm:2: error: symbol `nowhere' not defined\nsrc/x.inc:1: error: symbol `gone' not defined\n" +
        'dos-oracle: "src/my.asm" did not assemble.\n',
      exitCode: 2,
    });
    expect(existsSync(join(cwd, "a.com"))).toBe(false);
  });
});

test("diff exits with 1 and shows what differs, down to the first DOS call", async () => {
  const cwd = scratchFolder({
    "open.asm": 'org 100h\nmov ax, 3D00h\nmov dx, name\nint 21h\nmov ah, 4Ch\nint 21h\nname: db "EXTRA.TXT", 0\n',
  });
  const oracle = await createOracle({ workers: 0 });
  await oracle.images.export("freedos", join(cwd, "disk.img"));
  await oracle.images.import("other", [join(cwd, "disk.img")], { autoexecBat: "@ECHO extra>EXTRA.TXT\n" });
  await oracle.close();
  const flags = ["--image", "freedos", "--image", "other", "--trace", "--collect", "EXTRA.*", "--out", "out"];
  const { stdout, exitCode } = await cli(["diff", "open.asm", ...flags], { cwd });
  expect(stdout.split("\n")).toEqual([
    ...["--- freedos", "+++ other"],
    ...["@@ step 1: PROBE.COM @@", "-exit code 2, normal", "+exit code 5, normal"],
    ...["@@ file EXTRA.TXT @@", "-no such file", "+7 bytes"],
    "@@ first DOS call that differs: call 1, in step 1 @@",
    '-3Dh open("EXTRA.TXT", AL=00) = error 0002 (file not found)',
    '+3Dh open("EXTRA.TXT", AL=00) = handle=5',
    "",
  ]);
  expect(exitCode).toBe(1);
  expect(readFileSync(join(cwd, "out", "other", "EXTRA.TXT"), "latin1")).toBe("extra\r\n");
});

test("Ctrl-C ends a long run", async () => {
  // inc ax; jmp to it: a loop that only running it can see through.
  const cwd = scratchFolder({ "spin.com": Buffer.from([0x40, 0xeb, 0xfd]) });
  const running = cli(["exec", "spin.com", "--time-limit", "3600000"], { cwd });
  await once(running, "spawn");
  setTimeout(() => running.kill("SIGINT"), 1000);
  expect(await running).toMatchObject({ signal: "SIGINT", stdout: "", stderr: "" });
});

test("doctor boots each image, and says how to get what is missing", async () => {
  const { stdout, exitCode } = await cli(["doctor"]);
  expect(stdout).toMatch(/^ok +image freedos +boots: FreeCom/m);
  expect(stdout).toMatch(/^missing +DR DOS 6\.0 .*dos-oracle image import drdos6/m);
  expect(exitCode).toBe(0);
});
