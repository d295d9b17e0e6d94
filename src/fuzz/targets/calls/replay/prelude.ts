import { win32 } from "node:path";
import { hasFailed } from "../../../../calls/conventions.js";
import { bytesOf, functionOf } from "../../../../calls/record.js";
import { registerOf } from "../../../../calls/registers.js";
import { FOUND, FOUND_NAME } from "../../../../calls/structures/dta.js";
import { FCB, fcbStart } from "../../../../calls/structures/fcb.js";
import { pathsIn } from "../../../../compare/files-of-calls.js";
import type { DetailedCall } from "../../../../contract/experiment.js";
import { MAX_TRANSFER, makeCall, type FuzzCall, type Value } from "../case.js";
import { isDevice } from "../generate/names.js";
import { numberOf } from "./slice.js";

interface Entry {
  isFolder?: boolean;
  size: number;
  /** What it starts with, if the program has read that, and it is text. */
  start?: string;
}

/** A replay works in this folder, which stands for the root of every drive, so that no system's own files are in its way. */
export const WORK = "\\WORK";
export const PATTERN: Value = { buffer: "pattern", from: 0 };

const CREATES = [0x16, 0x39, 0x3c, 0x5a, 0x5b];
const FN = { removeDirectory: 0x3a, changeDirectory: 0x3b, read: 0x3f, seek: 0x42, findFirst: 0x4e, findNext: 0x4f };
const FOLDER = 0x10;
const MAX_ENTRIES = 12;
const MAX_SIZE = 0x100000;

/** The path that a replay uses in place of a program's. */
export function workPath(path: string): string {
  const local = path.replace(/^.:/, "");
  return /^[\\/]/.test(local) ? `${WORK}${local.length > 1 ? local : ""}` : local;
}

/** Text that a probe can have in its source. */
export function asText(bytes: Buffer): string | undefined {
  const text = bytes.toString("latin1");
  return /^[ -~\r\n]+$/.test(text) ? text : undefined;
}

/** Steps that make the files and folders which these calls found and did not make, each as large as they show it to be. */
export function preludeOf(calls: DetailedCall[]): FuzzCall[] {
  const steps = [0x39, 0x3b].map((fn) => makeCall(fn, { DX: { text: WORK } }));
  for (const [index, [path, { isFolder, size, start = "" }]] of [...foundEntries(calls)]
    .slice(0, MAX_ENTRIES)
    .entries()) {
    const DX = { text: path.slice(WORK.length + 1) };
    if (isFolder) {
      steps.push(makeCall(0x39, { DX }));
      continue;
    }
    const BX = { variable: `given${index}` };
    const [whole, rest] = [Math.min(size, MAX_SIZE), Math.min(size - start.length, MAX_TRANSFER)];
    steps.push(makeCall(0x3c, { DX, CX: 0 }, { saves: BX.variable }));
    if (start) steps.push(makeCall(0x40, { BX, CX: start.length, DX: { text: start } }));
    if (rest > 0) steps.push(makeCall(0x40, { BX, CX: rest, DX: PATTERN }));
    if (whole > start.length + rest)
      steps.push(
        makeCall(0x4200, { BX, CX: whole >>> 16, DX: whole & 0xffff }),
        makeCall(0x40, { BX, CX: 0, DX: PATTERN }),
      );
    steps.push(makeCall(0x3e, { BX }));
  }
  return steps;
}

function foundEntries(calls: DetailedCall[]): Map<string, Entry> {
  const found = new Map<string, Entry>();
  const made = new Set([WORK]);
  const open = new Map<number | undefined, { entry?: Entry; position: number }>();
  let [directory, searched] = [WORK, WORK];
  const need = (path: string, isFolder = false): Entry | undefined => {
    if (made.has(path) || !path.startsWith(WORK) || isDevice(win32.basename(path))) return undefined;
    need(win32.dirname(path), true);
    return found.get(path) ?? found.set(path, { isFolder, size: 0 }).get(path);
  };
  for (const call of calls) {
    const { before, after = {}, buffersAfter } = call;
    const [fn, { spec }] = [numberOf(call), functionOf(call)];
    if (hasFailed(spec, after)) continue;
    const [path, newPath] = pathsIn(call).map((each) =>
      win32.resolve(directory, workPath(each)).replace(/^.:/, "").toUpperCase(),
    );
    const isNew = CREATES.includes(fn) || (fn === 0x6c && after.cx === 2);
    const isSearch = fn === FN.findFirst || fn === FN.findNext;
    let entry: Entry | undefined;
    if (isSearch) {
      searched = path ? win32.dirname(path) : searched;
      need(searched, true);
      const dta = bytesOf(buffersAfter.DTA);
      const [name = ""] = dta.toString("latin1", FOUND_NAME.offset).split("\0");
      const at = (member: string): number => FOUND.find((each) => each.name === member)!.offset;
      entry = /^\.|^$/.test(name) ? undefined : need(`${searched}\\${name}`, (dta[at("attributes")]! & FOLDER) !== 0);
      if (entry) entry.size = dta.readUInt32LE(at("size"));
    } else if (path && isNew) {
      need(win32.dirname(path), true);
      if (!found.has(path)) made.add(path);
    } else if (path)
      entry = need(path.replaceAll(/[*?]/g, "A"), fn === FN.changeDirectory || fn === FN.removeDirectory);
    if (newPath) made.add(newPath);
    if (path && fn === FN.changeDirectory) directory = path;
    const fcb = bytesOf(buffersAfter["DS:DX"]);
    if (entry && fn === 0x0f) entry.size = fcb.readUInt32LE(fcbStart(fcb[0]) + FCB.size);
    if (spec.results?.AX === "handle") open.set(after.ax, { entry, position: 0 });

    const file = open.get(before.bx);
    if (!file?.entry || (fn !== FN.read && fn !== FN.seek)) continue;
    if (fn === FN.read && file.position === 0) file.entry.start ??= asText(fcb);
    file.position =
      fn === FN.seek ? registerOf(after, "DX") * 0x10000 + registerOf(after, "AX") : file.position + (after.ax ?? 0);
    file.entry.size = Math.max(file.entry.size, file.position);
  }
  return found;
}
