import { readPackageJson } from "../src/support/package-json.js";
import { cli } from "./command-line.js";
import { atMost, expectEqual, faster, interleave, type Row } from "./measure.js";
import { openNewQemu, openWarmQemu } from "./qemu/index.js";
import type { Program, Setting } from "./setting.js";

const WARM_UP_CALLS = 200;
/** Each side makes this many calls in a turn, as a caller that keeps it warm would. */
const TURNS = { rounds: 8, burst: 8 };

export async function warmCalls(setting: Setting): Promise<Row[]> {
  const hello = await race(setting, setting.hello);
  const rename = await race(setting, setting.rename);
  return [
    faster("one line, against a new QEMU", hello.oracle, hello.fresh, 50),
    faster("one line, against `loadvm`", hello.oracle, hello.loadvm, 5),
    faster("rename probe, against a new QEMU", rename.oracle, rename.fresh, 15),
    faster("rename probe, against `loadvm`", rename.oracle, rename.loadvm, 3),
  ];
}

/** All are measured against a new QEMU that prints one line. */
export async function wholeRuns({ image, disk, oracle, hello, assemble }: Setting): Promise<Row[]> {
  const spin = await assemble("jmp $");
  const [version, line] = [await oracle.run({ image, commands: ["VER"] }), await oracle.run(hello)];
  const qemu = await openNewQemu(disk, bytesOf(hello));
  try {
    const works = {
      fresh: async () => expectEqual("QEMU", (await qemu.run()).output, line.output),
      cli: async () => expectEqual("VER", await cli("run", "--image", image, "VER"), version.output),
      start: async () => expectEqual("--version", await cli("--version"), `${readPackageJson().version}\n`),
      spin: async () => expectEqual("jmp $", (await oracle.run(spin)).outcome, "timeout"),
    };
    const times = await interleave(works, { rounds: 21, warmUp: 2 });
    return [
      atMost("`dos-oracle run VER`, whole process, against a new QEMU", times.cli, times.fresh, 1.5),
      atMost("`dos-oracle --version`, against a new QEMU", times.start, times.fresh, 0.5),
      atMost("`jmp $` to its verdict, against a new QEMU", times.spin, times.fresh, 3),
    ];
  } finally {
    await qemu.close();
  }
}

async function race(
  { oracle, disk }: Setting,
  request: Program,
): Promise<Record<"oracle" | "fresh" | "loadvm", number>> {
  const { outputBase64 } = await oracle.run(request);
  for (let call = 0; call < WARM_UP_CALLS; call++) await oracle.run(request);
  const [fresh, warm] = [await openNewQemu(disk, bytesOf(request)), await openWarmQemu(disk, bytesOf(request))];
  const checked = (name: string, run: () => Promise<{ outputBase64: string }>) => async () =>
    expectEqual(name, (await run()).outputBase64, outputBase64);
  try {
    const works = {
      oracle: checked("The oracle", () => oracle.run(request)),
      fresh: checked("A new QEMU", () => fresh.run()),
      loadvm: checked("QEMU with loadvm", () => warm.run()),
    };
    return await interleave(works, TURNS);
  } finally {
    await Promise.all([fresh.close(), warm.close()]);
  }
}

function bytesOf({ program }: Program): Uint8Array {
  return Buffer.from(program.base64, "base64");
}
