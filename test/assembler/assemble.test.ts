import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createAssembler } from "../../src/assembler/index.js";
import { sandboxedNasm } from "../../src/assembler/sandboxed.js";
import { OracleError } from "../../src/contract/errors.js";
import type { Content } from "../../src/contract/request.js";
import { packagePath } from "../../src/support/paths.js";

const assembler = createAssembler();
const OVER_WORK = "over the assembler's limit on work. Look for a %rep, a TIMES or a macro that does not end";
const ENDLESS = "%rep 1000000\n%rep 1000000\nnop\n%endrep\n%endrep";

afterEach(() => vi.unstubAllEnvs());

test("a source becomes a flat binary, and names its assembler", async () => {
  const { bytes, diagnostics, assembler: name } = await assembler.assemble("org 100h\nmov dx, $\nret");
  expect([...bytes]).toEqual([0xba, 0x00, 0x01, 0xc3]);
  expect(diagnostics).toEqual([]);
  expect(name).toMatch(/^NASM 2\.16\.01 \(wasm [0-9a-f]{12}\)$/);
  expect(await text("db __?NASM_VER?__")).toBe("2.16.01");
});

describe("as editors save it", () => {
  test.each<[string, Content]>([
    ["a string", "db 'é'\nnop\n"],
    ["a string with a mark, CRLF and Ctrl-Z", "\uFEFFdb 'é'\r\nnop\r\n\x1a"],
    ["a string with a combining accent", "db 'e\u0301'\nnop"],
    ["UTF-8", saved("db 'é'\nnop\n", "utf8")],
    ["UTF-8 with a mark", saved("\uFEFFdb 'é'\r\nnop\r\n", "utf8")],
    ["UTF-16", saved("\uFEFFdb 'é'\r\nnop\r\n", "utf16le")],
    ["UTF-16, big-endian", { base64: Buffer.from("\uFEFFdb 'é'\nnop", "utf16le").swap16().toString("base64") }],
    [
      "UTF-16 with a Ctrl-Z of one byte",
      { base64: Buffer.from([...Buffer.from("\uFEFFdb 'é'\nnop", "utf16le"), 0x1a]).toString("base64") },
    ],
    ["a string that goes on after Ctrl-Z", "db 'é'\nnop\n\x1anop\n"],
    ["UTF-8 with other bytes after Ctrl-Z", saved("db '\xc3\xa9'\nnop\n\x1a\xff\0nop", "latin1")],
  ])("%s gives code page 437, as the source and as an include", async (_, source) => {
    expect(await hex(source)).toBe("8290");
    expect(await hex('%include "é.inc"', { "é.inc": source })).toBe("8290");
  });

  test("bytes in another encoding are refused until it is named", async () => {
    const includes = { "a.inc": saved("nop\r\ndb '\x82'\x1a", "latin1") };
    await expect(hex('%include "a.inc"', includes)).rejects.toThrow("Line 2 of a.inc is not UTF-8 text.");
    const { bytes } = await assembler.assemble('%include "a.inc"', includes, { encoding: "cp437" });
    expect([...bytes]).toEqual([0x90, 0x82]);
  });

  test("a diagnostic spells a file's name and a source's words as they were written", async () => {
    for (const [line, words] of [
      ['%include "ü.inc"', "`ü.inc'"],
      ['incbin "ü.bin"', "`ü.bin'"],
      ["%error ╔╗", "╔╗"],
    ]) {
      const { diagnostics } = await failure('%include "é.inc"', { "é.inc": line! });
      expect(diagnostics?.[0]).toMatchObject({ file: "é.inc", message: expect.stringContaining(words!) });
    }
  });

  test("a comment may hold any character, whatever quotes are near", async () => {
    expect(await hex("db ';' ; it's → \"here\" — 日本\ndb `\\`;` ; →")).toBe("3b603b");
  });

  test("a string with a character that DOS lacks is a diagnostic at its line", async () => {
    const message = 'code page 437 has no "→". Replace it, or give its bytes as numbers';
    expect((await failure('%include "a"', { a: "nop\ndb '; →'" })).diagnostics).toEqual([
      { severity: "error", file: "a", line: 2, message },
    ]);
  });

  test("incbin takes exact bytes as they are, and a string as DOS text", async () => {
    const includes = { a: saved("\uFEFFé\n\x1a", "utf8"), b: "é\n\x1a" };
    expect(await hex('incbin "a"\nincbin "b"', includes)).toBe("efbbbfc3a90a1a820d0a1a");
  });
});

