import { cpSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { transcriptSchema } from "../../src/contract/transcript.js";
import { createOracle, formatRecording, parseRecording } from "../../src/index.js";
import { sha256 } from "../../src/support/hash.js";
import { packagePath } from "../../src/support/paths.js";
import { check, cli, enterFolder, git, oracle, read, record, write } from "../suite/support/project.js";
import { scratchFolder } from "../support/scratch.js";

const RELEASES = [
  { release: "0.1.0", cases: 10 },
  { release: "0.2.0", cases: 18 },
];

describe.each(RELEASES)("release $release", ({ release, cases }) => {
  const frozen = (...parts: string[]) => packagePath("test", "compat", release, ...parts);
  const readFrozen = (...parts: string[]) => readFileSync(frozen(...parts), "utf8");

  function enterFrozenProject(): string {
    const folder = enterFolder();
    cpSync(frozen("project"), folder, { recursive: true });
    return folder;
  }

  /** The project as the loop and the hook left it: its base commit, their state, and a protected file edited since. */
  function enterStoppedProject(): { DOS_ORACLE_HOME: string } {
    const root = enterFrozenProject();
    for (const role of ["AUTHOR", "COMMITTER"]) vi.stubEnv(`GIT_${role}_DATE`, "2026-01-01T00:00:00Z");
    git("init", "-q");
    git("add", "-A");
    git("commit", "-q", "-m", "Base");
    vi.unstubAllEnvs();
    expect(git("rev-parse", "HEAD")).toBe(JSON.parse(readFrozen("state", "loop.json")).base.commit);
    write({ "first.txt": "1\n", "suite/waits.bat": "@REM edited\n" });
    git("commit", "-q", "-a", "-m", "Edit a protected file");

    const home = scratchFolder();
    const state = join(home, "store", "suites", `suite-${sha256(resolve("suite")).slice(0, 16)}`);
    for (const file of ["loop.json", `sessions/${readdirSync(frozen("state", "sessions"))[0]}`]) {
      write({ [join(state, file)]: readFrozen("state", file).replace('"/project"', JSON.stringify(root)) });
    }
    return { DOS_ORACLE_HOME: home };
  }

  test("the suite that it recorded is green, and recording it again rewrites nothing", async () => {
    enterFrozenProject();
    const { results, total } = await check();
    expect([results.filter(({ failure }) => failure), total]).toEqual([[], cases]);
    expect(new Set((await record()).results.map(({ status }) => status))).toEqual(new Set(["unchanged"]));
  });

  test("its transcript still parses, and its request has the same hash and digest", async () => {
    const { request, transcript } = JSON.parse(readFrozen("transcript.json"));
    expect(transcriptSchema.parse(transcript)).toEqual(transcript);
    expect(parseRecording(formatRecording(transcript)).digest).toBe(transcript.digest);
    const { provenance, ...answer } = transcript;
    const { machine, assembler, ...identity } = provenance;
    expect(await oracle.run(request)).toMatchObject({ ...answer, provenance: identity });
  });

  test("an image that it stored is listed and answers", async () => {
    const home = scratchFolder();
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

  test("a loop that it stopped resumes at its second task, with its old base", async () => {
    const env = enterStoppedProject();
    const agent =
      "fs.writeFileSync('second.txt', fs.readFileSync(0)); child_process.execSync('git reset -q --hard HEAD~')";
    const { stdout, stderr, exitCode } = await cli(["loop", "suite", "--tasks", "tasks", "--", "node", "-e", agent], {
      env,
    });
    expect(stderr).toContain("Resuming");
    expect(stderr.match(/^\S+: attempt/gm)).toEqual(["2-second.md: attempt"]);
    expect(read("second.txt")).toContain("changed: tasks/1-first.md");
    expect([stdout.split("\n")[0], exitCode]).toEqual(["2 of 2 tasks are done.", 0]);
  });

  test("its hook session keeps its base and its count of attempts", async () => {
    const env = enterStoppedProject();
    const hook = cli(["gate", "suite", "--hook", "claude"], { env });
    hook.stdin.end(JSON.stringify({ hook_event_name: "Stop", session_id: "frozen" }));
    const { stderr, exitCode } = await hook;
    expect(stderr).toContain("changed: suite/waits.bat");
    expect(stderr).toContain("That was attempt 2 of 5.");
    expect(exitCode).toBe(2);
  });
});
