import { expect, test } from "vitest";
import { formatCheck } from "../../src/suite/index.js";
import { packagePath } from "../../src/support/paths.js";
import {
  breakCandidate,
  CANDIDATE,
  check,
  configure,
  enterFolder,
  enterProject,
  failures,
  oracle,
  read,
  record,
  write,
} from "./support/project.js";

const KERNEL = read(packagePath("test/suite/support/boot-sector.asm"));

/** Prints the major version as a digit. */
const VERSION = `org 100h
mov ax, 3000h
int 21h
add [digit], al
mov ah, 40h
mov bx, 1
mov cx, 1
mov dx, digit
int 21h
mov ax, 4C00h
int 21h
digit: db "0"
`;

/** Exits with the error of opening a file that is not there. */
const OPEN = 'org 100h\nmov ax, 3D00h\nmov dx, name\nint 21h\nmov ah, 4Ch\nint 21h\nname: db "NONE.TXT", 0\n';

/** Enters a suite whose candidate is a boot sector with FreeDOS's version. */
async function enterBootSector(definition = "", keys: object = {}): Promise<void> {
  enterFolder({ "suite/version.asm": VERSION, "suite/open.asm": OPEN, "suite/batch.bat": "@ECHO hi" });
  configure({ candidate: { disk: "../boot.bin", launch: "direct", ...keys } });
  await record();
  const { output } = await oracle.run({ source: VERSION });
  const source = `%define VERSION ${output}\n${definition}\n${KERNEL}`;
  const { base64, listing = "" } = await oracle.assemble({ source, listing: true });
  write({ "boot.bin": Buffer.from(base64, "base64"), "boot.lst": listing });
}

test("a boot sector passes the case that it can answer, and fails the others with the call or the reason", async () => {
  await enterBootSector();
  const [batch, open, version] = (await check()).results.map(({ failure }) => failure);
  expect(version).toBeUndefined();
  expect(open).toMatchObject({
    firstCall: "3Dh open",
    diff: expect.stringMatching(/the DOS call that causes it: .*\n-3Dh open/),
  });
  expect(batch?.message).toBe(
    'The candidate cannot be asked. The case needs a shell, and the candidate\'s "launch": "direct" uses none: ' +
      "its program is a batch file.",
  );
});

test.each([
  ["mov ah, 62h\nxor bx, bx\nint 21h\nmov al, bh", "62h get PSP to give the same BX"],
  ["mov ax, 0200h\nmov dl, 'A'\nint 21h", "02h print character to print the same"],
])("a missing call that reports no error is named: %j", async (code, named) => {
  await enterBootSector();
  write({ "suite/missing.asm": `${code}\nmov ah, 4Ch\nint 21h` });
  await record();
  expect(formatCheck(await check({ filter: "missing" }))).toContain(`1 case needs ${named}`);
});

test("a kernel that hangs is shown with the call, and a post-mortem in its own labels", async () => {
  await enterBootSector("%define HANG", { symbols: ["../boot.lst@0"] });
  expect(formatCheck(await check({ filter: "open" }))).toMatch(/needs 3Dh open to return[^]*Post-mortem at .*\(other/);
});

test("loadSegment says where the program runs", async () => {
  await enterBootSector("", { loadSegment: "3400h" });
  write({ "suite/where.asm": "mov ax, cs\nmov al, ah\nmov ah, 4Ch\nint 21h" });
  await record();
  expect((await check({ filter: "where" })).results[0]?.failure?.diff).toContain(`+exit code ${0x34}, normal`);
});

test("as-shell gives a case its files and arguments, and fails those that need a shell", async () => {
  await enterProject();
  configure({ candidate: { image: "freedos", launch: "as-shell" } });
  write({
    "suite/open.asm": OPEN,
    "suite/open.case.json": '{ "files": { "NONE.TXT": "" }, "args": "a" }',
    "suite/verify.case.json": '{ "commands": ["VERIFY OFF"] }',
  });
  await record();
  expect(await failures()).toEqual({ "hello.bat": "candidate-differs", "verify.asm": "candidate-differs" });
  expect(formatCheck(await check({ filter: "verify" }))).toContain('uses none: it has "commands".');
});

test.each([
  ["as-shell", "CONFIG.SYS"],
  ["as-shell", "DRIVER.SYS"],
  ["direct", "AUTOEXEC.BAT"],
])("under %s, a case's own %s does not take the place of the candidate's", async (launch, name) => {
  await enterProject();
  await breakCandidate();
  write({ "suite/verify.case.json": JSON.stringify({ files: { [name]: "REM\n" } }) });
  configure({ candidate: { ...CANDIDATE, launch } });
  await record();
  expect((await check({ filter: "verify" })).results[0]?.failure?.message).toContain(`${name} would change the boot`);
});

test.each([
  [{ configSys: "FILES=20" }, "no FAT volume to hold"],
  [{ collect: ["*.TXT"] }, "files may be missing from those collected"],
])("a case with %j fails by itself on a disk that has no volume", async (options, reason) => {
  await enterBootSector();
  write({ "suite/version.case.json": JSON.stringify(options) });
  await record();
  expect((await check({ filter: "version" })).results[0]?.failure?.message).toContain(reason);
});
