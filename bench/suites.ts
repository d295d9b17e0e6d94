import { readdirSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import { DEFAULTS } from "../src/contract/limits.js";
import { packagePath } from "../src/support/paths.js";
import { checkWith, rebuiltDriver, rebuiltKernel, record, type Rebuild } from "./candidates.js";
import { nativeNasm } from "./command-line.js";
import { expectEqual, faster, interleave, type Row } from "./measure.js";
import { openNewQemu, type QemuRunner } from "./qemu/index.js";
import type { Setting } from "./setting.js";

const CASES = 126;
/** It never returns from making a folder, deleting or renaming. */
const HANGING = "cmp ah, 39h\nje $\ncmp ah, 41h\nje $\ncmp ah, 56h\nje $\njmp to_dos";

interface Candidate {
  work: string;
  goal: number;
  rebuild: Rebuild;
  /** The least and the most cases that may pass, for the row to be what it says. */
  passes: [number, number];
}

/**
 * `check` as a whole process, against native NASM and two new QEMUs for each case, on every core. Those always boot the
 * reference, so they never wait for a hang.
 */
export async function suites(setting: Setting): Promise<Row[]> {
  const probes = plainProbes();
  const suite = setting.folder("suite", probes);
  await record(setting, suite);
  const candidates = await candidatesOf(setting);
  const passed = new Map<string, number>();
  const checks = candidates.map(({ work, rebuild, passes: [least, most] }) => {
    const run = async (): Promise<void> => {
      const count = (await checkWith(setting, suite, rebuild)).passed;
      expectEqual(`Cases that pass in ${work}`, count, Math.min(Math.max(count, least), most));
      passed.set(work, count);
    };
    return [work, run] as const;
  });

  const sources = probes.map(([name]) => join(suite, name));
  const qemus: QemuRunner[] = [];
  const bothSides = async (source: string, index: number): Promise<void> => {
    rmSync(await nativeNasm(source));
    expectEqual("QEMU", (await qemus[index]?.run())?.output, (await qemus[index]?.run())?.output);
  };
  try {
    for (const source of sources) {
      const program = await nativeNasm(source);
      qemus.push(await openNewQemu(setting.disk, readFileSync(program)));
      rmSync(program);
    }
    const fresh = (): Promise<unknown> => pMap(sources, bothSides, { concurrency: availableParallelism() });
    const times = await interleave<string>({ ...Object.fromEntries(checks), fresh }, { rounds: 3, warmUp: 0 });
    return candidates.map(({ work, goal }) =>
      faster(`\`check\` of ${CASES} cases, ${work} (${passed.get(work)} pass)`, times[work]!, times.fresh!, goal),
    );
  } finally {
    await Promise.all(qemus.map((qemu) => qemu.close()));
  }
}

async function candidatesOf(setting: Setting): Promise<Candidate[]> {
  const kernel = await rebuiltKernel(setting);
  const asShell = async (): Promise<object> => ({ ...(await kernel()), launch: "as-shell" });
  const freedos: Candidate = {
    ...{ work: "with FreeDOS as the candidate", goal: 12, passes: [0, CASES / 2] },
    rebuild: async () => DEFAULTS.image,
  };
  return [
    { work: "with a rebuilt kernel", goal: 20, rebuild: kernel, passes: [CASES, CASES] },
    ...(setting.image === DEFAULTS.image ? [] : [freedos]),
    { work: "with a kernel that boots for each case", goal: 12, rebuild: asShell, passes: [CASES / 2, CASES] },
    { work: "with a driver that hangs", goal: 12, rebuild: rebuiltDriver(setting, HANGING), passes: [1, 0.8 * CASES] },
  ];
}

/** The probes of the catalogue that need nothing but the kit. They are too few, so some come again with a NOP at the end. */
function plainProbes(): [name: string, source: string][] {
  const names = readdirSync(packagePath("probes"), { recursive: true, encoding: "utf8" }).sort();
  const plain = names
    .filter((name) => name.endsWith(".asm") && !names.includes(name.replace(/asm$/, "case.json")))
    .map((name) => [name, readFileSync(packagePath("probes", name), "utf8")] as const)
    .filter(([, source]) => source.match(/%include/g)?.length === 1);
  return Array.from({ length: CASES }, (_, index) => {
    const [name, source] = plain[index % plain.length]!;
    const round = Math.floor(index / plain.length);
    return [join(String(round), name), `${source}\ntimes ${round} nop\n`];
  });
}
