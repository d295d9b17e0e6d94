import { afterAll, describe, expect, test } from "vitest";
import { transcriptSchema } from "../../src/contract/transcript.js";
import { prefersText } from "../../src/http/plain-text.js";
import { stopLines, stopListLines } from "../../src/report/stop-text.js";
import { holdWorker, refusalOf, send, serve, untilPool } from "./serving.js";

const { url, oracle, close } = await serve({ maxQueue: 1 });
afterAll(close);

const TEXT = { accept: "text/plain" };
const PRINTS_A = "org 100h\nmov ah, 2\nmov dl, 'A'\nint 21h\n";

describe("answers", () => {
  test("a guest that hangs is a 200, with the library's transcript", async () => {
    const request = { source: `${PRINTS_A}cli\nhlt\n` };
    const { status, body } = await send(`${url}/v1/run`, request);
    expect(status).toBe(200);
    expect(transcriptSchema.parse(JSON.parse(body))).toMatchObject({ outcome: "halted", output: "A" });
    expect(JSON.parse(body)).toEqual(await oracle.run(request));
  });

  test("as text, a completed run is its output alone, with the verdict in headers", async () => {
    const request = { source: `${PRINTS_A}mov ax, 4C07h\nint 21h\n` };
    expect(await send(`${url}/v1/run`, request, TEXT)).toMatchObject({
      body: "A",
      headers: {
        "content-type": "text/plain; charset=utf-8",
        "dos-oracle-outcome": "completed",
        "dos-oracle-exit-code": "7",
        "dos-oracle-digest": (await oracle.run(request)).digest,
      },
    });
  });

  test("as text, any other outcome says so after the output", async () => {
    const request = { source: `${PRINTS_A}cli\nhlt\n` };
    const { detail } = await oracle.run(request);
    expect((await send(`${url}/v1/run`, request, TEXT)).body).toBe(`A\n[halted: ${detail}]\n`);
  });

  test("as text, a request with debug gets the post-mortem too, from a run and from a diff", async () => {
    const request = { source: `${PRINTS_A}cli\nhlt\n`, debug: {} };
    const { detail, postMortem, stops } = await oracle.run(request);
    const lines = stopLines(postMortem!, "Post-mortem").join("\n");
    const before = `A\n--- stops\n${stopListLines(stops!).join("\n")}\n`;
    expect((await send(`${url}/v1/run`, request, TEXT)).body).toBe(`${before}${lines}\n[halted: ${detail}]\n`);
    const question = { ...request, images: ["freedos", "freedos"] };
    const [own, note] = [lines.replace("Post-mortem", "Post-mortem of freedos"), `[freedos: halted: ${detail}]\n`];
    expect((await send(`${url}/v1/diff`, question, TEXT)).body).toContain(`${own}\n${own}\n${note}${note}`);
    expect((await send(`${url}/v1/diff`, { ...question, debug: undefined }, TEXT)).body).not.toContain("Post-mortem");
  });

  test.each([
    ["text/plain", true],
    ["TEXT/*, */*", true],
    ["text/plain; charset=ISO-8859-1", true],
    ["text/plain; charset=utf-8; q=0.5, */*", false],
    ["application/json;q=0.5, text/plain; charset=utf-8", true],
    ["application/json, text/plain, */*", false],
    ["text/plain, application/json", false],
    ["text/plain;q=0.5, */*", false],
    ["text/plain;q=0", false],
    ["*/*", false],
  ])("for Accept: %s, text is %s", (accept, expected) => {
    expect(prefersText(accept)).toBe(expected);
  });

  test("diff, assemble and images answer as the library does", async () => {
    const json = async (path: string, body?: object) => JSON.parse((await send(url + path, body)).body);
    const question = { images: ["freedos", "freedos"], commands: ["VER"] };
    expect(await json("/v1/diff", question)).toEqual(await oracle.diff(question));
    expect((await send(`${url}/v1/diff`, question, TEXT)).body).toBe("The images agree.\n");
    expect(await json("/v1/assemble", { source: "ret" })).toEqual({ base64: "ww==", diagnostics: [] });
    expect(await json("/v1/images")).toEqual(await oracle.images.list());
  });

  test("the OpenAPI document has every endpoint, with the contract's schemas", async () => {
    const { openapi, paths } = JSON.parse((await send(`${url}/openapi.json`)).body);
    expect(openapi).toBe("3.1.0");
    expect(Object.keys(paths).join(" ")).toBe(
      "/v1/run /v1/diff /v1/assemble /v1/fuzz /v1/batch /v1/images /healthz /metrics /openapi.json /mcp",
    );
    const { requestBody, responses } = paths["/v1/run"].post;
    expect(requestBody.content["application/json"].schema).toMatchObject({
      additionalProperties: false,
      properties: { timeLimitMs: { type: "integer", maximum: 3_600_000 } },
    });
    expect(Object.keys(responses[200].content["application/json"].schema.properties)).toEqual(
      Object.keys(transcriptSchema.shape),
    );
  });
});

describe("a busy server", () => {
  test("refuses a call beyond the queue with 429, and a dropped connection frees the worker", async () => {
    const drop = await holdWorker(url);
    const waiting = send(`${url}/v1/run`, { commands: ["ECHO served"] }, TEXT);
    await untilPool(url, { running: 1, queued: 1 });

    const refused = await send(`${url}/v1/run`, { commands: ["VER"] });
    expect(refusalOf(refused)).toMatchObject({ status: 429, code: "busy" });
    expect(refused.headers["retry-after"]).toBe("1");

    drop();
    expect((await waiting).body).toBe("served\n");
    const metrics = (await send(`${url}/metrics`)).body.split("\n");
    expect(metrics).toEqual(
      expect.arrayContaining([
        'dos_oracle_http_requests_total{route="/v1/run",status="429"} 1',
        'dos_oracle_http_requests_total{route="/v1/run",status="499"} 1',
        'dos_oracle_call_seconds_count{call="run",result="aborted"} 1',
        "dos_oracle_queued 0",
      ]),
    );
  });

  test("gives up the place in the queue of a caller that leaves", async () => {
    const drop = await holdWorker(url);
    const leaver = new AbortController();
    send(`${url}/v1/run`, { commands: ["VER"] }, {}, leaver.signal).catch(() => undefined);
    await untilPool(url, { queued: 1 });
    leaver.abort();
    await untilPool(url, { running: 1, queued: 0 });
    drop();
    await untilPool(url, { running: 0 });
  });
});
