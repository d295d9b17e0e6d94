import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { KEY_LIST } from "../../src/contract/keys/index.js";
import { packagePath } from "../../src/support/paths.js";
import { ENDLESS, serve, untilPool } from "../http/serving.js";
import { CLIENTS, overHttp, overStdio } from "./clients.js";
import type { Connection } from "./clients.js";

const folder = mkdtempSync(join(process.env.DOS_ORACLE_HOME ?? "", "work-"));
const overlay = mkdtempSync(join(folder, "overlay-"));
writeFileSync(join(overlay, "note.txt"), "from the overlay\r\n");
writeFileSync(join(folder, "ask.asm"), 'org 100h\n%include "exit.inc"\n');
writeFileSync(join(folder, "exit.inc"), "mov ax, 4C09h\nint 21h\n");
writeFileSync(join(folder, "greet.bat"), "@ECHO hello %1\n");

const { url, close } = await serve({ overlay });
afterAll(close);

/** Codex drops every description from a larger schema. */
const TOOL_BYTES = 5000;
const SUITE_TOOLS = "build_suite record_suite check_suite gate coverage explore why accept_case upgrade_suite";

const TARGETS = { stdio: overStdio("--workers", "1", "--overlay", overlay), HTTP: overHttp(url) };

describe.each([
  ["current", "stdio"],
  ["current", "HTTP"],
  [2025, "stdio"],
  [2025, "HTTP"],
] as const)("a %s client on %s", (era, transport) => {
  let client: Connection;
  beforeAll(async () => void (client = await CLIENTS[era](TARGETS[transport])));
  afterAll(() => client.close());

  async function read(uri: string): Promise<string> {
    const [content] = (await client.sdk.readResource({ uri })).contents;
    return content && "text" in content ? content.text : "";
  }

  test("finds the tools, each with all four annotations and every argument described", async () => {
    const { tools } = await client.sdk.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "run_commands",
      "run_program",
      "run_probe",
      "compare",
      "list_images",
      "find_differences",
      ...(transport === "stdio" ? SUITE_TOOLS.split(" ") : []),
    ]);
    for (const { name, annotations, description, inputSchema } of tools) {
      expect(annotations).toEqual({
        readOnlyHint: transport !== "stdio" || name === "list_images",
        destructiveHint: false,
        idempotentHint: true,
        openWorldHint: false,
      });
      // Claude Code cuts a longer description.
      expect(description?.length).toBeLessThanOrEqual(2048);
      for (const key of Object.values(inputSchema.properties ?? {})) expect(key).toHaveProperty("description");
    }
    expect(tools.filter(({ inputSchema }) => inputSchema.properties?.path)).toHaveLength(transport === "stdio" ? 3 : 0);
  });

  test("gets tools of under 5,000 bytes each, whose arguments refer to no other tool's", async () => {
    const { tools } = await client.sdk.listTools();
    for (const tool of tools) {
      expect(Buffer.byteLength(JSON.stringify(tool)), tool.name).toBeLessThan(TOOL_BYTES);
      expect(JSON.stringify(tool.inputSchema)).not.toMatch(/run_(probe|program|commands)/);
    }
  });

  test("finds each request key as an argument, or as an option that a resource describes", async () => {
    const { tools } = await client.sdk.listTools();
    const listed = tools.find(({ name }) => name === "compare")!.inputSchema.properties!;
    const options = JSON.parse(await read("dos-oracle://options")).properties;
    for (const [name, { description }] of KEY_LIST.filter(([name]) => name !== "image" && !(name in listed))) {
      expect(listed.options, name).toMatchObject({ description: expect.stringContaining(` ${name}:`) });
      expect(options[name]).toMatchObject({ description });
    }
  });

  test("may give an option in options or beside it, but not in both", async () => {
    const [commands, options] = [["SET"], { addConfigSys: "SET MINE=1", maxChars: 4000 }];
    const { text } = await client.call("run_commands", { commands, options });
    expect(text).toContain("MINE=1");
    expect((await client.call("run_commands", { commands, ...options })).text).toBe(text);
    const refusals = [{ options, maxChars: 300 }, { options: "screen" }, { options: { colour: 1 } }];
    for (const [index, words] of ["Give it once", "must be an object", '"colour" is unknown'].entries()) {
      const refused = await client.call("run_commands", { commands, ...refusals[index] });
      expect(refused).toMatchObject({ isError: true, text: expect.stringContaining(words) });
    }
  });

  test("is told of a long call's progress", async () => {
    const input = { images: ["freedos", "freedos"], areas: ["memory"], seed: 1, cases: 40 };
    const { progress } = await client.call("find_differences", input);
    expect(progress).toContainEqual(expect.stringMatching(/^\d+ cases, \d+ calls, 0 found$/));
  });

  test("reads the catalogue's index, and an entry with its probe and answers", async () => {
    expect(await read("dos-oracle://catalogue")).toMatch(/^- fcbs\/hidden-file: Do the plain .*\? All differ\.$/m);
    expect(await read("dos-oracle://catalogue/fcbs/hidden-file")).toMatch(
      /## fcbs\/hidden-file.asm[^]*## fcbs\/fcb.inc[^]*## FreeDOS[^]*## DR DOS[^]*## MS-DOS/,
    );
    await expect(read("dos-oracle://catalogue/oracle.json")).rejects.toThrow("no such entry");
  });

  test("gets an answer from each tool", async () => {
    const typed = await client.call("run_commands", { commands: ["TYPE NOTE.TXT"] });
    expect(typed.text).toMatch(/^freedos: completed, digest [0-9a-f]{64}\n--- output\nfrom the overlay\n$/);
    const program = { name: "X3.COM", base64: Buffer.from("b8034ccd21", "hex").toString("base64") };
    expect((await client.call("run_program", { program })).text).toContain("completed, exit code 3,");
    expect((await client.call("run_probe", { source: "mov ax, 4C04h\nint 21h" })).text).toContain("exit code 4,");
    const compared = await client.call("compare", { images: ["freedos", "freedos"], commands: ["ECHO same"] });
    expect(compared.text).toMatch(/^The images agree\.\n(freedos: completed, .*\n){2}--- output\nsame\n$/);
    expect((await client.call("list_images")).text).toMatch(/^freedos \(default\): \S/);
  });

  test("gets a crash as a normal result, and nothing that is not protocol", async () => {
    const { isError, text } = await client.call("run_probe", {
      source: "org 100h\nmov eax, cr0\nor al, 1\nmov cr0, eax\njmp 8:0\n",
    });
    expect(isError).toBeFalsy();
    expect(text).toMatch(/^freedos: crashed, digest \w+\ncrashed: \S/);
    expect(client.errors).toEqual([]);
  });

  test("gets an assembler error with its lines", async () => {
    const { isError, text } = await client.call("run_probe", { source: "org 100h\njmp nowhere\njmp never\n" });
    expect(isError).toBe(true);
    expect(text).toMatch(/^assembly-failed: /);
    expect(text).toContain("probe.asm:2: error: symbol `nowhere' not defined");
    expect(text).toContain("probe.asm:3: error: symbol `never' not defined");
  });

  test("is told of an unknown key and of an unknown image", async () => {
    expect(await client.call("run_commands", { commands: ["VER"], timeout: 1 })).toMatchObject({
      isError: true,
      text: expect.stringContaining('The key "timeout" is unknown. The keys are: commands, image, '),
    });
    expect(await client.call("run_commands", { commands: ["VER"], image: "drdos" })).toMatchObject({
      isError: true,
      text: expect.stringContaining('unknown-image: No image named "drdos". Installed: freedos.'),
    });
  });

  test(transport === "stdio" ? "can name host files" : "cannot name host files", async () => {
    const path = join(folder, "ask.asm");
    const texts = [
      (await client.call("run_probe", { path })).text,
      (await client.call("run_program", { path: join(folder, "greet.bat"), args: "there" })).text,
      (await client.call("compare", { path, images: ["freedos", "freedos"] })).text,
      (await client.call("run_probe", { path: folder })).text,
      (await client.call("run_probe", { path, source: "ret" })).text,
    ];
    const refusal = '"path" works on stdio only: a server on the network reads no file. Send its content instead.';
    const answers = [
      "exit code 9",
      "hello there\n",
      "exit code 9",
      `invalid-request: "${folder}" is not a plain file. Name one.`,
      'invalid-request: Give exactly one of "source" and, on stdio, "path".',
    ];
    const expected = transport === "stdio" ? answers : answers.map(() => refusal);
    expect(texts).toEqual(expected.map((part) => expect.stringContaining(part)));
  });

  test(transport === "stdio" ? "can name a suite" : "cannot name a suite", async () => {
    const { text } = await client.call("run_commands", { commands: ["VER"], suite: folder });
    expect(text).toContain(
      transport === "stdio" ? "is not a suite: it has no oracle.json" : '"suite" works on stdio only',
    );
  });

  test("frees the only worker by cancelling a call", async () => {
    const controller = new AbortController();
    const endless = client.call("run_probe", ENDLESS, controller.signal);
    await (transport === "HTTP" ? untilPool(url, { running: 1 }) : client.call("list_images"));
    controller.abort();
    await expect(endless).rejects.toThrow();
    expect((await client.call("run_commands", { commands: ["ECHO free"] })).text).toContain("\nfree\n");
  });

  test("reads the manual's pages and the method", async () => {
    const { resources } = await client.sdk.listResources();
    const pages = ["probes", "fidelity", "suite-format"];
    const names = [...pages.map((page) => `docs/${page}`), "options", "catalogue"];
    expect(resources.map(({ uri }) => uri)).toEqual(names.map((name) => `dos-oracle://${name}`));
    for (const page of pages) {
      expect(await read(`dos-oracle://docs/${page}`)).toBe(readFileSync(packagePath("docs", `${page}.md`), "utf8"));
    }
    const { messages } = await client.sdk.getPrompt({ name: "ask_dos", arguments: { question: "Is 56h atomic?" } });
    const text = expect.stringMatching(/layer being[^]*one question a probe[^]*controls[^]*question: Is 56h atomic\?$/);
    expect(messages).toEqual([{ role: "user", content: { type: "text", text } }]);
  });
});

