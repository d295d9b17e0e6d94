import { cpSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import type { Oracle } from "../../src/contract/oracle.js";
import { serve } from "../http/serving.js";
import { createOracle } from "../../src/oracle/create.js";
import { checkSuite, formatCheck, formatJunit, loadSuite, readRecording } from "../../src/suite/index.js";
import { breakCandidate, check, cli, commit, configure, driver, edit, enterProject } from "./support/project.js";
import { failures, git, oracle, read, record, write } from "./support/project.js";

const RECORDING = "suite/verify.freedos.transcript";

describe("the candidate", () => {
  test("passes, then differs once its driver does: its files are read afresh", async () => {
    await enterProject();
    expect(formatCheck(await check())).toBe("2 of 2 cases pass on freedos and the candidate.");
    await breakCandidate();
    const report = await check();
    expect(report).toMatchObject({ ok: false, passed: 1, total: 2 });
    expect(formatCheck(report)).toMatch(
      /^1 of 2 cases .*\n.*\nFAIL verify.asm\n {2}The candidate differs from the recording\.\n[^]*-verify=0\n *\+verify=7\n/,
    );
  });

  test("that stops in the reference's code has none of that code in its report", async () => {
    await enterProject();
    write({ "suite/verify.case.json": '{ "timeLimitMs": 20 }' });
    edit("suite/verify.asm", "int 21h", "int 21h\ntest al, al\njz done\nmov ah, 8\nint 21h\ndone:");
    await record();
    await breakCandidate();
    const report = JSON.stringify(await check({ filter: "verify", details: true }));
    expect(report).toMatch(/Post-mortem at \w{4}:\w{4}: /);
    expect(report).not.toMatch(/\w{4}:\w{4} {2}[\dA-F]{2}/);
  });

  test("boots once: its other cases wait for the first", async () => {
    await enterProject();
    for (const name of "ab") write({ [`suite/${name}.bat`]: "@ECHO more" });
    await record();
    const events: string[] = [];
    const watching: Oracle = {
      ...oracle,
      async run(request, call) {
        if (request.bootFiles) events.push("start");
        return oracle.run(request, call).finally(() => request.bootFiles && events.push("end"));
      },
    };
    await checkSuite(watching, loadSuite("suite"), { jobs: 4 });
    expect(events.slice(0, 4)).toEqual(["start", "end", "start", "start"]);
  });

  test("still loads its driver for a case with a CONFIG.SYS of its own", async () => {
    await enterProject();
    write({ "suite/verify.case.json": '{ "configSys": "FILES=30" }' });
    await record();
    await breakCandidate();
    expect(await failures()).toEqual({ "verify.asm": "candidate-differs" });
  });

  test("differs in every case if it does not boot, which is said once", async () => {
    await enterProject();
    write({ "kernel/driver.sys": await driver("HANG") });
    expect(formatCheck(await check())).toMatch(
      /^0 of 2 .*\n2 cases need a candidate that boots \(hello.bat, verify.asm\)\nFAIL hello.bat\n {2}The candidate does not boot \(halted\)/,
    );
  });

  test("can be a disk, and one that is no disk differs", async () => {
    await enterProject();
    configure({ candidate: { disk: "../kernel/disk.img" } });
    await expect(check()).rejects.toThrow(/^Cannot read ".*disk.img": no such file or directory/);
    await oracle.images.export("freedos", "kernel/disk.img");
    expect(await failures()).toEqual({});
    write({ "kernel/disk.img": "not a disk" });
    expect(await failures()).toEqual({ "hello.bat": "candidate-differs", "verify.asm": "candidate-differs" });
  });

  test("can be the name of an image, which must be installed", async () => {
    await enterProject();
    configure({ candidate: "freedos" });
    expect(await failures()).toEqual({});
    configure({ candidate: "mine" });
    await expect(check()).rejects.toMatchObject({ code: "unknown-image" });
  });
});

describe("a recording", () => {
  test.each([
    ["output", "verify=0", "verify=7", "reference-differs"],
    ["exit code", "exit: 0", "exit: 1", "reference-differs"],
    ["outcome", "completed", "timeout", "reference-differs"],
    ["digest", /digest: ./, "digest: x", "reference-differs"],
    ["last line end", /\n$/, "", "reference-differs"],
    ["list of files", "---", "file: A.TXT, 0 bytes\n---", "reference-differs"],
    ["image", "image: freedos", "image: drdos6", "other-image"],
    ["header", "image:", "<<<<<<< HEAD\nimage:", "bad-recording"],
    ["digest, by a second one", "outcome:", "digest: other\noutcome:", "bad-recording"],
    ["format", "format: 2", "format: 3", "bad-recording"],
  ])("fails when its %s is edited by hand", async (_, from, to, kind) => {
    await enterProject();
    edit(RECORDING, from, to);
    const { results } = await check({ filter: "verify" });
    expect(results).toMatchObject([{ failure: { kind } }]);
    if (kind === "reference-differs") expect(results[0]?.failure?.diff).toMatch(/^-/m);
  });

  test("fails when it is typed to match the candidate, digest and all", async () => {
    await enterProject();
    await breakCandidate();
    const bootFiles = { "D.SYS": { base64: (await driver("ANSWER 7")).toString("base64") } };
    const wrong = await oracle.run({ source: read("suite/verify.asm"), bootFiles, configSys: "DEVICE=C:\\D.SYS" });
    edit(RECORDING, "verify=0\n", wrong.output);
    edit(RECORDING, /digest: .*/, `digest: ${wrong.digest}`);
    expect(await failures()).toEqual({ "verify.asm": "reference-differs" });
  });

  test("covers collected files and the screen", async () => {
    await enterProject();
    write({
      "suite/hello.bat": "@ECHO hello\n@ECHO A>A.TXT",
      "suite/hello.case.json": '{"collect":["A.TXT"],"screen":true}',
    });
    await record();
    expect(await failures()).toEqual({});
    edit("suite/hello.freedos.transcript", "|hello", "|hullo");
    expect(await failures()).toEqual({ "hello.bat": "reference-differs" });
  });

  test("holds every byte, and survives a checkout with CRLF together with its case and fixtures", async () => {
    await enterProject();
    configure({ fixtures: ["data"] });
    write({
      "suite/bytes.asm": '%include "start.inc"\nnext: int 29h\ninc al\njnz next\nmov al, 32\nint 29h\nret\n',
      "suite/start.inc": "org 100h\nmov al, 0\n",
      "suite/hello.bat": "@TYPE SUB\\NOTE.TXT\n",
      "suite/data/sub/note.txt": "one\ntwo\n",
    });
    await record();
    commit();
    git("clone", "-q", "-c", "core.autocrlf=true", ".", "clone");
    process.chdir("clone");
    expect([read(RECORDING), read("suite/data/sub/note.txt")]).toEqual([
      expect.stringContaining("\r\n"),
      "one\r\ntwo\r\n",
    ]);
    expect(await failures()).toEqual({});
    const everyByte = Buffer.from([...Array(256).keys(), 32]);
    expect(readRecording("suite/bytes.freedos.transcript")?.outputBase64).toBe(everyByte.toString("base64"));
    expect(readRecording("suite/hello.freedos.transcript")?.output).toContain("one\ntwo\n");
  });
});

describe("a case", () => {
  test("fails with no recording, and shows what one would hold", async () => {
    await enterProject();
    rmSync(RECORDING);
    expect((await check()).results[1]?.failure).toEqual({
      kind: "no-recording",
      message: "The case has no recording. Make it: dos-oracle record suite",
      diff: expect.stringContaining("+verify=0"),
    });
  });

  test.each([
    ["source", () => edit("suite/verify.asm", "org", "; a comment\norg")],
    ["options", () => write({ "suite/verify.case.json": '{ "args": "x" }' })],
    ["fixtures", () => configure({ fixtures: ["../kernel"] })],
  ])("fails as changed when its %s did, though the answer is the same", async (_, change) => {
    await enterProject();
    change();
    expect(await failures({ filter: "verify" })).toEqual({ "verify.asm": "case-changed" });
  });

  test("still counts when it is deleted and its recording is not", async () => {
    await enterProject();
    rmSync("suite/verify.asm");
    expect(formatCheck(await check())).toBe(
      "1 of 2 cases pass on freedos and the candidate.\n1 case needs to be brought back (verify.freedos.transcript)\n" +
        "FAIL verify.freedos.transcript\n  This recording has no case. Bring the case back: none can be left out.",
    );
  });
});

describe("a run", () => {
  test("fails on an empty suite", async () => {
    await enterProject();
    rmSync("suite", { recursive: true });
    configure();
    expect(await check()).toMatchObject({ ok: false, total: 0, results: [{ failure: { kind: "empty-suite" } }] });
  });

  test("stops at its first failure with `bail`, and says that it was partial", async () => {
    await enterProject();
    rmSync("suite/hello.freedos.transcript");
    expect(await check({ bail: true, jobs: 1 })).toMatchObject({ ok: false, total: 1, notAsked: 1, partial: true });
  });

  test("tells on the command line what was gained and lost since the last", async () => {
    await enterProject();
    const news = async (...flags: string[]) =>
      (await cli(["check", "suite", ...flags])).stdout.match(/^(Gained|Lost).*/gm);
    const healthy = await driver();
    expect(await news()).toBeNull();
    await breakCandidate();
    expect([await news("--filter", "hello"), await news()]).toEqual([null, ["Lost 1: verify.asm"]]);
    write({ "kernel/driver.sys": healthy });
    expect(await news()).toEqual(["Gained 1: verify.asm"]);
  });

  test("says that it was partial under a filter, which must match something", async () => {
    await enterProject();
    await breakCandidate();
    const report = await check({ filter: "HELLO" });
    expect(formatCheck(report)).toMatch(/^1 of 1 .*\nPARTIAL RUN: 1 of the suite's cases were not asked\.$/);
    expect(formatJunit(report)).toContain('<property name="partial" value="true"/>');
    await expect(check({ filter: "x" })).rejects.toThrow('No case has "x" in its path. Give another filter.');
  });

  test("asks each case once of each DOS, a bounded few at a time, in the order of its seed", async () => {
    await enterProject();
    for (const name of "abcdef") {
      cpSync("suite/verify.asm", `suite/${name}.asm`);
      cpSync(RECORDING, `suite/${name}.freedos.transcript`);
    }
    const calls = { made: 0, open: 0, most: 0 };
    const counting: Oracle = {
      ...oracle,
      async run(request, call) {
        calls.made += 1;
        calls.most = Math.max(calls.most, ++calls.open);
        return oracle.run(request, call).finally(() => (calls.open -= 1));
      },
    };
    const progress: number[] = [];
    const options = { jobs: 3, shuffle: "1", onProgress: (done: number) => progress.push(done) };
    const order = ({ results }: { results: { file: string }[] }) => results.map(({ file }) => file);
    const first = order(await checkSuite(counting, loadSuite("suite"), options));
    expect(calls).toEqual({ made: 16, open: 0, most: 3 });
    expect(progress).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(order(await check({ shuffle: "1" }))).toEqual(first);
    expect(order(await check({ shuffle: "2" }))).not.toEqual(first);
  });

  test("gives the same results through a server, fixtures included, which cannot boot a disk", async () => {
    await enterProject();
    configure({ fixtures: ["data"] });
    write({ "suite/data/A.TXT": "a\n", "suite/hello.bat": "@TYPE A.TXT" });
    await record();
    await breakCandidate();
    const server = await serve();
    onTestFinished(server.close);
    const { exitCode, stdout } = await cli(["check", "suite", "--json", "--server", server.url]);
    expect([exitCode, JSON.parse(stdout)]).toEqual([1, await check()]);
    configure({ candidate: { disk: "disk.img" } });
    await expect(checkSuite(await createOracle({ server: server.url }), loadSuite("suite"))).rejects.toThrow(
      'A server cannot boot a candidate that is a "disk" of this host. Check without a server.',
    );
  });

  test("exits 1 on a difference, with JSON and JUnit XML in which names stay text, and 2 on trouble", async () => {
    await enterProject();
    write({ "suite/a&b.bat": "@ECHO ]]\x01" });
    const { exitCode, stdout } = await cli(["check", "suite", "--json", "--junit", "out/junit.xml", "--shuffle"]);
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([1, { passed: 2, total: 3, seed: expect.any(String) }]);
    const xml = read("out/junit.xml");
    expect(xml).toMatch(/<testsuite name="suite" tests="3" failures="1" errors="0" time="\d+\.\d+">/);
    expect(xml).toMatch(
      /<testcase classname="suite" name="a&amp;b.bat" time="(?!0.000)[\d.]+">\s+<failure type="no-recording"/,
    );
    expect(xml).not.toContain("\x01");
    expect(await cli(["check", "suite", "--reference", "absent"])).toMatchObject({ exitCode: 2, stdout: "" });
  });
});
