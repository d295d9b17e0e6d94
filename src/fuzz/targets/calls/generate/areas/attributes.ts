import { defineMoves, type Draft } from "../draft.js";
import { stamp } from "../numbers.js";
import { fileOrOdd, write } from "./handles.js";

export const ATTRIBUTES = defineMoves([
  [4, (draft) => draft.makeFile()],
  [2, (draft) => draft.call(0x39, { DX: draft.plainPath("new directory") })],
  [6, setAttributes],
  [2, (draft) => draft.call(0x4301, { DX: draft.path("directory") })],
  [4, (draft) => draft.call(0x4300, { DX: draft.path(draft.random.pick(["file", "directory"])) })],
  [
    3,
    (draft) => draft.call(draft.random.pick([0x3c, 0x5b]), { DX: draft.path(draft.random.pick(["file", "new file"])) }),
  ],
  [10, useWithAttributes],
  [5, setTime],
  [8, useWithTime],
  [3, (draft) => draft.call(0x5700, { BX: draft.anyHandle() })],
  [3, write],
  [3, (draft) => draft.call(0x3e)],
  [1, (draft) => draft.call(draft.random.pick([0x4310, 0x43f0]), { DX: draft.someFile(), CX: 0 })],
  [1, (draft) => draft.call(draft.random.pick([0x5708, 0x57f0]), { BX: draft.handle(), CX: 0, DX: 0 })],
  [1, setDateAndCreate],
]);

export function setAttributes(draft: Draft): void {
  draft.call(0x4301, { DX: fileOrOdd(draft) });
}

function setTime(draft: Draft, BX = draft.handle()): void {
  const { date, time } = stamp(draft.random);
  draft.call(0x5701, { BX, CX: time, DX: date });
}

/** Does an attribute forbid the call, and is it still there afterwards? */
function useWithAttributes(draft: Draft): void {
  const DX = draft.someFile();
  draft.call(0x4301, { DX, CX: draft.random.pick([0, 0, 1, 1, 1, 2, 4, 3, 7, 0x21]) });
  use(draft, DX);
}

/** Which calls leave a file's time alone? */
function useWithTime(draft: Draft): void {
  const { random } = draft;
  const DX = draft.someFile();
  const BX = draft.open(0x3d, { DX, AL: random.pick([0, 1, 2, 2]) });
  if (random.percent(25)) draft.call(0x40, { BX, CX: 3 });
  setTime(draft, BX);
  if (random.percent(25)) draft.call(0x40, { BX, CX: 3 });
  if (random.percent(50)) draft.call(0x5700, { BX });
  draft.call(0x3e, { BX });
  if (random.percent(70)) use(draft, DX);
}

function use(draft: Draft, DX: ReturnType<Draft["someFile"]>): void {
  const { random } = draft;
  const openAnd = (fn: number, CX: number) => () => {
    const BX = draft.open(0x3d, { DX, AL: random.pick([0, 1, 2, 2]) });
    draft.call(fn, { BX, CX });
    draft.call(0x3e, { BX });
  };
  const rename = (): void => {
    const DI = draft.plainPath("new file");
    draft.call(0x56, { DX, DI });
    draft.call(0x4e, { DX: DI, CX: 6 }, { dta: 0x80 });
  };
  random.pick<() => unknown>([
    openAnd(0x40, 2),
    openAnd(0x40, 2),
    openAnd(0x40, 0),
    openAnd(0x3f, 2),
    rename,
    () => draft.call(0x41, { DX }),
    () => draft.call(0x4301, { DX }),
    () => draft.call(0x3e, { BX: draft.open(0x3c, { DX }) }),
    () => draft.call(0x3e, { BX: draft.open(0x6c, { SI: DX, BX: random.below(3), DX: random.pick([1, 2, 0x12]) }) }),
  ])();
  draft.call(0x4e, { DX, CX: 6 }, { dta: 0x80 });
}

function setDateAndCreate(draft: Draft): void {
  const { random } = draft;
  draft.call(0x2b, {
    CX: random.pick([1981, 1999, 2000, 2044, 2099]),
    DH: random.between(1, 12),
    DL: random.between(1, 28),
  });
  if (random.percent(50)) draft.makeFile();
  else draft.call(0x39, { DX: draft.plainPath("new directory") });
}
