import { describeDifference } from "../../src/report/patch.js";
import type { Answer } from "../../src/contract/answer.js";
import type { BootDisk } from "../../src/contract/block.js";
import { disksOf } from "../../src/contract/drives.js";
import { actionsOf, isDiskChange } from "../../src/contract/input.js";
import { messageOf } from "../../src/contract/errors.js";
import type { Oracle } from "../../src/contract/oracle.js";
import type { Request } from "../../src/contract/request.js";
import { openStore } from "../../src/images/store.js";
import { createOracle } from "../../src/oracle/create.js";
import { loadSuite, requestOf } from "../../src/suite/index.js";
import { userDirectories } from "../../src/support/paths.js";
import type { PartOptions } from "./part.js";
import { runInQemu, type QemuCase } from "./qemu-case.js";

/** SeaBIOS gives 20h, "controller failure", for an empty drive, where a PC's BIOS and the oracle give 80h. */
const EMPTY_DRIVE_ERRATUM = { file: "critical/not-ready.asm", differs: /(?<=calls=01 AX=\w{4} error=)\w\w/g };

/** Runs each probe in the oracle and in QEMU, on the same disks and firmware. */
export async function compareProbes({ suite: folder, image }: PartOptions): Promise<boolean> {
  const suite = loadSuite(folder, { reference: image });
  if (suite.cases.length === 0) throw new Error(`${folder} has no probes. Name another suite.`);
  const disk = openStore(userDirectories()).resolve(image);
  const oracle = await createOracle();
  let [agreed, compared] = [0, 0];
  try {
    for (const testCase of suite.cases) {
      const request = await requestOf(suite, testCase);
      const obstacle = whyNotInQemu(testCase.file, request);
      if (obstacle) {
        console.log(`not compared: ${testCase.file}, as ${obstacle}`);
        continue;
      }
      const difference = await compare(oracle, disk, request, testCase.file).catch((error: unknown) => {
        throw new Error(`${testCase.file}: ${messageOf(error)}`);
      });
      console.log(`${difference ? "DIFFERS" : "agrees "} ${testCase.file}\n${difference}`.trimEnd());
      compared++;
      if (!difference) agreed++;
    }
  } finally {
    await oracle.close();
  }
  console.log(`${agreed} of ${compared} probes give the same answer in QEMU on ${image}.`);
  return agreed === compared;
}

function whyNotInQemu(file: string, { drives, input, addConfigSys }: Request): string | undefined {
  if (/\.(bat|case\.json)$/i.test(file)) return "QEMU is given programs only";
  if (addConfigSys !== undefined) return "QEMU boots the image's own CONFIG.SYS";
  const disks = disksOf(drives, actionsOf(input).filter(isDiskChange));
  return disks.some(([, { badSectors }]) => badSectors?.length) ? "QEMU's disks have no bad sectors" : undefined;
}

/** Gives nothing if the two agree. What the commands before the probe print is left out. */
async function compare(oracle: Oracle, disk: BootDisk, request: Request, file: string): Promise<string> {
  const { image, source, includes, kit, commands, drives, input, files, ...others } = request;
  if (source === undefined || Object.keys(others).length > 0) {
    throw new Error('Only an .asm probe with "commands", "drives", "input" or "files" can be put to QEMU. Move it.');
  }
  const testCase = { commands, drives, input, files } as QemuCase;
  const { base64 } = await oracle.assemble({ source, includes, kit });
  const whole = await oracle.run({ image, ...testCase, program: { name: "PROBE.COM", base64 } });
  if (whole.outcome !== "completed") throw new Error(`Only a probe that ends can be compared. ${whole.detail}`);
  const before = commands ? (await oracle.run({ image, ...testCase })).outputBase64 : "";
  const printed = Buffer.from(whole.outputBase64, "base64").subarray(Buffer.byteLength(before, "base64"));
  const ours = { ...whole, outputBase64: printed.toString("base64"), steps: whole.steps.slice(-1) };

  const { outputBase64, exitCode, termination } = await runInQemu(disk, Buffer.from(base64, "base64"), testCase);
  const theirs = { outcome: ours.outcome, outputBase64, steps: [{ exitCode, termination }], files: {} };
  return describeDifference(withoutErratum(ours, file), withoutErratum(theirs, file), ["oracle", "QEMU"]);
}

function withoutErratum(answer: Answer, file: string): Answer {
  if (file !== EMPTY_DRIVE_ERRATUM.file) return answer;
  const text = Buffer.from(answer.outputBase64, "base64").toString("latin1").replace(EMPTY_DRIVE_ERRATUM.differs, "..");
  return { ...answer, outputBase64: Buffer.from(text, "latin1").toString("base64") };
}