test("a 2025 client's cancel leaves alone another client's call of the same number", async () => {
  const [first, second] = [await CLIENTS[2025](TARGETS.HTTP), await CLIENTS[2025](TARGETS.HTTP)];
  const controller = new AbortController();
  const endless = first.call("run_probe", ENDLESS, controller.signal).catch(() => undefined);
  await untilPool(url, { running: 1 });
  const waiting = second.call("run_commands", { commands: ["ECHO spared"] });
  await untilPool(url, { queued: 1 });
  controller.abort();
  expect((await waiting).text).toContain("\nspared\n");
  await Promise.all([endless, first.close(), second.close()]);
});

test("on stdio the server exits when its input ends, though a call is running", async () => {
  const hello = { protocolVersion: "2025-03-26", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const child = execaNode(packagePath("dist", "cli.js"), ["mcp"]);
  const ask = (id: number, method: string, params: object) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  ask(1, "initialize", hello);
  ask(2, "tools/call", { name: "run_probe", arguments: ENDLESS });
  ask(3, "tools/call", { name: "list_images" });
  const answered = [];
  for await (const line of child) {
    if (answered.push(JSON.parse(line).id) === 2) child.stdin.end();
  }
  expect(answered).toEqual([1, 3]);
  expect(await child).toMatchObject({ exitCode: 0, stderr: "" });
});
