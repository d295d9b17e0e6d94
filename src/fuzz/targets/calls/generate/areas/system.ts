import { EMPTY } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { oddName } from "../names.js";
import { BAD_HANDLES } from "../numbers.js";

const YEARS = [1979, 1980, 1981, 1984, 1999, 2000, 2001, 2024, 2079, 2080, 2099, 2100, 0];
const USER_VECTORS = [0x60, 0x66, 0x7f, 0x80, 0xf1, 0xff];
const PLAIN_QUERIES = [
  0x18, 0x19, 0x1b, 0x1d, 0x1e, 0x1f, 0x20, 0x2f, 0x3305, 0x3306, 0x34, 0x3700, 0x51, 0x52, 0x61, 0x62, 0x6601, 0x6b,
];
const LETTERS = [..."azAZ`@5yYnN\x81\x82\x84\xa4\xe1"].map((letter) => letter.charCodeAt(0));

export const SYSTEM = defineMoves([
  [8, setDate],
  [5, setTime],
  [3, (draft) => setAndGet(draft, 0x2e, { AL: draft.random.pick([0, 1, 1, 2, 0xff]), DL: 0 }, 0x54)],
  [
    3,
    (draft) =>
      setAndGet(
        draft,
        draft.random.pick([0x3301, 0x3301, 0x3302]),
        { DL: draft.random.pick([0, 1, 1, 2, 0xff]) },
        0x3300,
      ),
  ],
  [1, (draft) => setAndGet(draft, 0x3701, { DL: 0x2f }, 0x3700)],
  [3, setVector],
  [2, (draft) => draft.call(0x30, { AL: draft.random.below(2) })],
  [10, (draft) => draft.call(draft.random.pick(PLAIN_QUERIES))],
  [7, (draft) => draft.call(draft.random.pick([0x1c, 0x32, 0x36, 0x36, 0x47]))],
  [1, (draft) => draft.call(0x69, { AL: 0, BH: 0 })],
  [2, (draft) => draft.call(0x38, { AL: draft.random.pick([0, 0, 0, 1, 0xfe]), BX: 0, DX: EMPTY })],
  [2, countryTable],
  [4, capitalize],
  [3, extendedError],
  [2, (draft) => draft.call(draft.random.pick([0x74, 0x7f, 0x80, 0xb0, 0x3310, 0x33f0, 0x3710, 0x6610]))],
]);

function setAndGet(draft: Draft, setter: number, args: Parameters<Draft["call"]>[1], getter: number): void {
  draft.call(setter, args);
  draft.call(getter);
}

/** Every month's last days, and the days after them. */
function setDate(draft: Draft): void {
  const { random } = draft;
  const month = random.weighted([
    [3, 2],
    [6, random.between(1, 12)],
    [1, random.pick([0, 13])],
  ]);
  const day = random.pick(month === 2 ? [28, 29, 29, 30] : [0, 1, random.between(2, 29), 30, 31, 31, 32]);
  setAndGet(
    draft,
    0x2b,
    { CX: random.percent(70) ? random.pick(YEARS) : random.between(1980, 2099), DH: month, DL: day },
    0x2a,
  );
}

/** Never so late that the date would change. */
function setTime(draft: Draft): void {
  const { random } = draft;
  const edge = (limit: number): number =>
    random.weighted([
      [5, random.below(limit)],
      [1, 0],
      [2, limit - 1],
      [1, limit],
    ]);
  const [CH, CL, DH, DL] = [edge(24), edge(60), edge(60), edge(100)];
  // A second after the full minute, which the clock's ticks may round to just before it.
  const seconds = DH === 0 || (CH === 23 && CL === 59 && DH < 60) ? 1 : DH;
  setAndGet(draft, 0x2d, { CH, CL, DH: seconds, DL }, 0x2c);
}

function setVector(draft: Draft): void {
  const AL = draft.random.pick(USER_VECTORS);
  draft.call(0x25, { AL, DX: draft.random.pick([0, 0x1234, 0xffff]) });
  draft.call(0x35, { AL });
}

function countryTable(draft: Draft): void {
  const { random } = draft;
  const [AL, CX] = [random.pick([1, 1, 1, 2, 4, 5, 6, 7, 0, 9]), random.pick([41, 41, 64, 5, 4])];
  draft.call(0x65, { AL, BX: 0xffff, DX: random.percent(90) ? 0xffff : 999, CX });
}

function capitalize(draft: Draft): void {
  const { random } = draft;
  const fn = random.pick([0x6520, 0x6521, 0x6522, 0x6523]);
  const DX = { label: draft.name("text"), data: ["az`\x81Az", 0] };
  if (fn === 0x6521) draft.call(fn, { DX, CX: random.pick([0, 1, 5, 6]) });
  else draft.call(fn, fn === 0x6522 ? { DX } : { DL: random.pick(LETTERS), DH: 0 });
}

/** Is it still there after a call that succeeds, and after it has been read? */
function extendedError(draft: Draft): void {
  const { random } = draft;
  if (random.percent(50)) draft.call(0x3e, { BX: random.pick(BAD_HANDLES) });
  else draft.call(0x4300, { DX: oddName(random) });
  if (random.percent(60)) draft.call(random.pick([0x19, 0x30, 0x5800]));
  draft.call(0x59, { BX: 0 });
}
