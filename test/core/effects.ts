import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compareEffects } from "../../src/compare/effects.js";
import type { Effects } from "../../src/contract/effects.js";
import type { Oracle } from "../../src/contract/oracle.js";
import type { Request } from "../../src/contract/request.js";
import { diffImages } from "../../src/oracle/diff.js";
import { effectLines } from "../../src/report/effects-text.js";
import { packagePath } from "../../src/support/paths.js";
import type { Ask } from "./index.js";

const DRIVER = readFileSync(packagePath("test", "core", "faulty-driver.asm"), "utf8");
const FIRST_PROMPT = expect.stringMatching(/^\s*C:\\>$/);
const NOTHING: Effects = {
  files: [],
  openFiles: [],
  screen: { only: [], missing: [] },
  prompts: { first: FIRST_PROMPT, afterSteps: [] },
  damage: [],
};
/** The call in which the driver does its harm. */
const TRIGGER = "dos 54h";
const MANY_LINES = 'mov cx, 40\nnext: say "a line"\nloop next';
const DRAW = 'push 0B800h\npop es\nmov dword [es:160], 07690748h ; "Hi"';
const FLOPPY = { A: { size: "360K", files: { "OLD.TXT": "old" } } };

const probe = (...lines: string[]): Request => ({ source: ['%include "probe.inc"', ...lines].join("\n") });

