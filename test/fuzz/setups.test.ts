import { readFileSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import type { FuzzArea } from "../../src/contract/fuzz.js";
import { DEFAULTS } from "../../src/contract/limits.js";
import { formatDisk } from "../../src/disk/new-disk.js";
import { shrink } from "../../src/fuzz/core/shrink.js";
import { fuzz } from "../../src/fuzz/index.js";
import { makeCall, withoutOrphans, type Case } from "../../src/fuzz/targets/calls/case.js";
import { routine } from "../../src/fuzz/targets/calls/functions.js";
import { generateCase } from "../../src/fuzz/targets/calls/generate/generate.js";
import { UTILITY_FILE, characterDevice, driverFile, utilityLine } from "../../src/fuzz/targets/calls/setups/kit.js";
import { partsInUse } from "../../src/fuzz/targets/calls/setups/parts.js";
import { simplerSetups } from "../../src/fuzz/targets/calls/setups/simplify.js";
import { PLAIN_SYSTEMS } from "../../src/fuzz/targets/calls/setups/survey.js";
import { withSimplerSetups } from "../../src/fuzz/targets/calls/target.js";
import { checkSuite, loadSuite } from "../../src/suite/index.js";
import { sha256 } from "../../src/support/hash.js";
import { packagePath } from "../../src/support/paths.js";
import { testOracle } from "../support/guests.js";
import { scratchFolder } from "../support/scratch.js";
import { plantBugs } from "./planted.js";

const oracle = await testOracle();

const shrunk = (testCase: Case, fails: (one: Case) => unknown): Promise<Case> =>
  shrink(testCase, { withoutOrphans, simplerCases: withSimplerSetups }, async (one) => (fails(one) ? one : undefined));

test("a set-up is shrunk to the line, the device and the attribute that matter", async () => {
  const setup = {
    addConfigSys: "BREAK=ON\n  device = LOG.SYS /x\nDEVICE=OTHER.SYS\n",
    bootFiles: { "LOG.SYS": driverFile([characterDevice("A", 0x40), characterDevice("B", 0x68c0)]), "OTHER.SYS": "" },
    drives: { A: { size: "720K" } },
  };
  const hasBit = ({ setup: { bootFiles } = {} }: Case) =>
    /"B", \w?\w[89A-F]\w\wh/.test(JSON.stringify(bootFiles ?? {}).replaceAll("\\", ""));
  expect((await shrunk({ steps: [makeCall(0x19, {})], setup }, hasBit)).setup).toEqual({
    addConfigSys: "DEVICE=LOG.SYS\n",
    bootFiles: { "LOG.SYS": driverFile([characterDevice("B", 0x800)]) },
  });
});

test("a count of files keeps the line that makes both sides' own FILES moot", async () => {
  const { setup } = generateCase(1, 0, ["boot"]);
  const counts = await shrunk({ steps: [makeCall(routine("count_files"), {})], setup }, () => true);
  expect(counts.setup).toEqual({ addConfigSys: "FILES=20\n" });
});

test("cases that share a boot are told apart by the disk that each works on", () => {
  const [onD, onB, onA, substituted] = [0, 1, 2, 4].map((turn) => partsInUse(generateCase(1, turn, ["volumes"])));
  expect([onD?.[0], onB, onA]).toEqual(["hard disk", ["floppy", "damaged floppy"], ["floppy"]]);
  expect(substituted).toEqual(["UTILITY SUBST"]);
});

test("the boots have menus, and a SHELL line whose program gets its tail and starts the system's shell", async () => {
  const survey = { ...PLAIN_SYSTEMS, hasCommandCom: true };
  const setups = Array.from({ length: 40 }, (_, boot) => generateCase(1, 4 * boot, ["boot"], 0, survey).setup!);
  const withLine = (line: RegExp) => setups.find(({ addConfigSys = "" }) => line.test(addConfigSys));
  expect([/^\[MENU\]/m, /^2\?/m].map(withLine)).not.toContain(undefined);
  const { output } = await oracle.run({
    addConfigSys: "SHELL=FIRST.COM /X\n",
    bootFiles: withLine(/^SHELL=/m)?.bootFiles,
    source: `%include "probe.inc"
      mov ax, 4Fh
      mov es, ax
      show "tail", length=[es:0], text=[es:2]
      finish`,
  });
  expect(output).toBe("tail: length=2003 text=582F\n");
});

test("each generated disk can be made, and so can each that shrinking tries", () => {
  const cases = Array.from({ length: 40 }, (_, boot) => generateCase(boot % 2, 12 * boot + 1, ["volumes"], 0));
  const disks = cases
    .flatMap((one) => [one, ...simplerSetups(one)])
    .flatMap(({ setup }) => Object.values(setup?.drives ?? {}));
  const distinct = new Map(disks.map((disk) => [JSON.stringify(disk), disk!]));
  expect(distinct.size).toBeGreaterThan(200);
  for (const [name, { size = "", layout, patches }] of distinct) {
    expect(() =>
      formatDisk(name, { size, layout, patches, files: [], modified: DEFAULTS.clock, serial: 1 }),
    ).not.toThrow();
  }
});

test.each<[bug: string, area: FuzzArea, cases: number, options: unknown]>([
  ["ioctl-write-short", "drivers", 4, { addConfigSys: "DEVICE=LOG.SYS\n", bootFiles: expect.anything() }],
  ["console-verify-fails", "drivers", 10, undefined],
])("%s is found in %s, and its recorded case fails", async (bug, area, cases, options) => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", [`setups-development/${bug}`]);
  const { findings } = await fuzz(oracle, { suite, areas: [area], seed: 1, cases, record: true });
  expect(findings[0]).toBeDefined();
  expect(findings[0]!.options).toEqual(options);
  const { results } = await checkSuite(oracle, loadSuite(suite));
  expect(results.map(({ failure }) => failure?.kind)).toEqual(findings.map(() => "candidate-differs"));
});

