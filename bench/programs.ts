import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "../src/images/store.js";
import { userDirectories } from "../src/support/paths.js";
import { contentBytes } from "../src/support/text.js";
import { findSets, titleOf, type SetName } from "../test/media/find.js";
import { ANSWERS, IMAGES, UNPACK_MASM, filesOn, withXms, type Image } from "../test/media/products.js";
import { unique } from "./command-line.js";
import { expectEqual, faster, interleave, type Row } from "./measure.js";
import { openNewQemu } from "./qemu/index.js";
import type { Setting } from "./setting.js";

/** Work for a real program. Its disks are on C: before the clock starts, on both sides. */
interface Job {
  work: string;
  goal: number;
  system: Image;
  product: SetName;
  /** Where the product's files go. */
  folder?: string;
  configSys?: string;
  /** The file that the program reads. It is new in each request, by a comment with this number. */
  input: [path: string, text: (serial: string) => string];
  commands: string[];
  /** The file that it writes, and a text that must be in it. */
  result: [path: string, text: string];
  rounds: number;
}

const TIME_LIMIT_MS = 120_000;
/** As much as the oracle's machine has. */
const MEMORY = ["-m", "16"];
/** An overlay's file that is newer than this is read again on each call. */
const SETTLING_MS = 2500;

/** Each pair of lines is 6 bytes. */
function assembling(work: string, goal: number, pairs: number): Job {
  const body = `REPT ${pairs}\r\nmov ax, $ - first\r\nadd bx, [si + 1]\r\nENDM`;
  const source = `.model small\r\n.code\r\nfirst:\r\n${body}\r\n% ECHO Made @CatStr(%($ - first)) bytes\r\nEND`;
  return {
    ...{ work, goal, system: "drdos6", product: "masm6", configSys: withXms("drdos6"), rounds: 5 },
    input: ["JOB.ASM", (serial) => `; ${serial}\r\n${source}\r\n`],
    commands: [...UNPACK_MASM, "ML /c JOB.ASM > OUT.TXT"],
    result: ["OUT.TXT", `Made ${6 * pairs} bytes`],
  };
}

const JOBS: Job[] = [
  {
    ...{ work: "Microsoft C 5.1 compiles and links", goal: 14, system: "drdos6", product: "c5", rounds: 9 },
    input: [
      "JOB.C",
      (serial) => `/* ${serial} */ main() { return write(creat("OUT.TXT", 0200), "compiled", 8) - 8; }\r\n`,
    ],
    commands: ["CL /c /Zl JOB.C", "LINK JOB,,,SLIBCR+LIBH;", "JOB"],
    result: ["OUT.TXT", "compiled"],
  },
  assembling("MASM 6.11 is unpacked, and assembles under its DOS extender", 4, 1),
  assembling("the same with 10,000 lines", 2, 5000),
  {
    ...{ work: "Windows 3.1's Setup, on MS-DOS 6.22", goal: 2, system: "msdos622", product: "windows31", rounds: 3 },
    ...{ folder: "DISKS\\", configSys: withXms("msdos622") },
    input: ["DISKS\\ANSWERS.SHH", (serial) => `; ${serial}\n${ANSWERS}`],
    commands: ["CD DISKS", "SETUP /H:ANSWERS.SHH", "CD \\"],
    result: ["WINDOWS\\SYSTEM.INI", "[386Enh]"],
  },
];

/** Long jobs of real programs, against a new QEMU that boots and does the same. Without media there are no rows. */
export async function* programs(setting: Setting): AsyncIterable<Row> {
  if (!setting.media) return;
  const sets = await findSets(setting.media, setting.folder("disks"));
  for (const job of JOBS) {
    const missing = [...IMAGES[job.system], job.product].find((name) => sets[name].length === 0);
    if (missing) throw new Error(`${setting.media} lacks ${titleOf(missing)}. Add its install disks.`);
    yield await race(setting, job, sets);
  }
}

async function race({ oracle, assemble, folder }: Setting, job: Job, sets: Record<SetName, string[]>): Promise<Row> {
  const { configSys, commands, input, result, rounds } = job;
  const image = `bench-${job.system}`;
  const system = IMAGES[job.system].flatMap((name) => sets[name]);
  await oracle.images.import(image, system, { force: true });
  const tools = await filesOn(sets[job.product], job.folder);
  const overlay = folder(
    unique(),
    tools.map(([path, bytes]) => [path.replaceAll("\\", "/"), bytes]),
  );
  const { base64 } = (await assemble(printing(result[0]))).program;
  const check = (side: string, output = ""): void =>
    expectEqual(`${side}, ${job.work}`, output.includes(result[1]) ? result[1] : output, result[1]);

  const ours = async (): Promise<void> => {
    const files = { [input[0]]: input[1](unique()), "PROBE.COM": { base64 } };
    const request = { image, configSys, files, commands: [...commands, "PROBE"], timeLimitMs: TIME_LIMIT_MS };
    const { steps, output, detail = "" } = await oracle.run(request, { overlay });
    check("The oracle", steps[commands.length]?.output || output + detail);
  };
  const files = [...tools, [input[0], contentBytes(input[1](unique()), input[0])] as const].map(([path, bytes]) => ({
    path,
    bytes,
  }));
  const options = { files, commands, configSys, extraArguments: MEMORY };
  const qemu = await openNewQemu(openStore(userDirectories()).resolve(image), Buffer.from(base64, "base64"), options);
  try {
    await sleep(SETTLING_MS);
    const times = await interleave({ ours, fresh: async () => check("QEMU", (await qemu.run()).output) }, { rounds });
    return faster(job.work, times.ours, times.fresh, job.goal);
  } finally {
    await qemu.close();
    await oracle.images.remove(image);
  }
}

/** A program that prints the first 4 KB of a file on C:. */
function printing(path: string): string {
  const read = "mov bx, ax\nmov ah, 3Fh\nmov cx, 4096\nmov dx, text\nint 21h";
  const write = "mov cx, ax\nmov ah, 40h\nmov bx, 1\nint 21h";
  return `org 100h\nmov ax, 3D00h\nmov dx, path\nint 21h\njc done\n${read}\n${write}\ndone: ret\npath: db "C:\\${path}", 0\ntext:`;
}
