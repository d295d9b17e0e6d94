import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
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

/** Measured on the release, as this test measures. */
const RELEASED_LIST_BYTES = { stdio: 18_055, HTTP: 17_692 };
const ADDED_TOOLS = ["coverage", "explore", "why", "accept_case", "upgrade_suite"];
const ADDED_TOOL_BYTES = 600;
/** It has the settings of `find_differences` too. */
const EXPLORE_TOOL_BYTES = 1300;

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

  test("finds the tools, each with all four annotations and every argument described", async () => {
    const { tools } = await client.sdk.listTools();
    expect(tools.map(({ name }) => name)).toEqual([
      "run_commands",
      "run_program",
      "run_probe",
      "compare",
      "list_images",
      "find_differences",
      ...(transport === "stdio" ? ["check_suite", "coverage", "explore", "why", "accept_case", "upgrade_suite"] : []),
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

  test("gets a tool list no larger than that of 0.1.0 but for small new tools, in which every request key is described in full", async () => {
    const { tools } = await client.sdk.listTools();
    const sizeOf = (listed: unknown) => Buffer.byteLength(JSON.stringify(listed));
    const added = tools.filter(({ name }) => ADDED_TOOLS.includes(name));
    expect(sizeOf(tools.filter((tool) => !added.includes(tool)))).toBeLessThanOrEqual(RELEASED_LIST_BYTES[transport]);
    for (const tool of added)
      expect(sizeOf(tool)).toBeLessThanOrEqual(tool.name === "explore" ? EXPLORE_TOOL_BYTES : ADDED_TOOL_BYTES);
    for (const [name, { description }] of KEY_LIST.filter(([name]) => name !== "image")) {
      const listed = tools.map(({ inputSchema }) => inputSchema.properties?.[name]);
      expect(listed, name).toContainEqual(expect.objectContaining({ description }));
    }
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
    expect(resources.map(({ uri }) => uri)).toEqual(["dos-oracle://docs/probes", "dos-oracle://docs/fidelity"]);
    for (const { uri } of resources) {
      const page = readFileSync(packagePath("docs", `${basename(uri)}.md`), "utf8");
      expect((await client.sdk.readResource({ uri })).contents).toMatchObject([{ text: page }]);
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
