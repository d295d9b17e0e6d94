import { afterAll, expect, test } from "vitest";
import { KEY_LIST } from "../../src/contract/keys/index.js";
import type { Request } from "../../src/contract/request.js";
import { transcriptSchema } from "../../src/contract/transcript.js";
import { serve } from "../http/serving.js";
import { CLIENTS, overHttp } from "../mcp/clients.js";
import { cli } from "../support/cli.js";
import { scratchFolder } from "../support/scratch.js";

const { url, oracle, close } = await serve();
const client = await CLIENTS.current(overHttp(url));
afterAll(() => client.close().then(close));

/** mov ax, 0B800h; mov es, ax; mov byte [es:0], "Q"; cli; hlt */
const WRITES_AND_HALTS = Buffer.from("b800b88ec026c606000051faf4", "hex");
const HOST_FILES = {
  "probe.asm": '%include "probe.inc"\n%include "more.inc"\nagain: dos 30h\n',
  "more.inc": 'say "included"\n',
  "in.txt": "in\r\n",
  "my.cfg": "SWITCHES=/F /N\n",
  "k.map": " Address         Publics by Value\r\n\r\n 0000:0010       entry\r\n",
  "halt.com": WRITES_AND_HALTS,
};
const exact = (name: keyof typeof HOST_FILES) => ({ base64: Buffer.from(HOST_FILES[name]).toString("base64") });

/** A request, and the command line that spells it. */
const SAMPLES: { request: Request; line: string }[] = [
  {
    request: {
      ...{ image: "freedos", source: HOST_FILES["probe.asm"], includes: { "more.inc": exact("more.inc") }, kit: "2" },
      ...{
        commands: ["PAUSE", "COPY IN.TXT A:"],
        args: "tail",
        input: [{ checkpoint: "a" }, { key: "Enter" }],
        bootInput: "x",
      },
      ...{ files: { "IN.TXT": exact("in.txt") }, bootFiles: { "IN.SYS": exact("in.txt") } },
      ...{
        configSys: HOST_FILES["my.cfg"],
        addConfigSys: HOST_FILES["my.cfg"],
        serialInput: exact("in.txt"),
        printer: "offline",
      },
      ...{ drives: { A: { size: "360K" }, B: null }, collect: ["A:\\*.*"], inspect: ["mcb"] },
      ...{ trace: { interrupts: [0x21] }, debug: { break: ["again"] }, symbols: { "k.map@60": exact("k.map") } },
      ...{ screen: true, screenshot: true, clock: "2001-02-03T04:05:06", timeLimitMs: 5000, encoding: "cp437" },
    },
    line:
      "probe|probe.asm|tail|--image|freedos|--kit|2|--before|PAUSE|--before|COPY IN.TXT A:|--input|\\{checkpoint a}\\{Enter}|" +
      "--boot-input|x|--file|in.txt|--boot-file|in.txt=IN.SYS|--config-sys|my.cfg|--add-config-sys|my.cfg|--serial-input|in.txt|" +
      "--printer|offline|--drive|A=360K|--drive|B=none|--collect|A:\\*.*|--inspect|mcb|--trace-int|21|--break|again|" +
      "--symbols|k.map@60|--screen|--screenshot|s.png|--clock|2001-02-03T04:05:06|--time-limit|5000|--encoding|cp437",
  },
  {
    request: { program: { name: "HALT.COM", ...exact("halt.com") }, launch: "direct", loadSegment: 0x3000 },
    line: "exec|halt.com|--launch|direct|--load-segment|3000",
  },
];

function formOf(request: Request): FormData {
  const form = new FormData();
  const blob = ({ base64 }: { base64: string }) => new Blob([Buffer.from(base64, "base64")]);
  for (const [name, { form: kind }] of KEY_LIST.filter(([name]) => name in request)) {
    const value = request[name] as never;
    if (kind === "uploads")
      for (const [file, bytes] of Object.entries(value)) form.append(name, blob(bytes as never), file);
    else if (kind === "program" || kind === "content") form.append(name, blob(value), request.program?.name ?? name);
    else {
      const items: unknown[] = Array.isArray(value) && kind !== "keys" ? value : [value];
      for (const item of items) form.append(name, typeof item === "string" ? item : JSON.stringify(item));
    }
  }
  return form;
}

/** No flag asks for these. */
const FOR_PROGRAMS = { commands: ["VER"], debug: { calls: true, effects: true } };

test("the samples use every key of a request and of a transcript", async () => {
  const keysOf = (objects: object[]) => [...new Set(objects.flatMap(Object.keys))].sort();
  const requests = SAMPLES.map(({ request }) => request);
  expect(keysOf(requests)).toEqual(KEY_LIST.map(([name]) => name).sort());
  const transcripts = await Promise.all([...requests, FOR_PROGRAMS].map((request) => oracle.run(request)));
  expect(keysOf(transcripts)).toEqual(keysOf([transcriptSchema.shape]));
});

test.each(SAMPLES)(
  "sample %# has one transcript as a form, over MCP and from flags with --server",
  async ({ request, line }) => {
    const expected = await oracle.run(request);
    expect(await (await fetch(`${url}/v1/run`, { method: "POST", body: formOf(request) })).json()).toEqual(expected);
    const tool = request.program ? "run_program" : "run_probe";
    expect((await client.call(tool, { ...request, json: true })).structuredContent).toEqual(expected);
    const { stdout } = await cli([...line.split("|"), "--server", url, "--json"], { cwd: scratchFolder(HOST_FILES) });
    expect(JSON.parse(stdout)).toEqual(expected);
  },
);
