import { expect, test } from "vitest";
import { diffCandidate, formatCheck, loadSuite } from "../../src/suite/index.js";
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

type Files = Record<string, string | Uint8Array>;

const BOTH_UNUSED = { "hello.bat": "candidate-unused", "verify.asm": "candidate-unused" };
/** CLI, HLT and padding. */
const KERNEL = Uint8Array.of(0xfa, 0xf4, 0, 0);
/** MOV AX, 4C00h and INT 21h. */
const PROGRAM = Buffer.from("b8004ccd21", "hex");

/** Enters a project whose candidate has these files. `keys.bootFiles` may add the driver that does nothing. */
async function enterWith(files: Files, keys: { bootFiles?: object; launch?: string } = {}): Promise<void> {
  await enterProject();
  write(Object.fromEntries(Object.entries(files).map(([name, content]) => [`own/${name}`, content])));
  const own = Object.fromEntries(Object.keys(files).map((name) => [name, `../own/${name}`]));
  configure({ candidate: { image: "freedos", ...keys, bootFiles: { ...keys.bootFiles, ...own } } });
}

async function recordCases(files: Files): Promise<void> {
  write(Object.fromEntries(Object.entries(files).map(([name, content]) => [`suite/${name}`, content])));
  expect((await record()).ok).toBe(true);
}

async function fileOfImage(path: string): Promise<Buffer> {
  const { files } = await oracle.run({ commands: ["VER"], collect: [path] });
  return Buffer.from(files[path]!.base64, "base64");
}

const firstMessage = async () => (await check()).results.find(({ failure }) => failure)?.failure?.message;

/** Reads a file if it is there, and prints nothing. */
const reading = (name: string): string => `org 100h
mov ax, 3D00h
mov dx, name
int 21h
jc done
mov bx, ax
mov ah, 3Fh
mov cx, 4
int 21h
done: mov ax, 4C00h
int 21h
name: db "${name}", 0`;

test("a kernel that the image does not boot fails every run, and the message has the name that it boots", async () => {
  await enterWith({ "MYDOS.BIN": KERNEL, "CONFIG.SYS": "FILES=30\n" });
  expect(await failures()).toEqual(BOTH_UNUSED);
  expect(await firstMessage()).toMatch(/^MYDOS.BIN was never read: "freedos" boots .* needs the name KERNEL.SYS\./);
  expect(await failures({ filter: "hello" })).toEqual({ "hello.bat": "candidate-unused" });
  expect(await diffCandidate(oracle, loadSuite("suite"), { commands: ["VER"] })).toMatchObject({
    agree: false,
    patch: expect.stringMatching(/^FAIL candidate-unused\n {2}MYDOS.BIN was never read/),
  });
});

test.each([
  ["MYDOS.BIN", KERNEL],
  ["NOTES.TXT", "text"],
  ["EMPTY.SYS", ""],
])("beside a driver that runs, an unused %s fails a whole run, and not a partial one", async (name, content) => {
  await enterWith({ [name]: content }, CANDIDATE);
  expect(await failures()).toEqual(BOTH_UNUSED);
  expect(await failures({ filter: "hello" })).toEqual({});
});

test("a difference is still shown beside an unused file", async () => {
  await enterWith({ "NOTES.TXT": "text" }, CANDIDATE);
  write({ "kernel/driver.sys": await driver("ANSWER 7") });
  expect(await failures()).toEqual({ "hello.bat": "candidate-unused", "verify.asm": "candidate-differs" });
});

test("code that a case only types or copies has not run", async () => {
  const files = { "IO.SYS": "junk", MYDOS: KERNEL, "OTHER.DRV": await driver("ANSWER 7"), "TOOL.COM": PROGRAM };
  await enterWith(files, CANDIDATE);
  const lines = Object.keys(files).map((name) => `@IF EXIST ${name} COPY /B ${name} NUL >NUL\n`);
  await recordCases({ "hello.bat": lines.join(""), "a.asm": reading("OTHER.DRV"), "b.asm": reading("TOOL.COM") });
  expect(await firstMessage()).toMatch(/^IO.SYS, MYDOS, OTHER.DRV, TOOL.COM were read but never run/);
});

test("data that cases read is used, but binary data only where some of the candidate's code runs", async () => {
  const files = { "FONT.BIN": KERNEL, "NOTES.TXT": "text", "EMPTY.TXT": "" };
  const cases = { "hello.bat": "@IF EXIST NOTES.TXT TYPE NOTES.TXT >NUL", "font.asm": reading("FONT.BIN") };
  await enterWith(files, CANDIDATE);
  await recordCases(cases);
  expect(await failures()).toEqual({});
  await enterWith(files);
  await recordCases(cases);
  expect(await firstMessage()).toMatch(/^EMPTY.TXT was never read, and FONT.BIN was read but never run/);
});

