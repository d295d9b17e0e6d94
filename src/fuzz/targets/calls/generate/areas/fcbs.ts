import { DEFAULT_DTA, EMPTY, fcbStart, filler, type LabelledData } from "../../case.js";
import { FCB } from "../../../../../calls/structures/fcb.js";
import { defineMoves, type Draft } from "../draft.js";
import { fcbBlock, partsOfFcb, type FcbParts } from "../fcb-blocks.js";
import { FILE_NAMES, oddName } from "../names.js";
import { attributes, near, size, stamp } from "../numbers.js";

/** DOS closes the least used of more than this. */
const MAX_OPEN = 2;
const RECORD_SIZES = [1, 1, 2, 3, 4, 7, 10, 63, 64, 65, 127, 128, 129, 256, 512, 513, 1024, 0];
/** At which the block number, and then the random record number, needs another byte. */
const FAR_RECORDS = [0x7fff, 0x8000, 0xffff, 0x10000, 0x10001, 0x123456];
const WILDCARDS = ["FILE????.???", "FILE????.???", "FILE?", "FILE?.TXT", "FILE1?.???", "FILE*.*", "DIR?", "NONE????"];
const NEW_NAMES = ["FILE9", "FILE9.NEW", "FILE2.TXT", "????????.BAK", "????9???.???", "FILE*.*", "file9", "NUL", ""];
const ODD: [name: string, about: string][] = [
  ["NONE", "a name that is not there"],
  ["DIR1", "a directory"],
  ["NUL", "a device"],
  ["file1", "a name in lower case"],
  ["FILE?", "a wildcard"],
  ["FILE 1", "a name with spaces"],
  ["FILE+1", "a name with a forbidden character"],
  ["\xe5FILE", "a name with a character above 7Fh"],
  ["", "an empty name"],
];
// prettier-ignore
const TO_PARSE = [
  "FILE1", "file2.txt", "C:FILE1.A", "a:b.c", "Q:FILE1", "C:", "*.*", "F*.T?", "A*B.C*D", "*", ".TXT", "FILE1.", "", " ",
  "  FILE1", "\tFILE1", ",FILE1", ";FILE1", "=FILE1", "+FILE1", ":FILE1", " , FILE1", ",,FILE1", "FILE1 FILE2", "FILE1/X",
  "FILE1,X", "FILE1;X", "FILE1=X", "FILE1+X", "FILE1[X", "FILE1<X", "FILE1|X", 'FILE1"X', "DIR1\\FILE1", "FILE1\rX",
  "FILELONG.EXT", "FILELONGER.EXTRA", "A.B.C", "..", "\x81\xe5.\x82", "1:X", "az@`.z",
];
const ENTRY = { label: "entry", data: [filler(DEFAULT_DTA)] };

interface OpenFcb {
  block: LabelledData;
  recordSize: number;
}

export const FCBS = defineMoves([
  [4, (draft) => draft.makeFile({ text: draft.random.pick(FILE_NAMES) })],
  [1, (draft) => draft.call(0x39, { DX: { text: "DIR1" } })],
  [2, (draft) => draft.call(0x4301, { DX: draft.someFile(), CX: draft.random.pick([0, 1, 2, 4]) })],
  [5, (draft) => open(draft, 0x0f, someName(draft))],
  [3, (draft) => open(draft, 0x16, someName(draft))],
  [3, close],
  [9, (draft) => transfer(draft, draft.random.pick([0x14, 0x14, 0x15]))],
  [7, (draft) => transfer(draft, draft.random.pick([0x21, 0x22]))],
  [9, (draft) => transfer(draft, draft.random.pick([0x27, 0x28]))],
  [5, setRecordSize],
  [4, setPlace],
  [2, (draft) => callOn(draft, 0x24, someOpen(draft))],
  [1, setStamp],
  [3, fileSize],
  [5, find],
  [3, (draft) => draft.call(0x13, { DX: named(draft, anyName(draft)) })],
  [4, (draft) => draft.call(0x17, { DX: named(draft, { ...anyName(draft), newName: draft.random.pick(NEW_NAMES) }) })],
  [7, parse],
  [2, useFarRecord],
  [1, useLargeFile],
  [3, useWithAttributes],
]);

function openFcbs(): OpenFcb[] {
  return [];
}

function named(draft: Draft, parts: FcbParts): LabelledData {
  return fcbBlock(draft.name("fcb"), { isFilled: draft.random.percent(50), ...parts });
}