test("a candidate that does not boot with a set-up has one finding", async () => {
  const suite = await plantBugs(oracle, scratchFolder(), "freedos", ["edges/driver-halts-the-boot"]);
  expect((await fuzz(oracle, { suite, areas: ["drivers"], seed: 1, cases: 2 })).findings).toMatchObject([
    {
      name: "starts-with-set-up",
      options: { addConfigSys: "DEVICE=LOG.SYS\n" },
      detail: expect.stringContaining("halted"),
    },
  ]);
});

test("a drive that the reference lacks is refused by name, also beside an area that could be asked", async () => {
  const bootFiles = { "RAM.SYS": driverFile(["block_device 0"]) };
  const sides = { images: ["freedos", "freedos"], bootFiles, configSys: "DEVICE=RAM.SYS" };
  await expect(fuzz(oracle, { ...sides, areas: ["handles", "drivers"], cases: 1 })).rejects.toThrow(
    "The reference has no drive D: to compare the candidate's with.",
  );
});

test("without a SUBST or a JOIN of the system's own, their drives are made all the same, and a lack of SHARE is named", async () => {
  const { output } = await oracle.run({
    files: { ...UTILITY_FILE, "SUB/ONE": "1", "JOINED/": "" },
    drives: { A: { size: "360K", files: { TWO: "2" } } },
    commands: [...["SUBST E: C:\\SUB", "JOIN A: C:\\JOINED", "SHARE"].map(utilityLine)],
    source: `%include "probe.inc"
      show_paths "E:\\ONE"
      must 60h, si="JOINED\\TWO", di=name
      show_text "joined", name
      finish
      name:`,
  });
  expect(output).toBe(
    'SET-UP FAILED: this system has no SHARE, or it does not load\n  E:\\ONE is a file\njoined: "A:\\TWO"\n',
  );
});

test("the kit's companions are as recordings know them", () => {
  const folder = packagePath("probes", "kit");
  const names = readdirSync(folder).filter((name) => name.endsWith(".inc") && name !== "routines.inc");
  const hashOf = (name: string) =>
    sha256(readFileSync(`${folder}/${name}`, "utf8").replaceAll("\r\n", "\n")).slice(0, 8);
  expect(names.map((name) => `${name} ${hashOf(name)}`).join(", ")).toMatchInlineSnapshot(
    `"character.inc e9de0153, country.inc 22723424, driver.inc 425cad5e, logger.inc 3b11db12, orders.inc 72ede88b, ramdisk.inc 9e39512f, utility.inc a9a93797"`,
  );
});