/** What a run does beside its output, and how that tells a sound DOS from one with a faulty driver. */
export function effectTests(ask: Ask, oracle: Oracle): void {
  async function effectsOf(request: Request): Promise<Effects> {
    return (await ask({ ...request, debug: { effects: true, postMortem: false } })).effects!;
  }

  async function withDriver(fault: string, service = 0x54): Promise<Request> {
    const { base64 } = await oracle.assemble({
      source: `FAULTY equ ${service}\n%macro fault 0\n${fault}\n%endmacro\n${DRIVER}`,
    });
    return { bootFiles: { "FAULTY.SYS": { base64 } }, configSys: "DEVICE=C:\\FAULTY.SYS\n" };
  }

  /** The differences as a report shows them, when the second run has `more` keys. */
  async function differences(request: Request, more: Request): Promise<string> {
    const reference = await ask({ ...request, debug: { effects: true, postMortem: false } });
    const candidate = await ask({ ...request, ...more, debug: { effects: "causes", postMortem: false } });
    expect(candidate.digest).toBe(reference.digest);
    return compareEffects(reference, candidate).flatMap(effectLines).join("\n");
  }

  test("asking for effects changes neither the answer nor the request's hash, and a quiet run has none", async () => {
    const request = probe('say "hello"');
    const [plain, asked] = [await ask(request), await ask({ ...request, debug: { effects: true } })];
    expect(asked).toEqual({ ...plain, effects: NOTHING });
  });

  test("the shell's files count, and its pipes, redirections and prompts leave nothing else", async () => {
    const commands = [
      "MD NEW",
      "ECHO one>NEW\\A.TXT",
      "DEL GONE.TXT",
      "ECHO two>>KEPT.TXT",
      "ECHO x|ECHO piped",
      "ECHO x>NUL",
    ];
    const { files, ...rest } = await effectsOf({ commands, files: { "GONE.TXT": "x", "KEPT.TXT": "one\n" } });
    const prompts = { first: FIRST_PROMPT, afterSteps: commands.map(() => FIRST_PROMPT) };
    expect({ ...rest, files: [] }).toEqual({ ...NOTHING, prompts });
    expect(files.map(({ path, type, change, base64 = "" }) => [path, type, change, atob(base64)])).toEqual([
      ["GONE.TXT", "file", "removed", ""],
      ["KEPT.TXT", "file", "changed", "one\r\ntwo\r\n"],
      ["NEW", "folder", "made", ""],
      ["NEW\\A.TXT", "file", "made", "one\r\n"],
    ]);
  });

  test("a floppy that has been taken out keeps its name and its changes", async () => {
    const { files } = await effectsOf({
      ...probe('make_file "A:ONE"', "dos 0Dh", "dos 08h", 'make_file "A:TWO"'),
      drives: { ...FLOPPY, D: { size: "8M" } },
      input: [{ insert: "A", disk: { size: "360K" } }, "x"],
      commands: ["ECHO x>D:\\THREE"],
    });
    expect(files.map(({ disk, path }) => `${disk} ${path}`)).toEqual(["A: ONE", "D: THREE", "inserted disk 1 TWO"]);
  });

  test.each([
    ["left open", ['must 3Ch, cx=0, dx="F"', 'must 40h, bx=ax, cx=3, dx="abc"']],
    [
      "left open as handle 1",
      ['must 3Ch, cx=0, dx="F"', "must 46h, bx=ax, cx=1", "must 3Eh", 'must 40h, bx=1, cx=3, dx="abc"'],
    ],
    [
      "named by the clock",
      ["must 5Ah, cx=0, dx=path", 'must 40h, bx=ax, cx=3, dx="abc"', "finish", 'path: db "C:\\"', "times 20 db 0"],
    ],
    ["filled from memory that nothing has set", ['must 3Ch, cx=0, dx="F"', "must 40h, bx=ax, cx=9000, dx=0"]],
    ["with a gap", ['must 3Ch, cx=0, dx="F"', "must 4200h, bx=ax, cx=0, dx=5000", 'must 40h, cx=1, dx="x"']],
  ])("a file %s is the same with no shell", async (_, lines) => {
    const request = probe(...lines);
    expect((await effectsOf(request)).files).toMatchObject([{ change: "made", size: expect.toSatisfy(Boolean) }]);
    expect(await differences(request, { launch: "as-shell", clock: "1993-02-03T04:05:06" })).toBe("");
  });

  test("a copy of the image's own file, or an addition to it, is the same whatever the file holds", async () => {
    const request = { commands: ["COPY OWN.TXT COPY.TXT>NUL", "ECHO more>>OWN.TXT", "REN OLD.TXT NEW.TXT"] };
    const holding = (text: string): Request => ({
      bootFiles: { "OWN.TXT": text, "OLD.TXT": `old ${text}`, [text]: "" },
    });
    expect(await differences({ ...request, ...holding("ONE") }, holding("ANOTHER"))).toBe("");
  });

  test("in a run that hangs, a file that was closed counts and one that is open does not", async () => {
    const request = probe(
      'make_file "DONE", "x"',
      TRIGGER,
      'must 3Ch, cx=0, dx="OPEN"',
      "must 40h, bx=ax, cx=9000, dx=0",
      "jmp $",
    );
    expect(await effectsOf(request)).toMatchObject({ openFiles: ["OPEN"] });
    expect(await differences(request, await withDriver("mov ah, 68h\nmov bx, 5\nreal_dos", 0x40))).toBe("");
    const deleting = await withDriver('mov dword [sector], "DONE"\nmov ah, 41h\nmov dx, sector\nreal_dos');
    expect(await differences(request, deleting)).toContain(
      "@@ file \\DONE @@\n-made, 1 bytes, attributes 20h (archive)\n+left as it was",
    );
  });

  test("files that a step is still changing at its time limit do not count", async () => {
    const round = ['make_file "F", "x"', 'must 41h, dx="F"', 'make_dir "D"', 'must 3Ah, dx="D"'];
    const request = { ...probe("again:", ...round, "jmp again"), timeLimitMs: 300 };
    expect(await effectsOf(request)).toMatchObject({ openFiles: ["D", "F"] });
    expect(await differences(request, await withDriver("", 0x3c))).toBe("");
  });

  test("a file that has been open since the boot, as a swap file is, does not count", async () => {
    const swapper = probe(
      'must 3Ch, cx=0, dx="C:\\SWAP"',
      "mov [handle], ax",
      "dos 2560h, dx=swap",
      "dos 3100h, dx=200h",
      "swap: push cs\npop ds\ndos 51h\npush bx\ndos 50h, bx=cs",
      'dos 40h, bx=[handle], cx=3, dx="abc"',
      "dos 68h\npop bx\ndos 50h\niret",
      "handle: dw 0",
    );
    const { base64 } = await oracle.assemble({ source: swapper.source! });
    const request = {
      ...probe("int 60h"),
      bootFiles: { "SWAP.COM": { base64 }, "AUTOEXEC.BAT": "@PROMPT $P$G\n@SWAP\n" },
    };
    const { files, effects } = await ask({ ...request, collect: ["SWAP"], debug: { effects: true } });
    expect([files, effects]).toEqual([{ SWAP: { base64: btoa("abc") } }, NOTHING]);
  });

  test("the files of a pipe that has not finished do not count", async () => {
    const files = { "WAIT.COM": { source: "mov ah, 0\nint 16h" } };
    expect(await differences({ commands: ["ECHO x|WAIT"], files }, { clock: "1993-02-03T04:05:06" })).toBe("");
  });

  test("harm to a file that the case never named is found, with its call", async () => {
    const fault = 'mov dword [sector], "OWN"\nmov ax, 4301h\nmov cx, 2\nmov dx, sector\nreal_dos';
    const driver = await withDriver(fault);
    expect(await differences(probe(TRIGGER), { ...driver, bootFiles: { ...driver.bootFiles, OWN: "x" } })).toMatch(
      /^@@ file \\OWN @@\n-left as it was\n\+changed, 1 bytes, attributes 02h \(hidden\)\n\+ {2}in 54h get verify/,
    );
  });

  test("damage to a floppy is named, with its call", async () => {
    const fault = "push cs\npop es\nmov bx, sector\nmov ax, 0301h\nmov cx, 4\nxor dx, dx\nint 13h";
    expect(await differences({ ...probe(TRIGGER), drives: FLOPPY }, await withDriver(fault))).toMatch(
      /^@@ damage @@\n\+The copies of the FAT of A: differ, at cluster 0 and 2 more\.\n\+ {2}in 54h get verify/,
    );
  });

  test.each([
    ["a call", 0x54, "in 54h get verify"],
    ["the exit", 0x4c, "in 4Ch "],
  ])("a vector that %s changes is damage", async (_, service, call) => {
    const driver = await withDriver("push 0\npop ds\ninc word [60h * 4]", service);
    const text = await differences(probe(TRIGGER), driver);
    expect(text).toContain("+Vector 60h changed from ");
    expect(text).toContain(call);
  });

  test("a diff of two images shows the damage of either, and returns no effects that were not asked for", async () => {
    const driver = await withDriver("push 0\npop ds\ninc word [60h * 4]");
    const run: Oracle["run"] = ({ image, ...request }) => ask({ ...request, ...(image === "faulty" && driver) });
    const diff = (...images: string[]) => diffImages(run, { ...probe(TRIGGER), images });
    expect(await diff("sound", "faulty")).toMatchObject({
      agree: false,
      patch: expect.stringContaining("+Vector 60h"),
    });
    const { agree, patch, transcripts } = await diff("faulty", "sound");
    expect([agree, transcripts[0]?.effects]).toEqual([false, undefined]);
    expect(patch).toMatch(/-Vector 60h .*\n- {2}in 54h/);
  });

  test("a vector that DOS restores at the exit is damage too", async () => {
    const driver = await withDriver("push 0\npop ds\ninc word [24h * 4]");
    expect(await differences(probe(TRIGGER), driver)).toContain("+Vector 24h changed from ");
  });

  test("a driver may hook vectors while it makes calls of its own", async () => {
    const toggle = "xor word [24h * 4], 1\nxor word [60h * 4], 1";
    const driver = await withDriver(`push 0\npop ds\n${toggle}\nmov ah, 19h\nint 21h\n${toggle}`);
    expect(await differences(probe(TRIGGER), driver)).toBe("");
  });

  test("a resident program may hook vectors, through DOS or by itself", async () => {
    const hooks = [
      "dos 2560h, dx=handler",
      "push 0",
      "pop es",
      "mov word [es:61h * 4], handler",
      "mov [es:61h * 4 + 2], cs",
    ];
    expect(await effectsOf(probe(...hooks, "dos 3100h, dx=200h", "handler: iret"))).toEqual(NOTHING);
  });

  test("a memory chain that a call cuts short is damage", async () => {
    const fault = "mov ah, 51h\nreal_dos\ndec bx\nmov ds, bx\nmov byte [0], 'Z'";
    const request = { ...probe("must 4Ah, bx=1000h", TRIGGER), launch: "as-shell" as const };
    expect(await differences(request, await withDriver(fault))).toMatch(
      /^@@ damage @@\n\+The memory chain is broken\. It ends at segment .*\n\+ {2}in 54h get verify/,
    );
  });

  test.each([
    ["is there at the end", []],
    ["has scrolled away", [MANY_LINES]],
    ["was cleared", ["mov ax, 3", "int 10h"]],
  ])("text that went only to the screen counts if it %s", async (_, after) => {
    const request = probe(TRIGGER, 'say "first"', 'say ""', DRAW, ...after);
    expect((await effectsOf(request)).screen?.only).toEqual(["Hi"]);
    expect(await differences(request, { launch: "as-shell" })).toBe("");
    const drawing = await withDriver("push 0B800h\npop es\nmov word [es:164], 0721h");
    expect(await differences(request, drawing)).toBe("@@ text that went only to the screen @@\n-Hi\n+Hi!");
  });

  test("output that scrolls and wraps was shown", async () => {
    const long = ["mov cx, 500", "again: dos 02h, dl='x'", "loop again"];
    expect(await effectsOf(probe(MANY_LINES, ...long, 'say ""', 'say "last"'))).toEqual(NOTHING);
  });

  test("an escape sequence that no driver takes is shown as it was printed", async () => {
    expect(await effectsOf({ ...probe('say 27, "[2Jtop"'), configSys: "FILES=20" })).toEqual(NOTHING);
  });

  test("output that CLS erased is missing from the screen", async () => {
    const { screen } = await effectsOf({ commands: ["ECHO erased", "CLS"] });
    expect(screen?.missing).toContain("erased");
  });

  test("in a graphics mode, text counts as the BIOS draws it, and the prompt does not", async () => {
    const request = probe(
      "mov ax, 13h",
      "int 10h",
      'say "printed"',
      "mov ax, 0900h + '!'",
      "mov bx, 7",
      "mov cx, 1",
      "int 10h",
    );
    expect((await effectsOf(request)).screen).toEqual({ only: ["!"], missing: [] });
    expect(await differences(request, { launch: "as-shell" })).toBe("");
  });
}
