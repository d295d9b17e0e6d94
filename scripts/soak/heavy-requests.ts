/** The worst request of each kind that fits in a body: in size, in count, in the guest's work or in its answer. */
import { gzipSync } from "node:zlib";
import { DRIVE_LIMITS } from "../../src/contract/drives.js";
import { FUZZ_LIMITS } from "../../src/contract/fuzz.js";
import { TABLE_NAMES } from "../../src/contract/inspection.js";
import { LIMITS } from "../../src/contract/limits.js";
import { DEBUG_LIMITS } from "../../src/contract/debug-options.js";
import type { Request } from "../../src/contract/request.js";
import { HEAVY_MCP_REQUESTS } from "./heavy-mcp.js";
import { FULL_TRACE, HOUR, WHOLE_DISK, bytes, commands, largeFile, probe, times, wrongItems } from "./heavy-request.js";
import type { Expected, HeavyRequest } from "./heavy-request.js";

const COMPLETED: Expected = [200, '"outcome":"completed"'];
const ENDLESS = undefined;

const images = ["freedos", "freedos"];
const emptyFiles = (count: number) => Object.fromEntries(times(count, (index) => [`D/F${index}`, ""]));
const gzipOfZeros = () => Buffer.concat(Array<Buffer>(1000).fill(gzipSync(Buffer.alloc(4 * 1024 * 1024))));
const namedKeys = () => times(LIMITS.listItems, () => ({ key: "F1" }));

const wrongIncludes = () => {
  const includes = Object.fromEntries(times(LIMITS.files, (index) => [`I${index}`, 0]));
  return Object.fromEntries(times(240, (index) => [`F${index}`, { source: "", includes }]));
};

const BUSY_LOOP = { ...probe("again: inc word [count] / jmp again / count: dw 0"), ...HOUR };
const SLOW_SOURCE = "%assign n 0\n%rep 400\n%rep 400\n%assign n n + 1\n%endrep\n%endrep\nret";

function formOf(field: string, uploads: [name: string, bytes: Uint8Array][]): FormData {
  const form = new FormData();
  form.append("commands", "VER");
  for (const [name, content] of uploads) form.append(field, new Blob([new Uint8Array(content)]), name);
  return form;
}

function run(name: string, expected: Expected | undefined, body: () => Request | FormData): HeavyRequest {
  return { name, expected, body };
}

function post(path: string, name: string, expected: Expected | undefined, body: () => object): HeavyRequest {
  return { name: `${path}, ${name}`, expected, path, body };
}

