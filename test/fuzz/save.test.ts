import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import type { Finding } from "../../src/contract/fuzz.js";
import { saveFindings } from "../../src/fuzz/save.js";
import { enterFolder, oracle, write } from "../suite/support/project.js";

const source = "ret\n";
const finding: Finding = { title: "", name: "bug", cause: "", source, reference: "", candidate: "", alsoIn: [] };

async function save(): Promise<string | undefined> {
  const report = { seed: 1, cases: 1, calls: 1, findings: [finding], known: [], warnings: [] };
  return (await saveFindings(oracle, { ...report, stoppedBy: "cases" }, { out: "found" })).findings[0]?.file;
}

test.each(["bug.bat", "BUG.ASM", "Bug.Case.JSON", "bug.freedos.transcript", "bug.freedos.accepted"])(
  "a finding does not take the name of %s",
  async (name) => {
    enterFolder({ [`found/${name}`]: "mine" });
    expect(await save()).toBe("found/bug-2.asm");
  },
);

test("a finding is not written through a link", async () => {
  enterFolder({ "found/other.asm": "" });
  symlinkSync("../outside", "found/bug.asm");
  expect(await save()).toBe("found/bug-2.asm");
});

test("a finding that is there already keeps its name", async () => {
  enterFolder();
  await save();
  write({ "found/bug.freedos.transcript": "" });
  expect(await save()).toBe("found/bug.asm");
});
