import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { afterAll, expect, test } from "vitest";
import { refusalOf, send, serve } from "./serving.js";

const { url, oracle, close } = await serve();
afterAll(close);

type Field = [name: string, value: string | File];

const file = (name: string, content: string | Uint8Array): File => new File([content], name);

async function post(fields: Field[], path = "/v1/run"): Promise<{ status: number; body: string }> {
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  const response = await fetch(url + path, { method: "POST", body });
  return { status: response.status, body: await response.text() };
}

async function tarOf(files: Record<string, string>): Promise<File> {
  const tar = pack();
  for (const [name, content] of Object.entries(files)) tar.entry({ name }, content);
  tar.finalize();
  return file("files.tgz", gzipSync(await buffer(tar)));
}

test.each([
  ["source", "a.asm", "mov dl, '\x82'\nmov ah, 2\nint 21h\nret"],
  ["program", "A.BAT", "@ECHO \x82"],
  ["commands", "a.txt", "ECHO \x82"],
])("an uploaded %s that is not UTF-8 is refused, until the form names its encoding", async (name, filename, text) => {
  const upload: Field = [name, file(filename, Buffer.from(text, "latin1"))];
  expect(await post([upload])).toEqual({ status: 400, body: expect.stringContaining(`Line 1 of ${filename} is not`) });
  expect(JSON.parse((await post([upload, ["encoding", "cp437"]])).body).output.trim()).toBe("é");
});

test("a form gives the transcript of the JSON that it spells", async () => {
  const source = 'org 100h\n%include "exit.inc"\n';
  const { body } = await post([
    ["source", file("my probe.asm", `\uFEFF${source}\x1a`)],
    ["includes", file("exit.inc", "mov ax, 4C05h\r\nint 21h\r\n")],
    ["files", file("data/all.bin", Uint8Array.of(0, 10, 255))],
    ["args", "a b"],
    ["collect", "DATA\\*.*"],
    ["collect", "*.TXT"],
    ["screen", "true"],
    ["timeLimitMs", "500"],
  ]);
  const expected = await oracle.run({
    source,
    includes: { "exit.inc": "mov ax, 4C05h\nint 21h\n" },
    files: { "DATA\\ALL.BIN": { base64: "AAr/" } },
    args: "a b",
    collect: ["DATA\\*.*", "*.TXT"],
    screen: true,
    timeLimitMs: 500,
  });
  expect(JSON.parse(body)).toEqual(expected);
  expect(expected).toMatchObject({ exitCode: 5, files: { "DATA\\ALL.BIN": { base64: "AAr/" } } });
});

test("a tar is unpacked on C:, an uploaded file wins over it, and a batch file with LF runs", async () => {
  const { body } = await post([
    ["program", file("show.bat", "@ECHO OFF\nTYPE A.TXT\nTYPE SUB\\B.TXT\n")],
    ["overlay", await tarOf({ "a.txt": "tar's A\r\n", "sub/b.txt": "tar's B\r\n" })],
    ["files", file("a.txt", "own A\r\n")],
  ]);
  expect(JSON.parse(body).output.trim()).toBe("own A\ntar's B");
});

test("an uploaded source with characters that code page 437 lacks is the same question as in JSON", async () => {
  for (const source of ["ret ; →\n", 'ret\ndb "→"\n']) {
    const { body } = await post([["source", file("probe.asm", source)]]);
    expect(body).toBe((await send(`${url}/v1/run`, { source })).body);
  }
});

test("a form of too many parts is refused before it is parsed", async () => {
  const body = `${"--x\r\nnot a part\r\n".repeat(10_001)}--x--\r\n`;
  const answer = await send(`${url}/v1/run`, body, { "content-type": 'multipart/form-data; boundary="x"' });
  expect(refusalOf(answer)).toEqual({
    status: 413,
    code: "too-large",
    message: 'The form has over 10000 parts. Send the files as a tar, in "overlay".',
  });
});

test.each([
  ["an unquoted name", "", "name=files; filename=a.txt"],
  ["filename*", "", "name=\"files\"; filename*=UTF-8''%61.txt"],
  ["filename first", "", 'filename="a.txt"; name="files"'],
  ["a preamble", "This is a form.\r\n", 'name="files"; filename="a.txt"'],
  ["a backslash in its filename", "", 'name="files"; filename="C:\\a.txt"'],
])("a form with %s is read", async (_, preamble, parameters) => {
  const part = (disposition: string, value: string) =>
    `--x\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${value}\r\n`;
  const body = `${preamble}${part("name=commands", "TYPE A.TXT")}${part(parameters, "read")}--x--\r\nAn epilogue.`;
  const headers = { "content-type": "multipart/form-data; boundary=x", accept: "text/plain" };
  expect((await send(`${url}/v1/run`, body, headers)).body).toBe("read");
});