export const HEAVY_REQUESTS: HeavyRequest[] = [
  run("2,000,000 empty files", [413, "2000000 files"], () => ({ commands, files: emptyFiles(2_000_000) })),
  run("11 million line ends", COMPLETED, () => ({ commands, files: { LINES: "\n".repeat(11_000_000) } })),
  run("40 million keys", [413, "40000000 keys"], () => ({ commands, input: "a".repeat(40_000_000) })),
  run("the most keys", COMPLETED, () => ({ commands, input: "a".repeat(LIMITS.inputKeys) })),
  run("the most named keys", COMPLETED, () => ({ commands, input: namedKeys() })),
  run("the most changes of floppy", COMPLETED, () => ({
    commands,
    input: times(LIMITS.listItems, () => ({ eject: "A" })),
  })),
  run("the longest lists together", COMPLETED, () => ({
    commands,
    input: namedKeys(),
    collect: times(LIMITS.listItems - 100, () => "X"),
    inspect: times(LIMITS.listItems, () => "mcb"),
    trace: { interrupts: times(LIMITS.listItems, () => "driver") },
  })),
  run("the most keys for the boot", COMPLETED, () => ({ commands, bootInput: " ".repeat(LIMITS.bootKeys) })),
  run("the most commands", ENDLESS, () => ({ commands: times(LIMITS.commands, () => "DIR /S \\"), ...HOUR })),
  run("the longest image name", [404, "unknown-image"], () => ({ commands, image: "\u0130".repeat(20_000_000) })),
  run("the longest arguments, with no shell", [413, "limit"], () => ({
    ...probe("ret"),
    launch: "direct",
    args: '"'.repeat(20_000_000),
  })),
  run("10,000 patterns over 2,000 files", COMPLETED, () => ({
    commands,
    files: emptyFiles(LIMITS.files),
    collect: times(10_000, (index) => `**\\?${index}*.X*`),
  })),
  run("the largest file, collected", COMPLETED, largeFile),
  run("the most sources", ENDLESS, () => ({
    commands,
    files: Object.fromEntries(
      times(LIMITS.sourceFiles, (index) => [`F${index}`, { source: `${SLOW_SOURCE} ${index}` }]),
    ),
  })),
  run("the most serial input", ENDLESS, () => ({
    commands: ["CTTY COM1"],
    serialInput: bytes(LIMITS.portBytes),
    ...HOUR,
  })),
  run("endless printing", ENDLESS, () => ({
    ...probe("again: mov ah, 0 / xor dx, dx / int 17h / jmp again"),
    collect: ["PRN"],
    ...HOUR,
  })),
  run("the most floppies", [200, '"outcome":"waiting-for-input"'], () => ({
    commands: ["PAUSE"],
    input: times(DRIVE_LIMITS.insertedDisks, () => ({
      insert: "A",
      disk: { size: "1.2M", files: { F: bytes(300_000) } },
    })),
  })),
  run("a hard disk, collected whole", COMPLETED, () => WHOLE_DISK),
  run("a gzip of zeros as a disk", [422, "invalid-image"], () => ({
    commands,
    drives: { D: { base64: gzipOfZeros().toString("base64") } },
  })),
  run("a gzip of 40 million JSON objects as a disk", [413, "PCjs"], () => ({
    commands,
    drives: { A: { base64: gzipSync(`[[[${"{},".repeat(40_000_000)}{}]]]`).toString("base64") } },
  })),
  run("an hour of computing", ENDLESS, () => BUSY_LOOP),
  run("an hour of computing, with no shell", ENDLESS, () => ({ ...BUSY_LOOP, launch: "direct" })),
  run("the longest trace, with registers", COMPLETED, () => FULL_TRACE),
  { ...run("the longest trace, as text", [200, "--- trace"], () => FULL_TRACE), accept: "text/plain" },
  run("the most stops, with history and dumps", [200, '"outcome":"timeout"'], () => ({
    ...BUSY_LOOP,
    timeLimitMs: 1000,
    debug: {
      watch: ["count"],
      dump: [`0:0+${DEBUG_LIMITS.bytes.toString(16)}h`],
      history: DEBUG_LIMITS.history,
      maxStops: DEBUG_LIMITS.stops,
    },
  })),
  run("an hour under a breakpoint", ENDLESS, () => ({ ...BUSY_LOOP, debug: { break: ["1234:5678"] } })),
  run("the largest symbol file", [400, "KERNEL.MAP"], () => ({
    ...probe("ret"),
    debug: { break: ["100:0"] },
    symbols: { "KERNEL.MAP": "\n".repeat(DEBUG_LIMITS.symbolBytes) },
  })),
  run("every table, after many changes to the disk", COMPLETED, () => ({
    commands: ["MD E", "COPY D\\*.* E > NUL"],
    files: Object.fromEntries(times(500, (index) => [`D/F${index}`, "x"])),
    inspect: [...TABLE_NAMES],
    ...HOUR,
  })),
  run("a form of 20,000 files", [413, "parts"], () =>
    formOf(
      "files",
      times(20_000, (index) => [`F${index}`, Uint8Array.of(1)]),
    ),
  ),
  run("a gzip of zeros as an overlay", [413, "too-large"], () => formOf("overlay", [["o.gz", gzipOfZeros()]])),
  post("/v1/diff", "16 images that give the largest file", [413, "together"], () => ({
    ...largeFile(),
    images: times(16, () => "freedos"),
  })),
  post("/v1/diff", "the most named keys", [200, '"agree":true'], () => ({ commands, images, input: namedKeys() })),
  post("/v1/assemble", "endless warnings", [422, "too many messages"], () => ({
    source: "%rep 100000\ndb 256\n%endrep",
  })),
  post("/v1/fuzz", "the longest run", ENDLESS, () => ({ images, seconds: FUZZ_LIMITS.servedSeconds })),
  post("/v1/fuzz", "100,000 wrong areas", [400, "areas"], () => ({ images, areas: wrongItems() })),
  post("/v1/fuzz", "the longest CONFIG.SYS", [413, "boot files"], () => ({
    images,
    configSys: "\n".repeat(24_000_000),
  })),
  post("/v1/fuzz", "the most wrong includes", [413, "boot files"], () => ({ images, bootFiles: wrongIncludes() })),
  ...HEAVY_MCP_REQUESTS,
];