describe("includes", () => {
  test("a name may climb, and differ in case and slashes", async () => {
    const includes = { "../lib/a.inc": '%include "SUB\\B.INC"', "sub/b.inc": "db 7" };
    expect(await hex('%include "../lib/a.inc"', includes)).toBe("07");
  });

  test("a name may come from a macro", async () => {
    expect(await hex('%define F "a.inc"\n%include F', { "a.inc": "db 1 ; →" })).toBe("01");
  });

  test("a caller's probe.inc takes the place of the kit", async () => {
    expect(await hex('%include "probe.inc"', { "probe.inc": "db 1" })).toBe("01");
  });

  test("names that clash are refused", async () => {
    expect((await failure("nop", { "./probe.asm": "" })).message).toBe(
      'The include "./probe.asm" has the main source\'s own name. Rename it.',
    );
    expect((await failure("nop", { "a/b": "1", "a\\b": "2" })).message).toBe(
      'The include "a\\b" is given twice, spelled two ways. Remove one.',
    );
  });
});

describe("diagnostics", () => {
  test("a warning comes with the bytes", async () => {
    expect((await assembler.assemble("nop\ndb 300")).diagnostics).toEqual([
      { severity: "warning", file: "probe.asm", line: 2, message: "byte data exceeds bounds [-w+number-overflow]" },
    ]);
  });

  test("an error in a macro is given once, at the call", async () => {
    const error = await failure("%macro twice 0\nmov ax, gone\nmov ax, gone\n%endmacro\ntwice");
    const message = "symbol `gone' not defined (in macro twice, probe.asm:2)";
    expect(error.toJSON()).toEqual({
      code: "assembly-failed",
      message: `The source did not assemble. probe.asm:5: ${message}`,
      diagnostics: [{ severity: "error", file: "probe.asm", line: 5, message }],
    });
  });

  test("they are capped, and warnings never crowd out an error", async () => {
    const { diagnostics = [] } = await failure(`${"db 300\n".repeat(30)}mov ax, gone`);
    expect(diagnostics).toHaveLength(21);
    expect(diagnostics[0]).toMatchObject({ severity: "error", line: 31 });
    expect(diagnostics[20]?.message).toBe("11 more messages are left out");
  });
});

