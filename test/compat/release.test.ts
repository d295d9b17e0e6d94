import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { kitNamed } from "../../src/assembler/kits.js";
import { machineVersionOf } from "../../src/contract/machine-versions.js";
import { transcriptSchema } from "../../src/contract/transcript.js";
import { createOracle, formatRecording, parseRecording, upgradeSuite } from "../../src/index.js";
import { packagePath } from "../../src/support/paths.js";
import { check, cli, commit, git, oracle, read, record, write } from "../suite/support/project.js";
import { scratchHome } from "../support/scratch.js";
import { enterFrozenProject, enterStoppedProject, frozen, readFrozen } from "./frozen.js";

const REQUIREMENTS = [
  { file: "hang.case.json", message: 'declared "require": {"outcome":"timeout"}' },
  { file: "waits.case.json", message: 'declared "require": {"outcome":"waiting-for-input"}' },
];

/** `edits` are those of `upgrade`. */
const RELEASES = [
  { release: "0.1.0", cases: 10, machine: 1, kit: "1", edits: REQUIREMENTS },
  { release: "0.2.0", cases: 18, machine: 2, kit: "2", edits: REQUIREMENTS },
  { release: "0.3.0", cases: 10, machine: 3, kit: "2", edits: [] },
];

const HOW_TO_GO_ON = 'run "dos-oracle upgrade suite", commit the result, and give --base HEAD';

describe.each(RELEASES)("release $release", ({ release, cases, machine, kit, edits }) => {
  test("the suite that it recorded is green once upgraded, and recording it again rewrites nothing", async () => {
    enterFrozenProject(release);
    expect(await upgradeSuite("suite")).toMatchObject({ ok: true, edits });
    const { provenance } = parseRecording(read("suite/addresses.freedos.transcript"));
    expect([machineVersionOf(provenance.machine), provenance.kit]).toEqual([machine, kitNamed(kit).name]);
    const { results, total } = await check();
    expect([results.filter(({ failure }) => failure), total]).toEqual([[], cases]);
    expect(new Set((await record()).results.map(({ status }) => status))).toEqual(new Set(["unchanged"]));
  });

  test("its transcript still parses, and its request has the same answer and digest", async () => {
    const { request, transcript } = JSON.parse(readFrozen(release, "transcript.json"));
    expect(transcriptSchema.parse(transcript)).toEqual(transcript);
    expect(parseRecording(formatRecording(transcript)).digest).toBe(transcript.digest);
    const { provenance, ...answer } = transcript;
    const { machine, assembler, requestSha256, ...identity } = provenance;
    expect(await oracle.run(request)).toMatchObject({ ...answer, provenance: identity });
  });

  test("an image that it stored is listed and answers", async () => {
    const home = scratchHome();
    const { diskSha256, imageSha256, version } = JSON.parse(readFrozen(release, "store", "names", "stored.json"));
    cpSync(frozen(release, "store"), join(home, "store"), { recursive: true });
    mkdirSync(join(home, "store", "disks"));
    cpSync(packagePath("images", "staged", "freedos.img"), join(home, "store", "disks", `${diskSha256}.img`));
    const own = await createOracle({ home, workers: 0 });
    expect(await own.images.show("stored")).toMatchObject({ imageSha256, version });
    const { output, provenance } = await own.run({ image: "stored", commands: ["VER"] });
    expect([output.trim(), provenance.imageSha256]).toEqual([version, imageSha256]);
    await own.close();
  });
});

describe.each(["0.1.0", "0.2.0"])("release %s, whose recordings need an upgrade", (release) => {
  test("a loop that it stopped says how to go on, and then resumes at its second task", async () => {
    const { loop } = enterStoppedProject(release);
    await upgradeSuite("suite");
    commit();
    expect(await loop()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(HOW_TO_GO_ON) });
    expectSecondTask(await loop("--base", "HEAD"));
  });

  test("its hook session keeps its base and its count of attempts, and says how to go on", async () => {
    const { stderr, exitCode } = await enterStoppedProject(release).hook();
    expect(stderr).toContain(`The base commit ${git("rev-parse", "HEAD").slice(0, 10)} has recordings of an earlier`);
    expect(stderr).toContain(HOW_TO_GO_ON);
    expect(stderr).toContain("That was attempt 2 of 5.");
    expect(exitCode).toBe(2);
  });
});

describe("release 0.3.0", () => {
  const release = "0.3.0";

  test("a loop that it stopped resumes at its second task", async () => {
    expectSecondTask(await enterStoppedProject(release).loop());
  });

  test("its hook session keeps its base and its count of attempts", async () => {
    const { hook } = enterStoppedProject(release);
    write({ "tasks/1-first.md": "Do nothing.\n" });
    commit();
    const { decision, reason } = JSON.parse((await hook()).stdout);
    expect(decision).toBe("block");
    expect(reason).toMatch(/changed: tasks\/1-first.md[^]*That was attempt 2 of 5/);
  });

  test("the base that its gate remembered still protects", async () => {
    const { env } = enterStoppedProject(release);
    cpSync(frozen(release, "git"), ".git", { recursive: true });
    write({ "tasks/1-first.md": "Do nothing.\n" });
    commit();
    const { stdout, exitCode } = await cli(["gate", "suite"], { env });
    expect([stdout, exitCode]).toEqual([expect.stringContaining("changed: tasks/1-first.md"), 1]);
  });

  test("its acceptance holds, and its history gets the next score", async () => {
    enterFrozenProject(release);
    cpSync(frozen(release, "history.json"), "history.json");
    expect((await cli(["check", "suite", "--history", "history.json"])).exitCode).toBe(0);
    const [stored] = JSON.parse(readFrozen(release, "history.json")).scores;
    const next = { time: expect.any(String), passed: 10, accepted: 1, total: 10 };
    expect(JSON.parse(read("history.json")).scores).toEqual([stored, next]);
  });
});

function expectSecondTask({ stdout, stderr, exitCode }) {
  expect(stderr.match(/^\S+: attempt/gm)).toEqual(["2-second.md: attempt"]);
  expect(read("second.txt")).toContain("changed: tasks/1-first.md");
  expect([stdout.split("\n")[0], exitCode]).toEqual(["2 of 2 tasks are done.", 0]);
}
