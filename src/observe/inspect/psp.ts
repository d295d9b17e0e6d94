import { CLOSED_HANDLE, HANDLES_IN_PSP, PSP, PSP_SIGNATURE } from "../../calls/structures/psp.js";
import type { Table, TableEntry, TableProblem } from "../../contract/inspection.js";
import { linear } from "../../machine/registers.js";
import { escaped } from "../../report/quoted.js";
import { hex } from "../../support/hex.js";
import { addressOf, farAt, isWild, rawOf, showFar, tableOf, type Readable } from "./memory-image.js";

export function isPsp(bytes: Buffer): boolean {
  return bytes.readUInt16LE() === PSP_SIGNATURE;
}

/** The process, then its parent, and so on up to one that is its own parent, as a shell is. */
export function inspectProcesses(memory: Readable, current: number, isDos2: boolean): Table {
  const entries: TableEntry[] = [];
  const problems: TableProblem[] = [];
  const seen = new Set<number>();
  for (let segment = current, child: number | undefined; segment !== child && segment !== 0;) {
    const bytes = memory.read(linear(segment, 0), PSP.bytes);
    const lead = child === undefined ? "The current process" : `The parent of ${hex(child)}h`;
    if (seen.has(segment)) {
      problems.push({ kind: "loop", message: `${lead} is ${hex(segment)}h, which is also its descendant.` });
      break;
    }
    if (!isPsp(bytes)) {
      const message = `${lead} is ${hex(segment)}h, which does not start with INT 20h, as a PSP does.`;
      problems.push({ kind: "wild-pointer", message, raw: rawOf(bytes) });
      break;
    }
    seen.add(segment);
    const table = isDos2 ? { segment, offset: PSP.handles } : farAt(bytes, PSP.handleTable);
    const handleCount = isDos2 ? HANDLES_IN_PSP : bytes.readUInt16LE(PSP.handleCount);
    const handles = memory.read(addressOf(table), isWild(table) ? 0 : handleCount);
    if (isWild(table)) {
      const message = `The handles of ${hex(segment)}h are said to be at ${showFar(table)}, where no table can be.`;
      problems.push({ kind: "wild-pointer", message });
    }
    entries.push({
      ...describe(segment, bytes),
      handleCount,
      handleTable: showFar(table),
      handles: openHandles(handles),
      raw: rawOf(bytes),
    });
    [child, segment] = [segment, bytes.readUInt16LE(PSP.parent)];
  }
  return tableOf(entries, problems);
}

function describe(segment: number, bytes: Buffer): TableEntry {
  const tail = bytes.subarray(PSP.tail + 1, PSP.tail + 1 + bytes.readUInt8(PSP.tail));
  return {
    segment,
    parent: bytes.readUInt16LE(PSP.parent),
    memoryEnd: bytes.readUInt16LE(PSP.memoryTop),
    environment: bytes.readUInt16LE(PSP.environment),
    terminate: showFar(farAt(bytes, PSP.terminateAddress)),
    ctrlC: showFar(farAt(bytes, PSP.ctrlC)),
    criticalError: showFar(farAt(bytes, PSP.criticalError)),
    tail: escaped(tail),
  };
}

/** For each handle up to the last that is open: its index in the SFT, or null. */
function openHandles(table: Buffer): (number | null)[] {
  const used = table.subarray(0, table.findLastIndex((index) => index !== CLOSED_HANDLE) + 1);
  return [...used].map((index) => (index === CLOSED_HANDLE ? null : index));
}
