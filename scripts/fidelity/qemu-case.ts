import { mkdtempSync, rmSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeGuestDisk } from "../../bench/qemu/disk.js";
import { QemuProcess } from "../../bench/qemu/process.js";
import type { QemuResult } from "../../bench/qemu/protocol.js";
import type { BootDisk } from "../../src/contract/block.js";
import { disksOf, type DiskLabel } from "../../src/contract/drives.js";
import { actionsOf, isDiskChange } from "../../src/contract/input.js";
import { CTRL_BREAK } from "../../src/contract/keys.js";
import { DEFAULTS } from "../../src/contract/limits.js";
import type { Request } from "../../src/contract/request.js";
import { writeSparse } from "../../src/disk/sparse.js";
import { fileSet } from "../../src/engine/job/file-set.js";
import { loadMedia } from "../../src/engine/pc/media.js";
import type { Medium } from "../../src/machine/description.js";

/** What a case may have beside its program. */
export type QemuCase = Pick<Request, "commands" | "drives" | "input"> & { files?: Record<string, string> };

type Disks = Map<DiskLabel, Medium & { path: string }>;
/** A command of QEMU's monitor, and whether it is a key, which ends the guest's wait. */
type Action = { line: string; isKey: boolean };

const KEY_NAMES: Record<string, string> = { " ": "spc", "\n": "ret", [CTRL_BREAK]: "ctrl-pause" };
/** SeaBIOS has no change line, so DOS goes by how long ago it used a floppy. That must not depend on the host's load. */
const COUNTED_TIME = ["-icount", "shift=6,sleep=off"];
const FLOPPY_NUMBERS = { A: 0, B: 1 };

/** Runs a program in a new QEMU that has the case's drives, and changes disks and types where the guest waits. */
export async function runInQemu(disk: BootDisk, program: Uint8Array, testCase: QemuCase): Promise<QemuResult> {
  const folder = mkdtempSync(join(tmpdir(), "dos-oracle-qemu-"));
  try {
    const disks = await writeDisks(folder, testCase);
    const actions = monitorActions(testCase, disks);
    const path = join(folder, "C.img");
    const files = fileSet("files", testCase.files).list;
    await writeGuestDisk(disk, program, path, { keys: actions.length > 0, files, commands: testCase.commands });
    const qemu = new QemuProcess(path, disk.geometry, actions.length > 0, driveArguments(testCase, disks));
    return await play(qemu, actions).finally(() => qemu.kill());
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function play(qemu: QemuProcess, actions: Action[]): Promise<QemuResult> {
  let report = await qemu.nextReport();
  if (report.kind === "wants-key") await qemu.execute("qmp_capabilities");
  for (const { line, isKey } of actions) {
    if (report.kind !== "wants-key") break;
    const sent = qemu.execute("human-monitor-command", { "command-line": line });
    if (isKey) [report] = await Promise.all([qemu.nextReport(), sent]);
    else await sent;
  }
  if (report.kind !== "ended") throw new Error("The guest in QEMU waits for more keys than the case has.");
  return report.result;
}

async function writeDisks(folder: string, testCase: QemuCase): Promise<Disks> {
  const disks: Disks = new Map();
  for (const [label, medium] of await loadMedia(
    disksOf(testCase.drives, actionsOf(testCase.input).filter(isDiskChange)),
    DEFAULTS.clock,
    () => {},
  )) {
    const path = join(folder, `${label}.img`);
    await writeSparse(medium.image, path);
    truncateSync(path, medium.image.size);
    disks.set(label, { ...medium, path });
  }
  return disks;
}

function driveArguments({ drives, input }: QemuCase, disks: Disks): string[] {
  if (drives === undefined && !actionsOf(input).some(isDiskChange)) return [];
  const fileOf = (label: DiskLabel): string => {
    const disk = disks.get(label);
    return disk ? `,format=raw,file=${disk.path.replaceAll(",", ",,")}${disk.readOnly ? ",readonly=on" : ""}` : "";
  };
  const floppies = (drives?.B === null ? (["A"] as const) : (["A", "B"] as const)).map((name) => {
    return ["-drive", `if=floppy,index=${FLOPPY_NUMBERS[name]}${fileOf(name)}`];
  });
  const { cylinders, heads, sectors } = disks.get("D")?.geometry ?? {};
  const hardDisk = [
    ["-drive", `if=none,id=second${fileOf("D")}`],
    [
      "-device",
      `ide-hd,bus=ide.0,unit=1,drive=second,cyls=${cylinders},heads=${heads},secs=${sectors},bios-chs-trans=none`,
    ],
  ];
  return [COUNTED_TIME, ["-global", "isa-fdc.fallback=144"], ...floppies, ...(disks.has("D") ? hardDisk : [])].flat();
}

function monitorActions({ input = [] }: QemuCase, disks: Disks): Action[] {
  return actionsOf(input).flatMap((action): Action[] => {
    if (action.kind === "text") return [...action.text].map(keyAction);
    if (action.kind === "key") return [keyAction(action.key)];
    if (action.kind === "eject") return [{ line: `eject floppy${FLOPPY_NUMBERS[action.drive]}`, isKey: false }];
    if (action.kind !== "insert") throw new Error(`QEMU is given no "${action.kind}".`);
    const { path, readOnly } = disks.get(action.disk)!;
    const mode = readOnly ? "read-only" : "read-write";
    return [{ line: `change floppy${FLOPPY_NUMBERS[action.drive]} ${JSON.stringify(path)} raw ${mode}`, isKey: false }];
  });
}

function keyAction(key: string): Action {
  const name = KEY_NAMES[key] ?? (/^[a-z0-9]$/.test(key) ? key : undefined);
  if (name !== undefined) return { line: `sendkey ${name}`, isKey: true };
  throw new Error(`QEMU cannot be given the key ${JSON.stringify(key)}. Use a-z, 0-9, space, Enter or ${CTRL_BREAK}.`);
}
