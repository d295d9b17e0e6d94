import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Request } from "../src/contract/request.js";
import { packagePath } from "../src/support/paths.js";
import { cli, nativeNasm, unique } from "./command-line.js";
import { expectEqual, faster, interleave, type Row } from "./measure.js";
import { openNewQemu } from "./qemu/index.js";
import type { Setting } from "./setting.js";

const WARM_UP_CALLS = 200;
const TURNS = { rounds: 8, burst: 8 };

/** What users wait for, each request new, against native NASM and a new QEMU for each question. */
export async function headline(setting: Setting): Promise<Row[]> {
  return [...(await oneLine(setting)), ...(await fromSource(setting))];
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
  const original = readFileSync(packagePath("probes", "rename.asm"), "utf8");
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
    faster("`rename.asm` from source, warm", times.warm, times.fresh, 40),
    faster("`dos-oracle probe rename.asm`, whole process", times.whole, times.fresh, 2),
  ];
}
