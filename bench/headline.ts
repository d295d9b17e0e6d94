import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pMap from "p-map";
import type { Request } from "../src/contract/request.js";
import { KERNEL_PAIRS } from "../src/disk/system-files.js";
import { packagePath } from "../src/support/paths.js";
import { cli, unique } from "./command-line.js";
import { expectEqual, faster, interleave, type Row } from "./measure.js";
import { openNewQemu, type QemuRunner } from "./qemu/index.js";
import { library, type Setting } from "./setting.js";

const run = promisify(execFile);
const PROBES = packagePath("probes");
const WARM_UP_CALLS = 200;
const TURNS = { rounds: 8, burst: 8 };
const CASES = 60;

/** What users wait for, each request new, against native NASM and a new QEMU for each question. */
export async function headline(setting: Setting): Promise<Row[]> {
  return [...(await oneLine(setting)), ...(await fromSource(setting)), await checking(setting)];
}

async function oneLine({ oracle, disk, hello }: Setting): Promise<Row[]> {
  const bytes = Buffer.from(hello.program.base64, "base64");
  const { outputBase64 } = await oracle.run(hello);
  const ask = (request: () => Request) => async () =>
    expectEqual("The oracle", (await oracle.run(request())).outputBase64, outputBase64);
  const program = ask(() => {
    const base64 = Buffer.concat([bytes, Buffer.from(unique())]).toString("base64");
    return { ...hello, program: { ...hello.program, base64 } };
  });
  const args = ask(() => ({ ...hello, args: unique().slice(-6) }));
  for (let call = 0; call < WARM_UP_CALLS; call++) await Promise.all([program(), args()]);
  const qemu = await openNewQemu(disk, bytes);
  const fresh = async (): Promise<void> => expectEqual("QEMU", (await qemu.run()).outputBase64, outputBase64);
  const times = await interleave({ program, args, fresh }, TURNS).finally(() => qemu.close());
  return [
    faster("a one-line .COM, warm", times.program, times.fresh, 120),
    faster("the same with new `args` each time", times.args, times.fresh, 60),
  ];
}

async function fromSource({ oracle, image, disk, rename, folder }: Setting): Promise<Row[]> {
  const path = join(folder("source"), "rename.asm");
  const original = readFileSync(join(PROBES, "rename.asm"), "utf8");
  const source = (): string => `${original}\n; ${unique()}\n`;
  const { output } = await oracle.run(rename);
  const warm = async (): Promise<void> =>
    expectEqual("The oracle", (await oracle.run({ image, source: source() })).output, output);
  const whole = async (): Promise<void> => {
    writeFileSync(path, source());
    expectEqual("probe", await cli("probe", path, "--image", image), output);
  };
  for (let call = 0; call < WARM_UP_CALLS; call++) await warm();
  await whole();
  const qemu = await openNewQemu(disk, Buffer.from(rename.program.base64, "base64"));
  const fresh = async (): Promise<void> => {
    await nativeNasm(path);
    expectEqual("QEMU", (await qemu.run()).output, output);
  };
  const times = await interleave({ warm, whole, fresh }, { ...TURNS, rounds: 4 }).finally(() => qemu.close());
  return [
    faster("`rename.asm` from source, warm", times.warm, times.fresh, 20),
    faster("`dos-oracle probe rename.asm`, whole process", times.whole, times.fresh, 1),
  ];
}

/** The candidate is the image's own kernel with new bytes after its end, as after a rebuild. */
async function checking({ oracle, image, disk, folder }: Setting): Promise<Row> {
  const suite = folder("suite");
  const sources = copyPlainProbes(suite);
  const { files } = await oracle.run({
    image,
    commands: ["REM"],
    collect: ["KERNEL.SYS", ...Object.values(KERNEL_PAIRS)],
  });
  const [name, kernel] = Object.entries(files)[0] ?? [];
  if (!name || !kernel) throw new Error(`${image} has no kernel file that is known.`);
  const kernelPath = join(folder("build"), name);
  const rebuild = (): void =>
    writeFileSync(kernelPath, Buffer.concat([Buffer.from(kernel.base64, "base64"), Buffer.from(unique())]));
  rebuild();
  const config = { format: 1, reference: image, candidate: { image, bootFiles: { [name]: `../build/${name}` } } };
  writeFileSync(join(suite, "oracle.json"), JSON.stringify(config));
  await library.recordSuite(oracle, await library.loadSuite(suite));

  const qemus: QemuRunner[] = [];
  try {
    for (const source of sources) qemus.push(await openNewQemu(disk, readFileSync(await nativeNasm(source))));
    for (const source of sources) rmSync(`${source}.out`);
    const check = async (): Promise<void> => {
      rebuild();
      expectEqual("Cases", (JSON.parse(await cli("check", suite, "--json")) as { passed: number }).passed, CASES);
    };
    const bothSides = async (source: string, index: number): Promise<void> => {
      rmSync(await nativeNasm(source));
      expectEqual("QEMU", (await qemus[index]?.run())?.output, (await qemus[index]?.run())?.output);
    };
    const fresh = (): Promise<unknown> => pMap(sources, bothSides, { concurrency: availableParallelism() });
    const times = await interleave({ check, fresh }, { rounds: 3, warmUp: 0 });
    const work = `\`check\` of ${CASES} cases on the reference and a rebuilt candidate, whole process; QEMU on every core`;
    return faster(work, times.check, times.fresh, 10);
  } finally {
    await Promise.all(qemus.map((qemu) => qemu.close()));
  }
}

/** The first probes of the catalogue that need nothing but the kit. Gives their new paths. */
function copyPlainProbes(to: string): string[] {
  const names = readdirSync(PROBES, { recursive: true, encoding: "utf8" }).sort();
  const isPlain = (name: string): boolean =>
    name.endsWith(".asm") &&
    !names.includes(name.replace(/asm$/, "case.json")) &&
    readFileSync(join(PROBES, name), "utf8").match(/%include/g)?.length === 1;
  const chosen = names.filter(isPlain).slice(0, CASES);
  for (const name of chosen) cpSync(join(PROBES, name), join(to, name));
  return chosen.map((name) => join(to, name));
}

/** Gives the path of the program. */
async function nativeNasm(source: string): Promise<string> {
  await run("nasm", ["-f", "bin", "-I", `${PROBES}/`, "-o", `${source}.out`, source]);
  return `${source}.out`;
}
