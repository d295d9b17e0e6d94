import { findClobbered } from "./clobbers.js";
import type { Comparable, Returned, Side } from "./comparable.js";
import { OK, hasFailed, isQuery, outcomeOf, setsExtendedError } from "./conventions.js";
import { EXTENDED_READERS, HANDLER_READERS, OUTPUT_READER } from "./fields.js";
import { inputReaders, memoryReaders, resultReaders, type Field, type Reader } from "./fields.js";
import { FLAG } from "./registers.js";
import type { Fill, FunctionSpec } from "./table/types.js";

/** A field in which one call differs, with its value on each side. */
export interface FieldDifference {
  field: Field;
  reference: string;
  candidate: string;
}

/** What both sides were asked. */
export interface Question {
  /** The function of INT 21h: AH, or AX where AL picks it. Other interrupts have none. */
  fn?: number;
  spec: FunctionSpec;
  fills: Fill[];
}

export type Pair<Item> = [reference: Item, candidate: Item];

const PARSE_NAME = 0x29;
const OUTCOME: Field = { group: "outcome", name: "outcome" };
const INTERRUPT_FLAG: Reader = [
  { group: "kept", name: "IF" },
  ({ after }) => ((after.flags ?? 0) & FLAG.interrupt ? "set" : "clear"),
];

/** The differences of one call, the weightiest first. If the outcomes differ, nothing else counts. */
export function compareCall(
  question: Question,
  pair: Pair<Returned>,
  sides: Pair<Side>,
  comparable: Comparable,
): FieldDifference[] {
  const found = findDifferences(question, pair, comparable, (readers) =>
    readers.flatMap(([field, read]) => {
      const [reference, candidate] = [read(pair[0], sides[0]), read(pair[1], sides[1])];
      const differs = reference !== undefined && candidate !== undefined && reference !== candidate;
      return differs ? [{ field, reference, candidate }] : [];
    }),
  );
  comparable.follow(question.fn, question.spec, pair);
  return found;
}

function findDifferences(
  { fn, spec, fills }: Question,
  pair: Pair<Returned>,
  comparable: Comparable,
  compare: (readers: Reader[]) => FieldDifference[],
): FieldDifference[] {
  // Two kernels that both lack a function have one outcome, and can still differ in carry.
  const [outcome] = compare([
    [OUTCOME, ({ before, after }) => outcomeOf(spec, before, after)],
    [OUTCOME, ({ before, after }) => (hasFailed(spec, after) ? outcomeOf(spec, before, after) : OK)],
  ]);
  if (outcome) return [outcome];

  const failed = hasFailed(spec, pair[0].after);
  const results = compare(resultReaders(fn, spec, failed, comparable));
  const isMemoryMoot = (failed && fn !== PARSE_NAME) || results.some(({ field }) => field.name !== "SI");
  const memory = compare(
    memoryReaders(isMemoryMoot ? fills.filter(({ isAlways }) => isAlways) : fills, pair, comparable),
  );
  // Two searches that have found different files differ in all else too.
  const name = fn !== undefined && isQuery(fn) && memory.find(isNameInDta);
  return [
    ...results,
    ...(name ? [name] : memory),
    ...compare([OUTPUT_READER, ...HANDLER_READERS]),
    ...compare(failed && setsExtendedError(spec) ? EXTENDED_READERS : []),
    ...compareClobbers(spec, pair),
    ...compare([INTERRUPT_FLAG, ...inputReaders(pair[0], spec)]),
    ...compareSurroundings(pair),
  ];
}

/** No program relies on a stray write, so one that the reference alone makes does not count. */
function compareSurroundings([{ changed: allowed = [] }, { changed = [] }]: Pair<Returned>): FieldDifference[] {
  return changed
    .filter((name) => !allowed.includes(name))
    .map((name) => ({ field: { group: "kept", name }, reference: "kept", candidate: "changed" }));
}

function isNameInDta({ field }: FieldDifference): boolean {
  return field.group === "memory" && field.place === "DTA" && field.name === "name";
}

/** Only whether each register has changed counts: what it has become is often an address in the kernel. */
function compareClobbers(spec: FunctionSpec, pair: Pair<Returned>): FieldDifference[] {
  const [a, b] = [findClobbered(spec, pair[0]), findClobbered(spec, pair[1])];
  const onlyIn = (own: string[], other: string[], reference: string, candidate: string): FieldDifference[] =>
    own
      .filter((name) => !other.includes(name))
      .map((name) => ({ field: { group: "kept", name }, reference, candidate }));
  return [...onlyIn(b, a, "kept", "changed"), ...onlyIn(a, b, "changed", "kept")];
}