describe("the sandbox", () => {
  test("no host file can be read, however it is named", async () => {
    const folder = mkdtempSync(join(tmpdir(), "dos-oracle-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, "host.inc");
    writeFileSync(path, "db 1");
    for (const name of [path, `../../../../../..${path}`, "package.json"]) {
      expect(await firstMessage(`incbin "${name}"`)).toBe(`\`incbin': unable to get length of file \`${name}'`);
      expect(await firstMessage(`%include "${name}"`)).toBe(
        `unable to open include file \`${name}': No such file or directory`,
      );
    }
  });

  test("the environment is empty, and the clock fixed", async () => {
    vi.stubEnv("NASMENV", "-DSEEN");
    expect(await text("%ifenv PATH\ndb 1\n%elifdef SEEN\ndb 2\n%endif")).toBe("");
    expect(await text("db __?DATE?__, __?UTC_TIME?__")).toBe("1992-01-0100:00:00");
  });

  test.each([
    ["times 4000000000 db 0", "the TIMES count is over the limit of 16777216. Make it smaller"],
    ["%rep 4000000000\nnop\n%endrep", "`%rep' count 4000000000 exceeds limit (currently 1000000)"],
    [ENDLESS, OVER_WORK],
    [
      "%rep 2\n%rep 2\n%endrep\n%endrep",
      "NASM cannot handle this line (assertion fm == istk->mstk.mstk failed at asm/preproc.c:7568). Write it another way",
    ],
    ["resb 2000000000", "out of memory!"],
    ["db 1\nsection far start=0F0000000h\ndb 1", "the output is over the limit of 16 MiB. Make the program smaller"],
    ['%include "probe.asm"', "unable to open include file `probe.asm': No file descriptors available"],
    [`dd ${"1+".repeat(9000)}1`, "expression too long"],
    [`db ${"(".repeat(1001)}`, "parentheses nest over the limit of 1000 deep. Name a part of the expression with equ"],
  ])("runaway source %# is refused, and the next source is not harmed", async (source, message) => {
    const own = createAssembler();
    const { code, diagnostics } = (await own.assemble(source).catch((thrown: unknown) => thrown)) as OracleError;
    expect([code, diagnostics?.[0]?.message]).toEqual(["assembly-failed", message]);
    expect([...(await own.assemble("nop")).bytes]).toEqual([0x90]);
  });

  test("a sum of thousands of terms assembles, and so does nesting up to the limit", async () => {
    expect(await hex(`dw ${"1+".repeat(7999)}1`)).toBe("401f");
    expect(await hex(`dw ${"(1+".repeat(1000)}0${")".repeat(1000)}`)).toBe("e803");
    const chain = Array.from({ length: 990 }, (_, index) => `%define m${index} m${index + 1}\n`).join("");
    expect(await hex(`${chain}%define m990 7\ndb m0`)).toBe("07");
  });

  test("a floppy's worth of output is within the limits", async () => {
    expect((await assembler.assemble("times 1474560 db 0")).bytes).toHaveLength(1_474_560);
  });

  test("a source over 1 MiB is too large", async () => {
    expect((await failure(" ".repeat(1024 * 1024 + 1))).toJSON()).toEqual({
      code: "too-large",
      message: "probe.asm has 1048577 bytes, over the limit of 1 MiB of source. Move its data to a file for incbin.",
    });
  });

  test("running out of wall time is aborted, and no verdict on the source", async () => {
    const hurried = sandboxedNasm(packagePath("wasm", "nasm.wasm"), { timeMs: 1 });
    await expect(hurried.run(new Map([["probe.asm", Buffer.from(ENDLESS)]]))).rejects.toMatchObject({
      code: "aborted",
      message: "The assembler was stopped after 0.001 s. Try again when the host is less busy, or simplify the source.",
    });
  });
});

test("without nasm.wasm there is no assembler, and the error says how to get one", async () => {
  await expect(createAssembler({ wasmPath: packagePath("wasm", "absent.wasm") }).assemble("nop")).rejects.toMatchObject(
    {
      code: "no-assembler",
      message: expect.stringContaining('run "npm run build"'),
    },
  );
});

function saved(content: string, encoding: BufferEncoding): Content {
  return { base64: Buffer.from(content, encoding).toString("base64") };
}

async function hex(source: Content, includes?: Record<string, Content>): Promise<string> {
  return Buffer.from((await assembler.assemble(source, includes)).bytes).toString("hex");
}

async function text(source: string): Promise<string> {
  return Buffer.from(await hex(source), "hex").toString();
}

async function failure(source: Content, includes?: Record<string, Content>): Promise<OracleError> {
  const error = await assembler.assemble(source, includes).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(OracleError);
  return error as OracleError;
}

async function firstMessage(source: string): Promise<string | undefined> {
  const { code, diagnostics } = await failure(source);
  expect(code).toBe("assembly-failed");
  return diagnostics?.[0]?.message;
}
