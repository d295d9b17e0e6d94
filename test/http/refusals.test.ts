import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Fastify from "fastify";
import { afterAll, describe, expect, test } from "vitest";
import { LIMITS } from "../../src/contract/limits.js";
import { parseJsonBody } from "../../src/http/json-body.js";
import { guardRequests } from "../../src/http/guard.js";
import { startServer } from "../../src/http/server.js";
import { refusalOf, send, serve } from "./serving.js";

const TOKEN = "a-token-of-this-test";
const AUTHORIZED = { authorization: `Bearer ${TOKEN}` };
const VER = { commands: ["VER"] };

const { url, oracle, close } = await serve({}, { token: TOKEN, allowedHosts: ["dos.example"] });
afterAll(close);

async function refusal(body: object | string | undefined, headers = {}, path = "/v1/run"): Promise<object> {
  return refusalOf(await send(url + path, body, { ...AUTHORIZED, ...headers }));
}

describe("the token", () => {
  const remedy = 'Send the server\'s DOS_ORACLE_TOKEN as "Authorization: Bearer <token>", or set it for --server.';

  test.each(["wrong", TOKEN.slice(0, -1), `${TOKEN}x`])("%s is wrong", async (token) => {
    expect(await refusal(VER, { authorization: `Bearer ${token}` })).toEqual({
      status: 401,
      code: "unauthorized",
      message: `The token is wrong. ${remedy}`,
    });
  });

  test.each(["/v1/images", "/metrics", "/openapi.json", "/mcp", "/nowhere"])("is needed for %s", async (path) => {
    const answer = await send(url + path);
    expect(refusalOf(answer)).toEqual({
      status: 401,
      code: "unauthorized",
      message: `This server needs a token. ${remedy}`,
    });
    expect(answer.headers["www-authenticate"]).toBe("Bearer");
  });

  test("is not needed for /healthz", async () => {
    expect(JSON.parse((await send(`${url}/healthz`)).body).status).toBe("ok");
  });

  test("is needed to listen off loopback", async () => {
    await expect(startServer(oracle, { host: "0.0.0.0", port: 0 })).rejects.toThrow(
      "Other machines can reach 0.0.0.0, so serving there needs a token. Set DOS_ORACLE_TOKEN, or leave out --host.",
    );
  });
});

describe("Host and Origin", () => {
  test.each([
    ["Origin", "https://other.example", "/v1/run"],
    ["Origin", "http://localhost.other.example", "/mcp"],
    ["Origin", "null", "/v1/run"],
    ["Host", "other.example", "/v1/run"],
    ["Host", "127.0.0.1.other.example:8086", "/mcp"],
  ])("%s: %s is forbidden on %s", async (header, value, path) => {
    expect(await refusal(VER, { [header]: value }, path)).toEqual({
      status: 403,
      code: "forbidden",
      message: `The ${header} "${value}" is not this machine. To accept it, start the server with --allow-host.`,
    });
  });

  test.each(["localhost:3000", "[::1]:8086", "DOS.example"])("%s is accepted in both", async (name) => {
    const headers = { ...AUTHORIZED, host: name, origin: `http://${name}` };
    expect((await send(`${url}/v1/images`, undefined, headers)).status).toBe(200);
  });

  test("off loopback any Host is accepted, but no foreign Origin", async () => {
    const app = Fastify().get("/", async () => "served");
    guardRequests(app, { address: "0.0.0.0", token: TOKEN, allowedHosts: [] });
    const ask = (headers: object) => app.inject({ url: "/", headers: { ...AUTHORIZED, ...headers } });
    expect((await ask({ host: "replica-7" })).body).toBe("served");
    expect((await ask({ origin: "https://other.example" })).json().code).toBe("forbidden");
  });
});

describe("a body", () => {
  test("over the limit is refused, and the sender gets to read that", async () => {
    expect(await refusal(" ".repeat(LIMITS.bodyBytes + 1))).toEqual({
      status: 413,
      code: "too-large",
      message: "The body is over the limit of 50331648 bytes. Send fewer files.",
    });
  });

  test("over the limit is refused when its length is not announced", async () => {
    const chunked = { "transfer-encoding": "chunked" };
    expect(await refusal(" ".repeat(LIMITS.bodyBytes + 1), chunked)).toMatchObject({ status: 413, code: "too-large" });
  });

  test("of malformed JSON is refused", async () => {
    expect(await refusal('{"commands": [')).toEqual({
      status: 400,
      code: "invalid-request",
      message:
        "The body is not JSON: Unexpected end of JSON input. In JSON, the backslash of a DOS path is written twice.",
    });
  });

  test("that is not UTF-8 is refused as that", () => {
    expect(() => parseJsonBody(Buffer.from('{"args": "é"}', "latin1"))).toThrow("The body is not UTF-8 text.");
  });

  test.each(["null", "[]", '"VER"', ""])("that is %j is refused", async (body) => {
    expect(await refusal(body)).toMatchObject({ status: 400, code: "invalid-request" });
  });

  test("of another type is told what to send", async () => {
    expect(await refusal(VER, { "content-type": "application/x-www-form-urlencoded" })).toEqual({
      status: 400,
      code: "invalid-request",
      message:
        "The Content-Type is application/x-www-form-urlencoded. " +
        "Send application/json, or multipart/form-data as curl -F does.",
    });
  });

  test.each(["comands", "path", "overlay", "disk"])('with the unknown key "%s" is refused', async (key) => {
    expect(await refusal({ ...VER, [key]: "." })).toEqual({
      status: 400,
      code: "invalid-request",
      message: expect.stringContaining(`The request has the unknown key "${key}". Remove it. The keys are: image, `),
    });
  });
});

test("an unknown image is a 404 that lists those there are", async () => {
  expect(await refusal({ ...VER, image: "drdos" })).toEqual({
    status: 404,
    code: "unknown-image",
    message: 'No image named "drdos". Installed: freedos. Add one with: dos-oracle image import <name> <file>...',
  });
});

test("an unknown URL is a 404 that lists the endpoints", async () => {
  expect(await refusal(undefined)).toMatchObject({
    status: 404,
    message: expect.stringContaining("There is no GET /v1/run. The endpoints are: POST /v1/run, POST /v1/diff, "),
  });
});

describe("a file of the host", () => {
  const path = join(process.env.DOS_ORACLE_HOME ?? "", "private.inc");
  writeFileSync(path, "ret\n");

  test.each([
    ["incbin", "/v1/run"],
    ["incbin", "/v1/assemble"],
    ["%include", "/v1/run"],
  ])("is not found by %s at %s", async (directive, endpoint) => {
    expect(await refusal({ source: `org 100h\n${directive} "${path}"\n` }, {}, endpoint)).toMatchObject({
      status: 422,
      code: "assembly-failed",
      diagnostics: [{ severity: "error", file: "probe.asm", line: 2, message: expect.stringContaining(path) }],
    });
  });

  test("is not an image", async () => {
    expect(await refusal({ ...VER, image: path })).toMatchObject({ status: 404, code: "unknown-image" });
  });
});
