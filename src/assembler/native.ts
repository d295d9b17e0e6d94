import { execFile, type ExecFileException } from "node:child_process";
import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { MAIN_FILE } from "../contract/sources.js";
import { fileKey } from "./files.js";
import * as nasm from "./nasm.js";

const DEPENDENCY_FILE = "probe.dep";

const execute = promisify(execFile);

/** The NASM on the PATH, if there is one. It reads any host file that a source names. */
export async function nativeNasm(): Promise<nasm.Nasm | undefined> {
  const { stdout } = await execute("nasm", ["-v"]).catch(() => ({ stdout: "" }));
  const version = /^NASM version (\S+)/.exec(stdout)?.[1];
  return version ? { kind: "native", name: `NASM ${version} (native)`, run } : undefined;
}

async function run(files: Map<string, Uint8Array>, options: nasm.NasmOptions = {}): Promise<nasm.NasmRun> {
  const root = await mkdtemp(join(tmpdir(), "dos-oracle-nasm-"));
  try {
    const cwd = await layOut(root, files);
    const { printed, hasFailed } = await runIn(cwd, options);
    if (hasFailed) return { printed, opened: new Set(files.keys()) };
    const opened = new Set((await readFile(join(cwd, DEPENDENCY_FILE), "utf8")).split(/\s+/).map(fileKey));
    const path = join(cwd, nasm.OUTPUT_FILE);
    if ((await stat(path)).size > nasm.MAX_OUTPUT_BYTES) return { printed, opened, fault: nasm.OUTPUT_TOO_LARGE };
    return {
      printed,
      opened,
      output: await readFile(path),
      ...(options.listing && { listing: await readFile(join(cwd, nasm.LISTING_FILE)) }),
      ...(options.map && { map: await readFile(join(cwd, nasm.MAP_FILE)) }),
    };
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}

async function runIn(cwd: string, options: nasm.NasmOptions): Promise<{ printed: Buffer; hasFailed: boolean }> {
  try {
    const { stderr } = await execute(
      "nasm",
      [...nasm.nasmFlags(options), "-MD", DEPENDENCY_FILE, ...clockFlags(), MAIN_FILE],
      {
        cwd,
        signal: options.signal,
        env: { PATH: process.env.PATH },
        encoding: "buffer",
        maxBuffer: nasm.MAX_PRINTED_BYTES,
        timeout: nasm.TIME_LIMIT_MS,
      },
    );
    return { printed: stderr, hasFailed: false };
  } catch (error) {
    if (options.signal?.aborted) throw nasm.cancelled();
    const { killed, stderr = "" } = error as ExecFileException;
    if (killed) throw nasm.tooSlow(nasm.TIME_LIMIT_MS);
    return { printed: Buffer.from(stderr), hasFailed: true };
  }
}

/** Writes the files, and gives the folder to work in: one so deep that a name with ".." stays inside the root. */
async function layOut(root: string, files: Map<string, Uint8Array>): Promise<string> {
  const climbs = [...files.keys()].map((name) => name.split("/").filter((part) => part === "..").length);
  const cwd = join(root, "_/".repeat(Math.max(...climbs)));
  for (const [name, bytes] of files) {
    await mkdir(dirname(join(cwd, name)), { recursive: true });
    await writeFile(join(cwd, name), bytes);
  }
  return cwd;
}

/** NASM has no switch for its clock, so its macros are defined again ahead of the main file. */
function clockFlags(): string[] {
  const [date, time] = nasm.FIXED_TIME.toISOString().split(/[T.]/) as [string, string];
  const number = (text: string): number => Number(text.replace(/\D/g, ""));
  const values = { DATE: `"${date}"`, DATE_NUM: number(date), TIME: `"${time}"`, TIME_NUM: number(time) };
  return [
    ...Object.entries(values).flatMap(([name, value]) => ["", "UTC_"].map((zone) => `-D__?${zone}${name}?__=${value}`)),
    `-D__?POSIX_TIME?__=${nasm.FIXED_TIME.getTime() / 1000}`,
  ];
}
