import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { execaNode } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { startServe } from "../../scripts/soak/processes.js";
import type { Service } from "../../scripts/soak/processes.js";
import { createOracle } from "../../src/oracle/create.js";
import { packagePath } from "../../src/support/paths.js";
import { CLIENTS, overHttp, overStdio } from "../mcp/clients.js";
import { PATIENTLY, holdWorker, send, untilPool } from "../http/serving.js";
import { scratchFolder } from "../support/scratch.js";

const cli = (...args: string[]) => execaNode(packagePath("dist", "cli.js"), args, { reject: false });

async function started(flags: string[] = [], token?: string): Promise<Service> {
  const server = await startServe(["--workers", "1", ...flags], token);
  onTestFinished(async () => void (await server.stop("SIGKILL")));
  return server;
}

async function untilPortCloses(url: string): Promise<void> {
  const outcome = () => send(`${url}/healthz`).catch((error) => error.code);
  await expect.poll(outcome, PATIENTLY).toBe("ECONNREFUSED");
}

test("one request gives one transcript through the library, the command line, HTTP and MCP", async () => {
  const source = [
    "org 100h",
    "mov ah, 3Ch\nxor cx, cx\nmov dx, name\nint 21h\nxchg bx, ax",
    "rdtsc\nmov [name], eax\nmov ah, 40h\nmov cx, 4\nmov dx, name\nint 21h\nmov ah, 3Eh\nint 21h",
    "mov ah, 1\nint 21h\nmov ah, 4Ch\nint 21h",
    'name: db "TSC.BIN", 0\n',
  ].join("\n");
  const request = { source, args: "x", input: "Z", collect: ["*.BIN"], trace: true, screen: true };
  const folder = scratchFolder({ "ask.asm": source });
  const path = join(folder, "ask.asm");
  const flags = ["--json", "--input", "Z", "--collect", "*.BIN", "--out", folder, "--trace", "--screen"];

  const { url } = await started();
  const local = await createOracle({ workers: 0 });
  const remote = await createOracle({ server: url });
  const expected = await local.run(request);
  expect(expected).toMatchObject({ output: "Z", exitCode: 90, files: { "TSC.BIN": expect.anything() } });

  expect(await remote.run(request)).toEqual(expected);
  expect(JSON.parse((await send(`${url}/v1/run`, request)).body)).toEqual(expected);
  expect(JSON.parse((await cli("probe", ...flags, path, "x")).stdout)).toEqual(expected);
  expect(JSON.parse((await cli("probe", ...flags, "--server", url, path, "x")).stdout)).toEqual(expected);
  for (const transport of [overStdio(), overStdio("--server", url), overHttp(url)]) {
    const client = await CLIENTS.current(transport);
    const result = await client.call("run_probe", { ...request, json: true });
    await client.close();
    expect(result.structuredContent).toEqual(expected);
  }
  await Promise.all([local.close(), remote.close()]);
});

test("SIGTERM closes the port, finishes the calls in flight, and waits for no idle connection", async () => {
  const { url, stop } = await started();
  const silent = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => undefined);
  await once(silent, "connect");
  const client = await CLIENTS.current(overHttp(url));
  const drop = await holdWorker(url);
  const overRest = send(`${url}/v1/run`, { commands: ["ECHO finished"] }, { accept: "text/plain" });
  const overMcp = client.call("run_commands", { commands: ["ECHO finished"] });
  await untilPool(url, { queued: 2 });

  const ending = stop("SIGTERM");
  await untilPortCloses(url);
  drop();
  expect(await overRest).toMatchObject({ status: 200, body: "finished\n" });
  expect((await overMcp).text).toContain("--- output\nfinished\n");
  expect((await ending).exitCode).toBe(0);
  await client.close();
});

test("SIGTERM ends a server whose caller has stalled in its upload", async () => {
  const { url, stop } = await started();
  const stalled = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => undefined);
  const headers = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 100\r\nExpect: 100-continue";
  stalled.write(`POST /v1/run HTTP/1.1\r\n${headers}\r\n\r\n{`);
  await once(stalled, "data");
  expect((await stop("SIGTERM")).exitCode).toBe(0);
});

test("a second signal ends a server that is still finishing a call", async () => {
  const { url, stop } = await started();
  await holdWorker(url);
  void stop("SIGTERM");
  await untilPortCloses(url);
  expect(await stop("SIGINT")).toMatchObject({ signal: "SIGINT" });
});

test.each([[["serve", "--port", "0"]], [["mcp"]]])("%j refuses a link out of its overlay", async (args) => {
  const overlay = join(scratchFolder({ "in/a.txt": "", "secret.txt": "secret" }), "in");
  symlinkSync("../secret.txt", join(overlay, "b.txt"));
  const { failed, stderr } = await cli(...args, "--overlay", overlay);
  expect([failed, stderr]).toEqual([true, expect.stringContaining('b.txt" is a link that leads out of the overlay')]);
});

test("the overlay is read on every call, and the log is JSON with neither token nor body", async () => {
  const overlay = scratchFolder();
  const { url, stop } = await started(["--overlay", overlay], "a-token-of-this-test");
  writeFileSync(join(overlay, "late.txt"), "dropped in\r\n");
  const headers = { authorization: "Bearer a-token-of-this-test", accept: "text/plain" };
  expect((await send(`${url}/v1/run`, { commands: ["TYPE LATE.TXT"] }, headers)).body).toBe("dropped in\n");
  expect((await send(`${url}/v1/images`)).status).toBe(401);

  const { stdout, stderr } = await stop();
  expect(stdout).toBe(`Listening on ${url}, with MCP at ${url}/mcp`);
  const entries = stderr.split("\n").map((line) => JSON.parse(line));
  expect(entries.filter(({ msg }) => msg === "request")).toMatchObject([
    { method: "POST", route: "/v1/run", status: 200, result: "completed" },
    { method: "GET", route: "/v1/images", status: 401, result: "unauthorized" },
  ]);
  expect(stderr).not.toMatch(/a-token|LATE/);
});

test("a port in use stops the start with exit code 2", async () => {
  const { port } = new URL((await started()).url);
  expect(await cli("serve", "--port", port)).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: `dos-oracle: Cannot listen on 127.0.0.1:${port}: it is in use. Change --port or --host.`,
  });
});

test.each([
  [["serve", "--port", "0", "--image", "drdos"], 'dos-oracle: No image named "drdos". Installed: freedos.'],
  [["mcp", "--image", "drdos"], 'dos-oracle: No image named "drdos". Installed: freedos.'],
  [["serve", "--workers", "0"], "Give a whole number from 1 to 1024."],
  [["serve", "--port", "http"], "Give a whole number from 0 to 65535."],
])("%j stops the start with exit code 2", async (args, message) => {
  expect(await cli(...args)).toMatchObject({ exitCode: 2, stdout: "", stderr: expect.stringContaining(message) });
});
