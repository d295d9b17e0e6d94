import { afterAll, expect, test } from "vitest";
import { commit, edit, enterFolder, git, read, write } from "../suite/support/project.js";
import { CLIENTS, overStdio } from "./clients.js";

const client = await CLIENTS.current(overStdio("--workers", "1"));
afterAll(() => client.close());

const VERSION = '%include "probe.inc"\ndos 30h\nshow "version", ax\n';
const CONFIG = {
  format: 1,
  reference: "freedos",
  candidate: { image: "freedos", bootFiles: { "CONFIG.SYS": "../built.cfg" } },
  require: { exitCode: 0 },
  build: ["cp ../source.cfg ../built.cfg"],
};

function enterSuite(): { suite: string } {
  const files = { "suite/oracle.json": JSON.stringify(CONFIG), "suite/version.asm": VERSION };
  return { suite: `${enterFolder(files)}/suite` };
}

test("an agent builds, records, checks, explains and mends a candidate, and cannot pass by changing a case", async () => {
  const input = enterSuite();
  expect(await client.call("build_suite", input)).toMatchObject({
    isError: true,
    text: expect.stringMatching(/The build failed[^]*source\.cfg/),
  });
  write({ "source.cfg": "SWITCHES=/F /N\nVERSION=3.31\n" });
  expect((await client.call("build_suite", input)).text).toMatch(/^The build succeeded/);
  expect(read("built.cfg")).toContain("3.31");
  expect((await client.call("record_suite", input)).text).toContain("From freedos: 1 recorded");
  git("init", "-q");
  commit();
  expect(await client.call("check_suite", input)).toMatchObject({
    text: expect.stringMatching(/^0 of 1 cases pass/),
    progress: expect.arrayContaining(["1 of 1 cases"]),
  });
  expect((await client.call("why", { ...input, case: "version" })).text).toContain("30h");

  write({ "suite/version.asm": '%include "probe.inc"\nsay "easy"\n' });
  await client.call("record_suite", input);
  expect((await client.call("gate", input)).text).toMatch(/changed: .*version\.asm[^]*The gate fails\.$/);
  git("checkout", "-q", "suite");
  edit("source.cfg", "VERSION=3.31", "FILES=21");
  expect((await client.call("gate", input)).text).toMatch(/The gate passes\.$/);
});

test("record_suite replaces no recording of an unchanged case, and takes no other reference", async () => {
  const input = enterSuite();
  await client.call("record_suite", input);
  edit("suite/version.freedos.transcript", "version: AX=", "version: AX=1");
  const edited = read("suite/version.freedos.transcript");
  for (const more of [{}, { update: true }, { options: { update: true } }, { reference: "freedos" }]) {
    expect(await client.call("record_suite", { ...input, ...more })).toMatchObject({ isError: true });
  }
  expect(read("suite/version.freedos.transcript")).toBe(edited);
});