function someName({ random, model }: Draft): FcbParts {
  const here = FILE_NAMES.filter((name) => model.files.has(`${model.directory}\\${name}`));
  const [name, about] = random.percent(15)
    ? random.pick(ODD)
    : [random.pick(here.length > 0 && random.percent(80) ? here : FILE_NAMES)];
  const drive = random.percent(85) ? 0 : random.pick([3, 3, 4, 5, 17, 27]);
  return { name, about, drive, ...(random.percent(22) && { attributes: attributes(random) & 0x37 }) };
}

function anyName(draft: Draft): FcbParts {
  const parts = someName(draft);
  return draft.random.percent(45) ? { ...parts, name: draft.random.pick(WILDCARDS), about: "a wildcard" } : parts;
}

function open(draft: Draft, fn: number, parts: FcbParts): OpenFcb {
  const fcbs = draft.notes(openFcbs);
  if (fcbs.length >= MAX_OPEN) callOn(draft, 0x10, fcbs.shift()!);
  const fcb = { block: named(draft, parts), recordSize: 128 };
  // Opening must reset what an earlier use has left.
  if (draft.random.percent(15)) poke(draft, fcb, draft.random.pick([FCB.block, FCB.recordSize]), 2, 3);
  draft.call(fn, { DX: fcb.block }, { saves: fcb.block.label });
  if (partsOfFcb(fcb.block)?.isFilled) {
    poke(draft, fcb, FCB.record, 1, 0);
    setRandom(draft, fcb, 0);
  }
  fcbs.push(fcb);
  return fcb;
}

function someOpen(draft: Draft): OpenFcb {
  const { random } = draft;
  const fcbs = draft.notes(openFcbs);
  if (fcbs.length > 0 && random.percent(90)) return random.percent(75) ? fcbs.at(-1)! : random.pick(fcbs);
  const name = random.pick(FILE_NAMES);
  draft.makeFile({ text: name }, random.percent(50) ? random.between(100, 700) : size(random));
  return open(draft, 0x0f, { name });
}

function close(draft: Draft): void {
  const fcb = someOpen(draft);
  const fcbs = draft.notes(openFcbs);
  fcbs.splice(fcbs.indexOf(fcb), 1);
  callOn(draft, 0x10, fcb);
}

function callOn(draft: Draft, fn: number, { block }: OpenFcb): void {
  draft.call(fn, { DX: block }, { needs: block.label });
}

function transfer(draft: Draft, fn: number): void {
  const { random } = draft;
  const fcb = someOpen(draft);
  const isWrite = [0x15, 0x22, 0x28].includes(fn);
  if (fn > 0x15 && random.percent(60)) poke(draft, fcb, FCB.random, 2, recordNumber(draft, fcb));
  const count = fn >= 0x27 ? { CX: random.pick([0, 1, 1, 2, 3, 5, 8, fcb.recordSize < 10 ? 130 : 4]) } : {};
  draft.call(fn, { DX: fcb.block, ...count }, { needs: fcb.block.label, dta: isWrite ? draft.pattern() : EMPTY });
}

/** Mostly a low one, or one at the end of a block. */
function recordNumber({ random }: Draft, { recordSize }: OpenFcb): number {
  return random.percent(80) || recordSize > 256 ? random.below(6) : random.pick([126, 127, 128, 129, 255, 256]);
}

function setRecordSize(draft: Draft): void {
  const fcb = someOpen(draft);
  fcb.recordSize = draft.random.pick(RECORD_SIZES);
  poke(draft, fcb, FCB.recordSize, 2, fcb.recordSize);
}

function setPlace(draft: Draft): void {
  const fcb = someOpen(draft);
  setSequential(draft, fcb, recordNumber(draft, fcb));
  // The fourth byte of the random record number counts only for records under 64 bytes.
  if (fcb.recordSize >= 64 && draft.random.percent(15)) {
    poke(draft, fcb, FCB.random + 3, 1, 1);
    draft.call(draft.random.pick([0x21, 0x24]), { DX: fcb.block }, { needs: fcb.block.label, dta: EMPTY });
    poke(draft, fcb, FCB.random + 3, 1, 0);
  }
}

