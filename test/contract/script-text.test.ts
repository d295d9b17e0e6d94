import { expect, test } from "vitest";
import { inputFromFlag } from "../../src/contract/keys/drive-flags.js";
import type { HostFiles } from "../../src/contract/keys/flags.js";
import { parseRequest } from "../../src/contract/parse.js";

const parse = (text: string) => inputFromFlag(text, {} as HostFiles);

test("each item of a script has an escape", async () => {
  const text = String.raw`\{waitFor C:\new dir: }a\n\{wait 500}\{hold Ctrl+Alt 200}\{mouse -3 4 left}\{F1}\{checkpoint the end}\\{wait 1}`;
  expect(await parse(text)).toEqual([
    { waitFor: "C:\\new dir: " },
    "a\n",
    { wait: 500 },
    { key: "Ctrl+Alt", holdMs: 200 },
    { mouse: { dx: -3, dy: 4, buttons: ["left"] } },
    { key: "F1" },
    { checkpoint: "the end" },
    "\\{wait 1}",
  ]);
});

test.each([
  "wait",
  "wait 1s",
  "wait -1",
  "waitFor",
  "hold Alt",
  "hold Nokey 5",
  "mouse 1",
  "mouse 1 2 middle",
  "checkpoint",
])("\\{%s} is refused with its form", (item) =>
  expect(parse(`\\{${item}}`)).rejects.toThrow(`Give it as \\{${item.split(" ")[0]} `),
);

test.each([
  [[{ checkpoint: "a" }, { checkpoint: "A" }], "twice"],
  [[{ wait: 3_000_000 }, { key: "Alt", holdMs: 700_000 }], "ms of waiting"],
  [Array.from({ length: 101 }, (_, index) => ({ checkpoint: `c${index}` })), "checkpoints"],
  [[{ waitFor: "a", wait: 1 }], '{ "waitFor": "TEXT" }'],
])("a script that breaks a rule is refused: %#", (input, message) => {
  expect(() => parseRequest({ commands: ["VER"], input })).toThrow(message);
});
