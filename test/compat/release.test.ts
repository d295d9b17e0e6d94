import { cpSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { kitNamed } from "../../src/assembler/kits.js";
import { machineVersionOf } from "../../src/contract/machine-versions.js";
import { transcriptSchema } from "../../src/contract/transcript.js";
import { createOracle, formatRecording, parseRecording, upgradeSuite } from "../../src/index.js";
import { sha256 } from "../../src/support/hash.js";
import { packagePath } from "../../src/support/paths.js";
import { check, cli, commit, enterFolder, git, oracle, read, record, write } from "../suite/support/project.js";
import { scratchHome } from "../support/scratch.js";

/** `version` is that of the release's machine, and of its kit. */
const RELEASES = [
  { release: "0.1.0", cases: 10, version: 1 },
  { release: "0.2.0", cases: 18, version: 2 },
];

const HOW_TO_GO_ON = 'run "dos-oracle upgrade suite", commit the result, and give --base HEAD';

describe.each(RELEASES)("release $release", ({ release, cases, version }) => {
  const frozen = (...parts: string[]) => packagePath("test", "compat", release, ...parts);
  const readFrozen = (...parts: string[]) => readFileSync(frozen(...parts), "utf8");

  function enterFrozenProject(): string {
    const folder = enterFolder();
    cpSync(frozen("project"), folder, { recursive: true });
    return folder;
  }

  /** The project as the loop and the hook left it: its base commit, and their state. */
  function enterStoppedProject(): { DOS_ORACLE_HOME: string } {
    const root = enterFrozenProject();
    for (const role of ["AUTHOR", "COMMITTER"]) vi.stubEnv(`GIT_${role}_DATE`, "2026-01-01T00:00:00Z");
    git("init", "-q");
    git("add", "-A");
    git("commit", "-q", "-m", "Base");
    vi.unstubAllEnvs();
    expect(git("rev-parse", "HEAD")).toBe(JSON.parse(readFrozen("state", "loop.json")).base.commit);
    write({ "first.txt": "1\n" });

    const home = scratchHome();
    const state = join(home, "store", "suites", `suite-${sha256(resolve("suite")).slice(0, 16)}`);
    for (const file of ["loop.json", `sessions/${readdirSync(frozen("state", "sessions"))[0]}`]) {
      write({ [join(state, file)]: readFrozen("state", file).replace('"/project"', JSON.stringify(root)) });
    }
    return { DOS_ORACLE_HOME: home };
  }

  test("the suite that it recorded is green once upgraded, and recording it again rewrites nothing", async () => {
    enterFrozenProject();
    expect(await upgradeSuite("suite")).toMatchObject({
      ok: true,
      edits: [
        { file: "hang.case.json", message: 'declared "require": {"outcome":"timeout"}' },
        { file: "waits.case.json", message: 'declared "require": {"outcome":"waiting-for-input"}' },
      ],
    });
    const { provenance } = parseRecording(read("suite/addresses.freedos.transcript"));
    expect([machineVersionOf(provenance.machine), provenance.kit]).toEqual([version, kitNamed(String(version)).name]);
    const { results, total } = await check();
    expect([results.filter(({ failure }) => failure), total]).toEqual([[], cases]);
    expect(new Set((await record()).results.map(({ status }) => status))).toEqual(new Set(["unchanged"]));
  });

  test("its transcript still parses, and its request has the same answer and digest", async () => {
    const { request, transcript } = JSON.parse(readFrozen("transcript.json"));
    expect(transcriptSchema.parse(transcript)).toEqual(transcript);
    expect(parseRecording(formatRecording(transcript)).digest).toBe(transcript.digest);
    const { provenance, ...answer } = transcript;
    const { machine, assembler, requestSha256, ...identity } = provenance;
    expect(await oracle.run(request)).toMatchObject({ ...answer, provenance: identity });
  });

  test("an image that it stored is listed and answers", async () => {
    const home = scratchHome();
    const { diskSha256, imageSha256, version } = JSON.parse(readFrozen("store", "names", "stored.json"));
    cpSync(frozen("store"), join(home, "store"), { recursive: true });
    mkdirSync(join(home, "store", "disks"));
    cpSync(packagePath("images", "staged", "freedos.img"), join(home, "store", "disks", `${diskSha256}.img`));
    const own = await createOracle({ home, workers: 0 });
    expect(await own.images.show("stored")).toMatchObject({ imageSha256, version });
    const { output, provenance } = await own.run({ image: "stored", commands: ["VER"] });
    expect([output.trim(), provenance.imageSha256]).toEqual([version, imageSha256]);
    await own.close();
  });

  test("a loop that it stopped says how to go on, and then resumes at its second task", async () => {
    const env = enterStoppedProject();
    const agent = ["--", "node", "-e", "fs.writeFileSync('second.txt', fs.readFileSync(0))"];
    const loop = (...flags: string[]) => cli(["loop", "suite", "--tasks", "tasks", ...flags, ...agent], { env });
    await upgradeSuite("suite");
    commit();
    expect(await loop()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(HOW_TO_GO_ON) });
    const { stdout, stderr, exitCode } = await loop("--base", "HEAD");
    expect(stderr.match(/^\S+: attempt/gm)).toEqual(["2-second.md: attempt"]);
    expect(read("second.txt")).toContain("changed: tasks/1-first.md");
    expect([stdout.split("\n")[0], exitCode]).toEqual(["2 of 2 tasks are done.", 0]);
  });

  test("its hook session keeps its base and its count of attempts, and says how to go on", async () => {
    const env = enterStoppedProject();
    const hook = cli(["gate", "suite", "--hook", "claude"], { env });
    hook.stdin.end(JSON.stringify({ hook_event_name: "Stop", session_id: "frozen" }));
    const { stderr, exitCode } = await hook;
    expect(stderr).toContain(`The base commit ${git("rev-parse", "HEAD").slice(0, 10)} has recordings of an earlier`);
    expect(stderr).toContain(HOW_TO_GO_ON);
    expect(stderr).toContain("That was attempt 2 of 5.");
    expect(exitCode).toBe(2);
  });
});