test("an empty file alone is used only if a case opens it", async () => {
  await enterWith({ MYDOS: "" });
  expect(await failures()).toEqual(BOTH_UNUSED);
  await recordCases({ "open.asm": reading("MYDOS") });
  expect(await failures()).toEqual({});
});

test("a read that runs on into a file has not used it, unless the file is opened too", async () => {
  const source = `org 100h
    mov di, 512
    next: mov ah, 42h
    mov dl, 80h
    mov si, packet
    int 13h
    add dword [packet + 8], 64
    dec di
    jnz next
    ret
    packet: dw 16, 64, 0, 5000h, 0, 0, 0, 0`;
  const { filesRead, bootFileUse } = await oracle.run({ source, bootFiles: { "NOTES.TXT": "text" } });
  expect([filesRead?.includes("NOTES.TXT"), bootFileUse]).toEqual([true, { "NOTES.TXT": "unread" }]);
  const opening = source.replace("ret", 'mov ax, 3D00h\nmov dx, name\nint 21h\nret\nname: db "c:notes.txt", 0');
  const opened = await oracle.run({ source: opening, bootFiles: { "NOTES.TXT": "text" } });
  expect(opened.bootFileUse).toEqual({ "NOTES.TXT": "read" });
});

test("a program is used where a case runs it, and not when it is off the PATH", async () => {
  const path = "FDOS\\XCOPY.EXE";
  const cases = { "hello.bat": "@XCOPY /? >NUL" };
  await enterWith({ "MINE/XCOPY.EXE": await fileOfImage(path) }, CANDIDATE);
  await recordCases(cases);
  expect(await firstMessage()).toContain(`${path} was read in its place.`);
  await enterWith({ [path.replaceAll("\\", "/")]: await fileOfImage(path) });
  await recordCases(cases);
  expect(await failures()).toEqual({});
  expect(await failures({ filter: "verify" })).toEqual({ "verify.asm": "candidate-unused" });
});

test("a driver is unused until one case loads it", async () => {
  await enterWith({ "DRIVER.SYS": await driver() });
  expect(await firstMessage()).toContain("such as DEVICE=C:\\DRIVER.SYS");
  await recordCases({
    "verify.case.json": JSON.stringify({ configSys: "DEVICE=C:\\DRIVER.SYS" }),
    "hello.case.json": JSON.stringify({ configSys: "FILES=30" }),
  });
  expect(await failures()).toEqual({});
});

test("a boot that fails before a driver is loaded is reported as that", async () => {
  await enterWith({ "LATER.SYS": "junk" }, CANDIDATE);
  write({ "kernel/driver.sys": await driver("HANG") });
  expect(formatCheck(await check())).toContain("The candidate does not boot");
});

test("the reference passes against itself, as an image and as its own files", async () => {
  await enterWith({ "KERNEL.SYS": await fileOfImage("KERNEL.SYS"), "COMMAND.COM": await fileOfImage("COMMAND.COM") });
  expect(await failures()).toEqual({});
  configure({ candidate: "freedos" });
  expect(formatCheck(await check())).toBe("2 of 2 cases pass on freedos and the candidate.");
});

test("under as-shell, a shell is unused", async () => {
  await enterWith({ "COMMAND.COM": PROGRAM }, { launch: "as-shell" });
  expect((await check({ filter: "verify" })).results).toMatchObject([
    { failure: { kind: "candidate-unused", message: expect.stringContaining('leave "launch" out') } },
  ]);
});

test("a case whose F5 skips the candidate's driver fails, unless the kernel is the candidate's too", async () => {
  const cases = { "verify.case.json": JSON.stringify({ bootInput: [{ key: "F5" }] }) };
  await enterWith({}, CANDIDATE);
  await recordCases(cases);
  expect(await failures()).toEqual({ "verify.asm": "candidate-unused" });
  expect(await firstMessage()).toContain('With the case\'s "bootInput", DOS boots without DRIVER.SYS');
  await enterWith({ "KERNEL.SYS": await fileOfImage("KERNEL.SYS") }, CANDIDATE);
  await recordCases(cases);
  expect(await failures()).toEqual({});
});

test("a case whose own CONFIG.SYS starts another shell than the candidate's fails", async () => {
  await enterWith({ "MYSH.COM": await fileOfImage("COMMAND.COM"), "CONFIG.SYS": "SHELL=C:\\MYSH.COM /P\n" });
  await recordCases({ "verify.case.json": JSON.stringify({ configSys: "SHELL=C:\\COMMAND.COM /P" }) });
  expect(await failures()).toEqual({ "verify.asm": "candidate-unused" });
});
