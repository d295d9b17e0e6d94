import { MAX_DIAGNOSTICS } from "../../src/assembler/diagnostics.js";
import { MAX_OUTPUT_BYTES, TIME_LIMIT_MS } from "../../src/assembler/nasm.js";
import { MAX_DEFINES, MAX_INCLUDE_PATHS } from "../../src/contract/assembly.js";
import { DETAIL_LIMITS } from "../../src/contract/case-details.js";
import { MASK_LIMITS, MAX_REASON_LENGTH, MAX_SHARDS } from "../../src/contract/check.js";
import { DEBUG_LIMITS } from "../../src/contract/debug-options.js";
import { DRIVE_LIMITS } from "../../src/contract/drives.js";
import { EFFECT_LIMITS } from "../../src/contract/effects.js";
import { MAX_SCORES } from "../../src/contract/history.js";
import { MAX_TABLE_ENTRIES } from "../../src/contract/inspection.js";
import { LIMITS, MIB } from "../../src/contract/limits.js";
import { PART_LIMITS } from "../../src/contract/parts.js";
import { SCRIPT_LIMITS } from "../../src/contract/script-items.js";
import { MAX_SERVED_PROGRAMS } from "../../src/contract/served-batch.js";
import { MAX_PARTS } from "../../src/disk/containers/pcjs.js";
import { MAX_PATCH_BYTES } from "../../src/disk/patch.js";
import { MAX_VISITS } from "../../src/host/walk.js";
import { MAX_SEARCHED_FILES } from "../../src/suite/find-sources.js";
import { MAX_BYTES as MAX_SHARD_BYTES } from "../../src/suite/shards/file.js";
import { table } from "./tables.js";

const KIB = 1024;
const size = (bytes: number): string => (bytes < MIB ? `${bytes / KIB} KiB` : `${bytes / MIB} MiB`);

