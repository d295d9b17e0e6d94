import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { KIT_EXAMPLE } from "../../src/mcp/guidance.js";
import { fitSections } from "../../src/mcp/view.js";
import { send, serve } from "../http/serving.js";
import { CLIENTS, overHttp } from "./clients.js";

const { url, oracle, close } = await serve();
const client = await CLIENTS.current(overHttp(url));
afterAll(() => client.close().then(close));

const X53 = { base64: Buffer.from("b8354ccd21", "hex").toString("base64") };

/** A result's text after its first line. */
async function bodyOf(tool: string, input: object): Promise<string> {
  return (await client.call(tool, input)).text.replace(/^.*\n/, "");
}

test("a result has each checkpoint, as text or as a picture", async () => {
  const source = "org 100h\nmov ax,13h\nint 10h\nmov ah,0\nint 16h\nmov ax,3\nint 10h\nmov al,'t'\nint 29h\nret";
  const input = [{ checkpoint: "drawn" }, "x", { checkpoint: "last" }];
  const { content } = await client.call("run_probe", { source, input });
  expect(content).toMatchObject([
    { text: expect.stringContaining("--- checkpoint last, cursor at row 0, column 1\nt\n") },
    { text: "checkpoint drawn of freedos:" },
    { type: "image", data: (await oracle.run({ source, input })).checkpoints?.[0]?.screenshot?.base64 },
  ]);
});

test("a server on the network saves no image", async () => {
  expect((await client.call("run_commands", { commands: ["VER"], saveImage: "mine" })).isError).toBe(true);
  expect((await oracle.images.list()).map(({ name }) => name)).not.toContain("mine");
});

test("a result says each line's output once, with its exit code, and holds nothing else", async () => {
  const request = { commands: ["ECHO one", "X53", "ECHO two"], files: { "X53.COM": X53 } };
  const { digest } = await oracle.run(request);
  const { content, structuredContent } = await client.call("run_commands", request);
  const text = `freedos: completed, digest ${digest}\n--- output\n> ECHO one\none\n> X53\n[exit code 53]\n> ECHO two\ntwo\n`;
  expect({ content, structuredContent }).toEqual({ content: [{ type: "text", text }] });
});

test("commands run before a probe, and each is a step of the result", async () => {
  const source = '%include "probe.inc"\nshow_paths "MADE"';
  expect(await bodyOf("run_probe", { commands: ["MD MADE"], source })).toBe(
    "--- output\n> MD MADE\n> PROBE.COM\n  MADE is a directory\n[exit code 0]\n",
  );
});

test("a run that ends early names the command that it ended in, and counts those not run", async () => {
  expect(await bodyOf("run_commands", { commands: ["PAUSE", "VER", "VER"] })).toMatch(
    /\n--- output\n> PAUSE\nPress any key.*\n\[not run: 2 of 3 commands\]\n$/,
  );
});

test("standard error and a processor exception are named", async () => {
  const toStderr = "org 100h\nmov ah, 40h\nmov bx, 2\nmov cx, 4\nmov dx, s\nint 21h\nret\ns: db 'oops'";
  expect(await bodyOf("run_probe", { source: toStderr })).toBe("--- output\noops\n[all on standard error]\n");
  expect(await bodyOf("run_probe", { source: "xor cx, cx\ndiv cx\nret" })).toContain('processor exception in "PROBE');
});

test("a mistyped macro, which NASM takes for a label, is shown as a warning", async () => {
  expect(await bodyOf("run_probe", { source: '%include "probe.inc"\nfinnish\n' })).toMatch(
    /^--- assembler\nprobe.asm:2: warning: label alone on a line without a colon .*\n--- output: none\n$/,
  );
});

test("a source with labels and no origin is warned of", async () => {
  const source = "mov ah,9\nmov dx,s\nret\ns: db '$'\n";
  expect(await bodyOf("run_probe", { source })).toMatch(/^--- assembler\n.*warning: there is no "org 100h"/);
});

test("files are text or hex, and base64 only when asked", async () => {
  const files = { "OUT\\A.TXT": "café\n", "OUT\\B.BIN": { base64: "AAH/" } };
  const request = { commands: ["ECHO hi"], files, collect: ["OUT\\*.*"] };
  expect(await bodyOf("run_commands", request)).toBe(
    "--- output\nhi\n--- file OUT\\A.TXT, 6 bytes\ncafé\n--- file OUT\\B.BIN, 3 bytes, hex\n00 01 ff\n",
  );
  expect(await bodyOf("run_commands", { ...request, collect: ["OUT\\*.BIN"], base64: true })).toBe(
    "--- output, base64\naGkNCg==\n--- file OUT\\B.BIN, 3 bytes, base64\nAAH/\n",
  );
  expect(await bodyOf("run_commands", { commands: ["REM"], collect: ["*.NO"] })).toBe(
    "--- output: none\n--- collected files: none\n",
  );
});

test("the trace, the screen and the picture come when asked for", async () => {
  const source = "push 0B800h\npop es\nmov word [es:0], 0751h\nmov ah, 19h\nint 21h\nret";
  const request = { source, trace: true, screen: true, screenshot: true };
  const { screenshot } = await oracle.run(request);
  const { text, content } = await client.call("run_probe", request);
  expect(text).toMatch(/\n--- trace\n19h .*\n[^]*--- screen, cursor at row \d+, column \d+\nQ/);
  expect(content[1]).toEqual({ type: "image", mimeType: "image/png", data: screenshot?.base64 });
});

