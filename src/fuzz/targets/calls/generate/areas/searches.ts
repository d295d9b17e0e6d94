import { DEFAULT_DTA, filler, type Value } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { setAttributes } from "./attributes.js";
import { fileOrOdd } from "./handles.js";

// prettier-ignore
const NARROW = [
  "FILE*.*", "FILE*.*", "FILE*", "FILE?", "FILE?.*", "FILE??.*", "FILE????.???", "FILE*.TXT", "FILE*.T?T", "FILE*.T*",
  "FILE*.", "FILE1.*", "FILE1?.*", "FILE1.?", "FILE*X.*", "FILE*.*X", "FILE?????.*", "file*.txt", "DIR*.*", "DIR?", "NONE*.*",
];
const BROAD = [
  "*.*",
  "*.*",
  "*.*",
  "*",
  "*.",
  "????????.???",
  "*.TXT",
  "?ILE?.*",
  "*1.*",
  ".*",
  "?",
  "??",
  "*.?",
  "*.*.*",
];
const MASKS = [0, 0, 0, 1, 2, 2, 4, 4, 6, 0x10, 0x10, 0x12, 0x16, 0x16, 0x20, 0x37, 8, 0x3f, 0x40, 0xff];

/** Each holds one search. */
const SEARCHES: { dta: Value; variable: string }[] = [
  { dta: DEFAULT_DTA, variable: "search" },
  { dta: DEFAULT_DTA, variable: "search" },
  { dta: { label: "dta", data: [filler(64)] }, variable: "search_in_dta" },
];

export const SEARCHING = defineMoves([
  [7, (draft) => draft.makeFile()],
  [1, (draft) => draft.makeLargeFile()],
  [3, (draft) => draft.call(0x39, { DX: draft.plainPath("new directory") })],
  [3, (draft) => draft.call(0x4301, { DX: draft.someFile(), CX: draft.random.pick([1, 2, 4, 6]) })],
  [1, setAttributes],
  [1, (draft) => draft.call(0x4301, { DX: draft.plainPath("directory"), CX: 2 })],
  [14, findFirst],
  [5, findNext],
  [5, tryMasks],
  [2, (draft) => draft.call(0x41, { DX: fileOrOdd(draft) })],
  [1, (draft) => draft.call(0x56, { DX: draft.someFile(), DI: draft.plainPath("new file") })],
  [1, (draft) => draft.call(0x3b, { DX: draft.plainPath("directory") })],
  [1, (draft) => draft.call(0x3c, { DX: { text: "\\FILELABE.L" }, CX: 8 })],
  [2, moveDta],
]);

function findFirst(draft: Draft): void {
  const { random, model } = draft;
  const { dta, variable } = random.pick(SEARCHES);
  draft.someFile();
  const folder = model.directories.size > 0 && random.percent(35) ? `${random.pick([...model.directories])}\\` : "";
  const hasWildcard = random.percent(40);
  const wildcard = { text: folder + random.pick(hasWildcard ? BROAD : NARROW), about: "a wildcard" };
  const DX = random.percent(70) ? wildcard : draft.path(random.pick(["file", "directory"]));
  const avoidsRoot = DX === wildcard && hasWildcard && folder === "";
  draft.call(0x4e, { DX, CX: random.pick(MASKS) }, { dta, saves: variable, avoidsRoot });
  for (let left = random.pick([0, 1, 2, 4, 7]); left > 0; left--) draft.call(0x4f, {}, { dta, needs: variable });
}

/** One entry with known attributes, against each mask of hidden and system. */
function tryMasks(draft: Draft): void {
  const { random } = draft;
  const isDirectory = random.percent(25);
  const DX = isDirectory ? draft.plainPath("new directory") : draft.someFile();
  if (isDirectory) draft.call(0x39, { DX });
  draft.call(0x4301, { DX, CX: random.pick([1, 2, 2, 4, 4, 6, 0x20]) });
  for (const mask of [0, 2, 4, 6]) {
    const CX = mask | (random.percent(isDirectory ? 70 : 30) ? 0x10 : 0) | random.pick([0, 0, 0, 1, 0x20]);
    draft.call(0x4e, { DX, CX }, { dta: DEFAULT_DTA, saves: "search" });
  }
}

function findNext(draft: Draft): void {
  const { dta, variable } = draft.random.pick(SEARCHES);
  draft.call(0x4f, {}, { dta, needs: variable });
}

function moveDta(draft: Draft): void {
  draft.call(0x1a, { DX: draft.random.pick(SEARCHES).dta });
  draft.call(0x2f);
}
