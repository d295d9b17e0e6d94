import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaNode } from "execa";
import { afterAll, expect, test } from "vitest";
import { currentPages } from "../../scripts/service-reference.js";
import { createProgram } from "../../src/cli/program.js";
import { packagePath } from "../../src/support/paths.js";
import { send, serve } from "../http/serving.js";
import { CLIENTS, overHttp, overStdio } from "../mcp/clients.js";
import { scratchFolder } from "../support/scratch.js";
import { codeBlocks } from "./service-pages.js";

const { url, close } = await serve();
afterAll(close);

const read = (page: string): string => readFileSync(packagePath("docs", page), "utf8");

test("the HTTP and MCP references are what npm run docs:references makes of the schemas", async () => {
  for (const [path, text] of await currentPages()) expect(readFileSync(path, "utf8")).toBe(text);
});

test.each([
  ["serve", "deployment.md"],
  ["mcp", "mcp.md"],
])("the flags of %s are those of %s", (name, page) => {
  const flags = createProgram().commands.find((command) => command.name() === name)?.options ?? [];
  const listed = read(page).match(/(?<=^\| `)--[a-z-]+/gm) ?? [];
  expect(listed.toSorted()).toEqual(flags.map(({ long }) => long).toSorted());
});

test("the metrics are those of deployment.md", async () => {
  const served = (await send(`${url}/metrics`)).body.match(/(?<=^# TYPE )dos_oracle_\w+/gm);
  expect(read("deployment.md").match(/dos_oracle_\w+/g)).toEqual(served);
});

test("the vitest example of http.md passes", async () => {
  const cwd = scratchFolder({ "example.test.ts": codeBlocks("http.md", "ts", url).join("") });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packagePath(), join(cwd, "node_modules", "dos-oracle"), "junction");
  symlinkSync(packagePath("node_modules", "vitest"), join(cwd, "node_modules", "vitest"), "junction");
  const vitest = packagePath("node_modules", "vitest", "vitest.mjs");
  const { stdout } = await execaNode(vitest, ["run", "--reporter=json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ numTotalTests: 1, numPassedTests: 1 });
});

test("both entries of mcp.md connect, and its example gives its result", async () => {
  const [stdio, http, input] = codeBlocks("mcp.md", "json", url).map((block) => JSON.parse(block));
  const [, ...flags] = stdio.mcpServers["dos-oracle"].args;
  expect(stdio.mcpServers["dos-oracle"]).toEqual({ command: "dos-oracle", args: ["mcp", ...flags] });
  expect(http.mcpServers["dos-oracle"].url).toBe(String(overHttp(url)));
  for (const target of [overStdio(...flags), overHttp(url)]) {
    const client = await CLIENTS.current(target);
    const { text } = await client.call("run_commands", input);
    await client.close();
    expect(text).toBe(codeBlocks("mcp.md", "text", url)[0]);
  }
});