test("a result shows text that went to the screen and not to output, also where images agree", async () => {
  const source = '%include "probe.inc"\nsay "printed"\npush 0B800h\npop es\nmov dword [es:800], 07690748h';
  const title = "that went to the screen and not to output (screen: true gives it all)";
  expect(await bodyOf("run_probe", { source })).toBe(`--- output\nprinted\n--- text ${title}\nHi\n`);
  expect(await bodyOf("compare", { source, images: ["freedos", "freedos"] })).toContain(
    `text of freedos ${title}\nHi\n`,
  );
  expect(await bodyOf("run_probe", { source, screen: true })).not.toContain(title);
  expect(await bodyOf("run_probe", { source: "mov ax, 13h\nint 10h\nret" })).toContain("is in a graphics mode");
});

test("text that wraps, scrolls or is rubbed out is not taken for the screen's alone", async () => {
  const files = { "A.TXT": `${"word ".repeat(40)}${"x".repeat(200)}\tab\b \bc\x07d\x01\n`.repeat(9) };
  expect(await oracle.run({ commands: ["DIR", "TYPE A.TXT", "DATE"], files, input: "\n" })).not.toHaveProperty(
    "screenOnly",
  );
});

test("long output is cut in the middle, and the note's offset reads on from there", async () => {
  const long = Array.from({ length: 1000 }, (_, index) => `this is line ${index}\n`).join("");
  const request = { commands: ["TYPE LONG.TXT"], files: { "LONG.TXT": long } };
  const note = /^\[\d+ characters (?:cut|more)\. To read on, repeat the call with offset: (\d+)\]\n/m;
  const cut = await bodyOf("run_commands", request);
  expect(cut.length).toBeLessThan(8100);
  expect(cut).toMatch(/\]\nthis is line \d+\n[^]*this is line 999\n$/);

  let [read, offset] = cut.split(note);
  while (offset !== undefined) {
    const [page, next] = (await bodyOf("run_commands", { ...request, offset: Number(offset) })).split(note);
    [read, offset] = [`${read}${page}`, next];
  }
  expect(read).toBe(`--- output\n${long}`);
});

test("every cut's offset and count name exactly what is missing, whatever the sections", () => {
  const section = fc.string({ unit: fc.constantFrom("a", "b", "c", "d", "\n"), maxLength: 900, size: "max" });
  const property = fc.property(fc.array(section, { maxLength: 3 }), (texts) => {
    const sections = texts.map((text) => `${text}\n`);
    const whole = sections.join("");
    const restored = fitSections(sections, { maxChars: 200 }).replace(
      /\n\[(\d+) characters cut\. [^\]]* (\d+)\]\n/g,
      (_note, count, offset) => (whole[offset - 1] === "\n" ? "\n" : "") + whole.substr(offset, count),
    );
    expect(restored).toBe(whole);
  });
  fc.assert(property, { seed: 1 });
});

test("the probe in run_probe's description runs, and its controls go the right way", async () => {
  expect(await bodyOf("run_probe", { source: KIT_EXAMPLE })).toBe(
    "--- output\ndirectory: CF=0 AX=5600\ncontrol, a file: ok\ncontrol, missing: error 0002\n" +
      "  D is missing, E is a directory, B.TXT is a file\n",
  );
});

describe("with a second image,", () => {
  beforeAll(async () => {
    const disk = join(process.env.DOS_ORACLE_HOME ?? "", "copy.img");
    await oracle.images.export("freedos", disk);
    await oracle.images.import("other", [disk], { autoexecBat: "@ECHO OFF\nSET WHO=other\nVERIFY ON\nECHO I am up\n" });
  });

  test("compare shows the lines that differ", async () => {
    const request = { images: ["freedos", "other"], commands: ["ECHO I am %WHO%."] };
    const { patch, transcripts } = await oracle.diff(request);
    const [first, second] = transcripts.map(({ digest }) => digest);
    expect(patch).toContain("I am other.");
    expect((await client.call("compare", request)).text.trimEnd()).toBe(
      `The images differ.\nfreedos: completed, digest ${first}\nother: completed, digest ${second}\n` +
        `--- differences\n${patch.trimEnd()}`,
    );
  });

  test("a DOS call that differs is shown though the answers agree, by compare and in plain text", async () => {
    const source = "mov ah, 54h\nint 21h\nmov ax, 4C00h\nint 21h";
    const request = { images: ["freedos", "other"], source, trace: true };
    const { patch } = await oracle.diff(request);
    const verdict = "The images agree in their answers, but not in all that was asked for.\n";
    expect(patch).toContain("+54h get verify() = AL=01");
    expect((await send(`${url}/v1/diff`, request, { accept: "text/plain" })).body).toBe(verdict + patch);
    const { text } = await client.call("compare", request);
    expect(text.slice(0, verdict.length)).toBe(verdict);
    expect(text).toContain(`--- differences\n${patch}--- output: none\n--- trace of freedos\n`);
  });

  test("compare shows each image's boot when the call changes it", async () => {
    const request = { images: ["freedos", "other"], commands: ["ECHO %WHO%"], configSys: "DEVICE=NONE.SYS" };
    expect((await client.call("compare", request)).text).toMatch(
      /\n--- boot output of freedos\n[^]*NONE\.SYS[^]*\n--- boot output of other\n[^]*I am up\n/,
    );
  });
});
