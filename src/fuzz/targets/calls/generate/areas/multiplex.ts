import { DEVICE_HEADER, SFT_OF_DEVICE } from "../../../../../calls/structures/tables.js";
import { MULTIPLEX_FUNCTIONS } from "../../../../../calls/table/multiplex.js";
import { filler, type FuzzCall, type LabelledData, type Read } from "../../case.js";
import { multiplex } from "../../functions.js";
import { defineMoves, type Draft } from "../draft.js";
import { BAD_HANDLES } from "../numbers.js";
import { REMOTE } from "./remote.js";

const CHECKS = Object.keys(MULTIPLEX_FUNCTIONS)
  .map(Number)
  .filter((ax) => (ax & 0xff) === 0);
const CHARACTERS = [..."azAZ`{@/\\:5\x81\x82\xa4\xe1"].map((character) => character.charCodeAt(0));
const NAMES = ["", "a", "FILE1", "file1", "c:/dir1/az.txt", "C:\\DIR1\\AZ.TXT", "Q:X", "1:X", "\x81\x82", "\x9a\x90"];
const MONTHS = { label: "months", data: [31, 28, 31, 30, 255, 255] };
const SFT_INDEX = { name: "sft_index", offset: 0, bytes: 1 };

export const MULTIPLEX = defineMoves([
  [6, (draft) => ask(draft, draft.random.pick([...CHECKS, 0x1680]), { BX: 0, CX: 0, DX: 0 })],
  [4, convertCharacters],
  [1, (draft) => ask(draft, 0x1202, {}, { pushes: draft.random.pick([0, 0x21, 0xff]) })],
  [1, (draft) => ask(draft, draft.random.pick([0x1203, 0x4a01]), { BX: 0 })],
  [6, useNames],
  [1, (draft) => ask(draft, 0x1214, { SI: draft.random.below(2), DI: draft.random.below(2) })],
  [1, (draft) => ask(draft, 0x121c, { SI: MONTHS, CX: draft.random.below(6), DX: draft.random.pick([0, 0xfff0]) })],
  [1, (draft) => ask(draft, 0x121d, { SI: MONTHS, CX: 0, DX: draft.random.pick([0, 30, 31, 59, 200]) })],
  [4, handleEntry],
  [3, fileTable],
  [1, countDown],
  [1, deviceChain],
  [1, setVersion],
  ...REMOTE,
]);

function ask(draft: Draft, ax: number, args: FuzzCall["args"], rest: Partial<FuzzCall> = {}): void {
  // The direction flag is clear inside DOS, for which these are made.
  draft.call(multiplex(ax), args, { withDirection: false, ...rest });
}

/** For a result in ES:DI, which a kernel that lacks the function leaves as it is. */
function unset(): LabelledData {
  return { label: "unset", data: [filler(64)] };
}

function convertCharacters(draft: Draft): void {
  const ax = draft.random.pick([0x1204, 0x1213, 0x1213]);
  for (let left = 4; left > 0; left--) ask(draft, ax, {}, { pushes: draft.random.pick(CHARACTERS) });
}

function useNames(draft: Draft): void {
  const { random } = draft;
  const index = random.below(NAMES.length);
  const [SI, DI] = [index, index + random.below(2)].map((at) => ({ text: NAMES[at % NAMES.length]! }));
  const ax = random.pick([0x1211, 0x1212, 0x121a, 0x121e, 0x121e, 0x1225]);
  ask(draft, ax, ax === 0x1212 ? { DI } : ax === 0x121e ? { SI, DI } : { SI });
}

function handleEntry(draft: Draft): void {
  const { random } = draft;
  if (random.percent(40)) return BAD_HANDLES.forEach((BX) => ask(draft, 0x1220, { BX }));
  const BX = random.percent(50) ? draft.fileHandle()[0] : random.below(6);
  ask(draft, 0x1220, { BX, DI: unset() }, { reads: [{ from: "ES:DI", members: [SFT_INDEX] }], withOtherEs: false });
}

/** The first three entries are those of AUX, CON and PRN. */
function fileTable(draft: Draft): void {
  const BX = draft.random.pick([0, 1, 2, 0, 1, 2, 4, 5, 7, 0xff, 0xffff]);
  const reads: Read[] = [{ from: "ES:DI", members: SFT_OF_DEVICE.slice(2, 4) }];
  ask(draft, 0x1216, { BX, DI: unset() }, { withOtherEs: false, ...(BX <= 2 && { reads }) });
}

function countDown(draft: Draft): void {
  const DI = { label: draft.name("entry"), data: [{ word: draft.random.between(1, 3) }] };
  ask(draft, 0x1208, { DI }, { reads: [{ from: DI, members: SFT_OF_DEVICE.slice(0, 1) }] });
}

/** Which driver comes second depends on CONFIG.SYS. */
function deviceChain(draft: Draft): void {
  ask(draft, 0x122c, { BX: 0 });
  draft.run("find_device", { SI: { text: "CON     " } }, { reads: [{ from: "ES:DI", members: DEVICE_HEADER }] });
}

function setVersion(draft: Draft): void {
  ask(draft, 0x122f, { DX: 0x0a04 });
  draft.call(0x30, { AL: 0 });
  ask(draft, 0x122f, { DX: 0 });
}