/** Each row has what is limited, the most, and what happens beyond it if that is no error. */
const SECTIONS: Record<string, [what: string, most: number | string, beyond?: string][]> = {
  "A request": [
    ["`commands`", LIMITS.commands],
    ["characters of a command", LIMITS.commandLength],
    ["`files`, with the overlay; those of a new disk", LIMITS.files],
    ["bytes of `files`, with the overlay", size(LIMITS.fileBytes)],
    ["names directly in `C:\\`", LIMITS.rootFiles],
    ["files given as `{ source }`, in each of `files` and `bootFiles`", LIMITS.sourceFiles],
    ["ways in which an overlay's links lead to one folder", MAX_VISITS],
    ["items of any other list", LIMITS.listItems],
    ["`timeLimitMs`", LIMITS.timeLimitMs],
    ["a request over HTTP or MCP", size(LIMITS.bodyBytes)],
    ["output", size(LIMITS.outputBytes), "the outcome `output-limit`"],
    ["all that is collected", size(LIMITS.collectBytes)],
  ],
  "A server": [
    ["files of one call that travel only once", PART_LIMITS.files, "the smallest are sent every time"],
    ["such files that it keeps", PART_LIMITS.keptFiles, "the least recently used are sent again"],
    ["their bytes", size(PART_LIMITS.keptBytes), "the same"],
    ["minutes for which it keeps one that is not used", PART_LIMITS.keptMinutes, "it is sent again"],
    ["programs in a batch", MAX_SERVED_PROGRAMS, "the client sends several"],
  ],
  "The assembler": [
    ["a source file", size(LIMITS.sourceBytes)],
    ["`defines`", MAX_DEFINES],
    ["`includePaths`", MAX_INCLUDE_PATHS],
    ["its output", size(MAX_OUTPUT_BYTES)],
    ["its wall time, in milliseconds", TIME_LIMIT_MS],
    ["diagnostics", MAX_DIAGNOSTICS, "the rest are counted"],
  ],
  "Keys, scripts and ports": [
    ["keys of `input`", LIMITS.inputKeys],
    ["keys of `bootInput`", LIMITS.bootKeys],
    ["all `wait` and `holdMs` together", SCRIPT_LIMITS.waitMs],
    ["characters of a `waitFor`", SCRIPT_LIMITS.textLength],
    ["checkpoints, each with a name of its own", SCRIPT_LIMITS.checkpoints],
    ["characters of that name", SCRIPT_LIMITS.nameLength],
    ["`dx` and `dy`, each way", SCRIPT_LIMITS.mouseCounts],
    ["`serialInput`", size(LIMITS.portBytes)],
    ["what is sent to PRN, and to COM1", size(LIMITS.portBytes), "the caveat `port-limit`"],
  ],
  Disks: [
    ["a disk to import", size(LIMITS.imageBytes)],
    ["lists, objects, keys and hexadecimal numbers in PCjs JSON", MAX_PARTS],
    ["a drive's image, packed or not; a new disk's files; all floppies of a call", size(DRIVE_LIMITS.driveBytes)],
    ["what the guest writes to D:", size(DRIVE_LIMITS.writtenBytes)],
    ["new disks in `input`", DRIVE_LIMITS.insertedDisks],
    ["bad sectors on a disk", DRIVE_LIMITS.badSectors],
    ["`patches`", DRIVE_LIMITS.patches],
    ["what one patch writes", size(MAX_PATCH_BYTES)],
  ],
  "The debugger": [
    ["places in each of `break`, `watch` and `dump`", DEBUG_LIMITS.places],
    ["bytes watched, and bytes dumped", DEBUG_LIMITS.bytes],
    ["`history`", DEBUG_LIMITS.history],
    ["files of `symbols`", DEBUG_LIMITS.symbolFiles],
    ["their bytes", size(DEBUG_LIMITS.symbolBytes)],
    ["`maxStops`", DEBUG_LIMITS.stops, "later stops give the caveat `stop-limit`"],
    ["calls in a trace", LIMITS.traceEntries, "the caveat `trace-limit`"],
    ["instructions single-stepped", DEBUG_LIMITS.instructions, "the caveat `instruction-limit`"],
    ["entries in one of DOS's tables", MAX_TABLE_ENTRIES, "the caveat `inspect-limit`"],
  ],
  Suites: [
    ["`oracle.json`", size(LIMITS.configBytes)],
    ["a case's options", size(LIMITS.bodyBytes)],
    ["a recording", size(LIMITS.recordingBytes)],
    ["masks in a file", MASK_LIMITS.masks],
    ["characters of a mask", MASK_LIMITS.length],
    ["seconds that a mask takes on one text", MASK_LIMITS.seconds],
    ["characters of an acceptance's reason", MAX_REASON_LENGTH],
    ["changed files that are compared one by one", EFFECT_LIMITS.entries, "the rest are compared by one hash"],
    ["a changed file that masks cover", size(EFFECT_LIMITS.fileBytes), "put it in `collect`"],
    [
      "files of a project that `coverage` searches for a listing's sources",
      MAX_SEARCHED_FILES,
      "a source that is not found has only its line numbers",
    ],
    ["shards", MAX_SHARDS],
    ["a shard's file", size(MAX_SHARD_BYTES)],
    ["scores in a history", MAX_SCORES, "those that lie closest in time are dropped"],
    ["characters of one text on the report page", DETAIL_LIMITS.text, "it is cut around its first difference"],
    ["screens of one case on the page", DETAIL_LIMITS.screens, "those that differ are kept first"],
  ],
};

export function limitsReference(): string[] {
  return Object.entries(SECTIONS).flatMap(([title, rows]) => [
    `## ${title}`,
    table(
      ["what", "most", "beyond it"],
      rows.map(([what, most, beyond = "an error"]) => [what, most.toLocaleString("en-US"), beyond]),
    ),
  ]);
}