test("blanks after a boundary are passed over", async () => {
  const part = (line: string) => `--x \t\r\nContent-Disposition: form-data; name=commands\r\n\r\n${line}\r\n`;
  const headers = { "content-type": "multipart/form-data; boundary=x", accept: "text/plain" };
  expect((await send(`${url}/v1/run`, `${part("ECHO 1")}${part("ECHO 2")}--x-- `, headers)).body).toBe("1\n2\n");
});

test.each(["mcb, psp", '["mcb", "psp"]'])("inspect may be sent as %s", async (names) => {
  const { body } = await post([
    ["source", "ret"],
    ["inspect", names],
  ]);
  expect(Object.keys(JSON.parse(body).inspect)).toEqual(["mcb", "psp"]);
});

test("assemble takes its own keys in a form", async () => {
  const { body } = await post(
    [
      ["source", "db N"],
      ["defines", '{ "N": "65" }'],
      ["listing", "true"],
    ],
    "/v1/assemble",
  );
  expect(JSON.parse(body)).toMatchObject({ base64: "QQ==", listing: expect.stringContaining("db N") });
});

test("a part with no name that can be read is refused, not passed over", async () => {
  const body = '--x\r\nContent-Disposition: form-data; name="commands"\r\n\r\nVER\r\n--x\r\nA: b\r\n\r\nc\r\n--x--';
  const answer = await send(`${url}/v1/run`, body, { "content-type": "multipart/form-data; boundary=x" });
  expect(refusalOf(answer)).toMatchObject({ status: 400, message: expect.stringContaining("not a multipart form") });
});

test("diff takes a form too", async () => {
  const images: Field = ["images", "freedos"];
  const { body } = await post([images, images, ["commands", "VER"]], "/v1/diff");
  expect(JSON.parse(body)).toMatchObject({ agree: true, patch: "" });
});

test.each<[Field[], string]>([
  [
    [["overlay", "fixtures"]],
    '"overlay" must be an upload: the server reads no path. With curl, write -F overlay=@FILE.',
  ],
  [[["path", "probe.asm"]], 'The form has the unknown field "path". Remove it. The fields are: image, '],
  [[["screen", "yes"]], '"screen": Invalid input: expected boolean, received string.'],
  [[["overlay", file("files.tar", "text")]], "The tar is not a whole tar ("],
  [[["files", file("../up.txt", "")]], '"../up.txt"'],
  [
    [
      ["image", "freedos"],
      ["image", "freedos"],
    ],
    'The form has "image" more than once. Send it once.',
  ],
  [
    [
      ["files", file("a.txt", "1")],
      ["files", file("a.txt", "2")],
    ],
    'The form has two "files" named "a.txt". Rename one.',
  ],
])("bad form %# is refused", async (fields, message) => {
  expect(refusalOf(await post([["commands", "VER"], ...fields]))).toEqual({
    status: 400,
    code: "invalid-request",
    message: expect.stringContaining(message),
  });
});

test("a form that is cut short is refused", async () => {
  const body = '--x\r\nContent-Disposition: form-data; name="commands"\r\n\r\nVE';
  expect(refusalOf(await send(`${url}/v1/run`, body, { "content-type": "multipart/form-data; boundary=x" }))).toEqual({
    status: 400,
    code: "invalid-request",
    message: "The body is not a multipart form. Let the client write Content-Type and its boundary itself.",
  });
});

test("an uploaded disk goes in its drive, with the other keys that drives gives it", async () => {
  const made = await oracle.run({
    commands: ["VER"],
    drives: { A: { size: "360K", files: { F: "on A\n" } } },
    collect: ["A:"],
  });
  const { base64 } = made.files["A:"]!;
  const form = new FormData();
  form.append("commands", "TYPE A:F");
  form.append("drives", '{ "A": { "readOnly": true }, "B": null }');
  form.append("drives.A", new Blob([Buffer.from(base64, "base64")]), "disk.img");
  const transcript = await (await fetch(`${url}/v1/run`, { method: "POST", body: form })).json();
  expect(transcript).toMatchObject({ output: "on A\n" });
  expect(transcript).toEqual(
    await oracle.run({ commands: ["TYPE A:F"], drives: { A: { base64, readOnly: true }, B: null } }),
  );
});

test.each([
  ['["a",{"key":"F1"}]', ["a", { key: "F1" }]],
  ["[1]{", "[1]{"],
])("the field input=%s gives the keys %j", async (field, input) => {
  const { body } = await post([
    ["commands", "PAUSE"],
    ["input", field],
  ]);
  expect(JSON.parse(body)).toEqual(await oracle.run({ commands: ["PAUSE"], input }));
});
