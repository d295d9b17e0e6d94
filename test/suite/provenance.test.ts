import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { correctionsSince, MACHINE_NAME, MACHINE_VERSION } from "../../src/contract/machine-versions.js";
import type { Oracle } from "../../src/contract/oracle.js";
import { checkSuite, formatCheck, loadSuite, readRecording, recordSuite, requestOf } from "../../src/suite/index.js";
import { check, edit, enterProject, failures, oracle, read, record, write } from "./support/project.js";

const RECORDING = "suite/year.freedos.transcript";
const RELEASED_MACHINE = "v86 0.5.462, SeaBIOS 1.16.2, behaviour 1";
const failureOf = async (filter: string) => (await check({ filter })).results[0]?.failure;

/** Records a case as a machine would that gave another answer to the same request: its clock is a year ahead. */
async function recordOn(machine: string, options: object = {}): Promise<void> {
  await enterProject();
  write({
    "suite/year.asm": "mov ah, 2Ah\nint 21h\nmov al, cl\nmov ah, 4Ch\nint 21h",
    "suite/year.case.json": JSON.stringify(options),
  });
  const other: Oracle = {
    ...oracle,
    async run(request, call) {
      const { provenance } = await oracle.run(request, call);
      const transcript = await oracle.run({ ...request, clock: "1993-01-01T00:00:00" }, call);
      return { ...transcript, provenance: { ...provenance, machine } };
    },
  };
  await recordSuite(other, loadSuite("suite"), { filter: "year" });
}

describe("another answer on another machine", () => {
  test.each([{}, { screen: true, files: { "A.TXT": "a" }, collect: ["A.TXT"] }])(
    "is machine-changed, with the corrections, until --update accepts it: %j",
    async (options) => {
      await recordOn(RELEASED_MACHINE, options);
      const failure = await failureOf("year");
      expect(failure).toMatchObject({ kind: "machine-changed", diff: expect.stringContaining("+exit: 200") });
      for (const text of [...correctionsSince(1), "record suite --update"]) expect(failure?.message).toContain(text);
      expect(failure?.message).not.toContain("edited");
      expect((await record()).ok).toBe(false);
      await record({ update: true });
      expect([await failures(), readRecording(RECORDING)?.provenance.machine]).toEqual([{}, MACHINE_NAME]);
    },
  );

  test("asks for an upgrade if that machine is newer", async () => {
    await recordOn(MACHINE_NAME.replace(/\d+$/, String(MACHINE_VERSION + 1)));
    const failure = await failureOf("year");
    expect(failure).toMatchObject({ kind: "machine-changed", message: expect.stringContaining("Upgrade dos-oracle") });
    expect(failure?.message).not.toContain("--update");
  });

  test.each([
    ["exit: 201", "exit: 202"],
    [/digest: ./, "digest: x"],
    ["---\n", "---\nmore\n"],
  ])("is still an edit where the text and the digest disagree: %s", async (from, to) => {
    await recordOn(RELEASED_MACHINE);
    edit(RECORDING, from, to);
    expect(await failureOf("year")).toMatchObject({
      kind: "reference-differs",
      message: expect.stringMatching(/^The recording was edited/),
    });
  });
});

test("a header may have unknown keys anywhere, its keys in any order, and blanks at the ends of its lines", async () => {
  await enterProject();
  const path = "suite/verify.freedos.transcript";
  const [header = "", output] = read(path).split("---\n");
  const lines = ["reviewed-by: a person", ...header.trimEnd().split("\n").reverse(), "note:", "---"];
  write({ [path]: `${lines.map((line) => `${line} \t\n`).join("")}${output}` });
  expect(await failures()).toEqual({});
  edit(path, "verify=0", "verify=0 ");
  expect(await failures()).toEqual({ "verify.asm": "reference-differs" });
});

describe("the kit", () => {
  const PROBE = '%include "probe.inc"\nret\n';
  const KIT_RECORDING = "suite/kit.freedos.transcript";
  const kitOfRecording = () => readRecording(KIT_RECORDING)?.provenance.kit;

  test("is named in a recording, which keeps it until the case changes", async () => {
    await enterProject();
    write({ "suite/kit.asm": PROBE });
    await record();
    const current = (await oracle.run({ source: PROBE })).provenance.kit;
    expect(read(KIT_RECORDING)).toContain(`\nkit: ${current}\n`);
    write({ "suite/kit.case.json": '{ "kit": "1" }' });
    rmSync(KIT_RECORDING);
    await record();
    rmSync("suite/kit.case.json");
    const first = kitOfRecording();
    expect(first).toMatch(/^1-/);

    const kits: unknown[] = [];
    const watching: Oracle = { ...oracle, run: (request, call) => (kits.push(request.kit), oracle.run(request, call)) };
    const suite = loadSuite("suite");
    expect((await checkSuite(watching, suite, { filter: "kit" })).ok).toBe(true);
    expect([...kits, (await requestOf(suite, suite.cases[1]!)).kit]).toEqual([first, first, first]);
    await record({ update: true });
    expect(kitOfRecording()).toBe(first);
    edit("suite/kit.asm", "ret", "nop\nret");
    await record();
    expect(kitOfRecording()).toBe(current);
  });

  test("that this release lacks fails the case, which is not asked with another", async () => {
    await enterProject();
    write({ "suite/kit.asm": PROBE });
    await record();
    edit(KIT_RECORDING, /kit: .*/, "kit: 99-000000000000");
    expect(formatCheck(await check({ filter: "kit" }))).toMatch(/The case cannot be asked\. .*99/);
  });
});