/** Only reads, and ends at the first record: a write so far out would take too long. */
function useFarRecord(draft: Draft, fcb = someOpen(draft), record = draft.random.pick(FAR_RECORDS)): void {
  const fn = draft.random.pick([0x14, 0x21, 0x24, 0x24, 0x27]);
  if (fn === 0x14 || fn === 0x24) setSequential(draft, fcb, record);
  else setRandom(draft, fcb, record);
  const dta = fn === 0x24 ? undefined : EMPTY;
  draft.call(fn, { DX: fcb.block, ...(fn === 0x27 && { CX: 2 }) }, { needs: fcb.block.label, dta });
  setSequential(draft, fcb, 0);
  setRandom(draft, fcb, 0);
}

/** Each way in which an FCB tells of a size above 64K, and a read at about its end. */
function useLargeFile(draft: Draft): void {
  const name = draft.random.pick(FILE_NAMES);
  draft.makeLargeFile({ text: name });
  fileSize(draft, { name });
  draft.call(0x11, { DX: named(draft, { name }) }, { dta: ENTRY });
  const fcb = open(draft, 0x0f, { name });
  useFarRecord(draft, fcb, near(draft.random, 0x10000 / fcb.recordSize));
}

/** Does an attribute hide a file from a function, or protect it, unless an extended FCB asks for it? */
function useWithAttributes(draft: Draft): void {
  const { random, model } = draft;
  const name = random.pick(FILE_NAMES);
  if (!model.files.has(`${model.directory}\\${name}`)) draft.makeFile({ text: name }, 10);
  draft.call(0x4301, { DX: { text: name }, CX: random.pick([1, 1, 2, 4, 6]) });
  const parts = (): FcbParts => ({ name, attributes: random.pick([undefined, undefined, 0, 1, 2, 4, 6]) });
  draft.call(0x11, { DX: named(draft, parts()) }, { dta: ENTRY });
  const fn = random.pick([0x0f, 0x13, 0x16, 0x17, 0x23]);
  if (fn === 0x0f || fn === 0x16) open(draft, fn, parts());
  else if (fn === 0x23) fileSize(draft, parts());
  else draft.call(fn, { DX: named(draft, { ...parts(), ...(fn === 0x17 && { newName: "FILE9" }) }) });
}

function setSequential(draft: Draft, fcb: OpenFcb, record: number): void {
  poke(draft, fcb, FCB.record, 1, record & 0x7f);
  poke(draft, fcb, FCB.block, 2, record >> 7);
}

function setRandom(draft: Draft, fcb: OpenFcb, record: number): void {
  poke(draft, fcb, FCB.random, 2, record & 0xffff);
  poke(draft, fcb, FCB.random + 2, 2, record >>> 16);
}

function setStamp(draft: Draft): void {
  const fcb = someOpen(draft);
  const { date, time } = stamp(draft.random);
  poke(draft, fcb, FCB.date, 2, date);
  poke(draft, fcb, FCB.time, 2, time);
}

function poke(draft: Draft, { block }: Pick<OpenFcb, "block">, offset: number, bytes: 1 | 2, value: number): void {
  draft.add({ kind: "poke", block, offset: fcbStart(block) + offset, bytes, value });
}

function fileSize(draft: Draft, parts = someName(draft)): void {
  const block = named(draft, parts);
  poke(draft, { block }, FCB.recordSize, 2, draft.random.pick(RECORD_SIZES));
  draft.call(0x23, { DX: block });
}

function find(draft: Draft): void {
  const { random } = draft;
  const avoidsRoot = random.percent(25);
  const parts = { ...anyName(draft), ...(avoidsRoot && { name: "????????.???", drive: 0, about: "a wildcard" }) };
  const DX = named(draft, random.percent(30) ? { ...parts, attributes: random.pick([2, 4, 0x10, 0x16, 8]) } : parts);
  const dta = ENTRY;
  draft.call(0x11, { DX }, { dta, saves: DX.label, avoidsRoot });
  for (let left = random.pick([0, 1, 3, 5]); left > 0; left--)
    draft.call(0x12, { DX }, { dta, needs: DX.label, avoidsRoot });
}

function parse(draft: Draft): void {
  const { random } = draft;
  const SI = { text: random.percent(85) ? random.pick(TO_PARSE) : oddName(random).text };
  const DI = { label: draft.name("parsed"), data: [2, "OLDNAME OLD", filler(25)] };
  draft.call(0x29, { SI, DI, AL: random.percent(40) ? random.below(2) : random.below(16) });
}
