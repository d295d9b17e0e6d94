import { ARENA, ARENA_PARAGRAPHS, type FuzzCall, type Value } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { near } from "../numbers.js";

const FREE = ARENA_PARAGRAPHS.end - ARENA_PARAGRAPHS.own - 1;
const STRATEGIES = [0, 1, 1, 1, 2, 2, 2, 3, 0x40, 0x41, 0x42, 0x80, 0x81, 0x82, 0x83, 0xc0, 0x100];

interface Blocks {
  held: { variable: string; paragraphs: number }[];
  freed: Blocks["held"];
}

export const MEMORY = defineMoves([
  [10, (draft) => allocate(draft, paragraphs(draft))],
  [6, free],
  [6, resize],
  [3, largest],
  [3, setStrategy],
  [2, makeHoles],
  [1, (draft) => draft.random.percent(6) && useBrokenChain(draft)],
  [1, (draft) => inArena(draft, draft.random.pick([0x49, 0x4a]), { ES: badBlock(draft), BX: 1 })],
  [
    1,
    (draft) => inArena(draft, 0x4a, { ES: { paragraphs: 0 }, BX: ARENA_PARAGRAPHS.own + (paragraphs(draft) % 0xe000) }),
  ],
  [1, (draft) => draft.call(draft.random.pick([0x5802, 0x5803, 0x5804, 0x58ff]), { BX: draft.random.pick([0, 0, 2]) })],
]);

/** Adds a call that works on the same free memory on every system. */
export function inArena(draft: Draft, fn: number, args: FuzzCall["args"], rest: Partial<FuzzCall> = {}): void {
  draft.notes(blocksOf);
  draft.call(fn, args, { needs: ARENA, ...rest });
}

export function largest(draft: Draft): void {
  inArena(draft, 0x48, { BX: 0xffff });
}

export function blocksOf(draft: Draft): Blocks {
  draft.add({ kind: "arena" });
  return { held: [], freed: [] };
}

/** Any size, or about that of a hole or of all that is left. */
function paragraphs(draft: Draft): number {
  const { random } = draft;
  const { held, freed } = draft.notes(blocksOf);
  const left = held.reduce((sum, block) => sum - block.paragraphs - 1, FREE);
  const wanted = random.weighted([
    [3, random.below(3)],
    [8, random.between(3, 0x120)],
    [3, near(random, random.pick([0x10, 0x100, 0x800, 0x1000]))],
    [4, near(random, freed.length > 0 ? random.pick(freed).paragraphs : 0x40)],
    [2, near(random, left)],
    [1, random.pick([0x7fff, 0x8000, 0xfffe])],
  ]);
  return Math.max(wanted, 0);
}

function allocate(draft: Draft, size: number): string {
  const variable = draft.name("block");
  inArena(draft, 0x48, { BX: size }, { saves: variable });
  if (size <= FREE) draft.notes(blocksOf).held.push({ variable, paragraphs: size });
  return variable;
}

function free(draft: Draft, variable?: string): void {
  const { held, freed } = draft.notes(blocksOf);
  if (held.length === 0) allocate(draft, 0x20);
  const index =
    variable === undefined ? draft.random.below(held.length) : held.findIndex((block) => block.variable === variable);
  const [block] = held.splice(index, 1);
  freed.push(block!);
  const ES = { variable: block!.variable };
  inArena(draft, 0x49, { ES });
  if (draft.random.percent(10)) inArena(draft, 0x49, { ES });
}

function resize(draft: Draft): void {
  const { random } = draft;
  const { held } = draft.notes(blocksOf);
  if (held.length === 0) allocate(draft, 0x20);
  const block = random.pick(held);
  const BX = random.percent(35)
    ? Math.max(near(random, block.paragraphs), 0)
    : random.percent(15)
      ? 0xffff
      : paragraphs(draft);
  // What a block holds must outlast its own resizing, and that of any other.
  const [ES, needs] = [{ variable: random.pick([block, block, ...held]).variable }, draft.name("marked")];
  const isMarked = random.percent(60);
  if (isMarked) draft.run("mark_block", { ES }, { saves: needs });
  inArena(draft, 0x4a, { ES: { variable: block.variable }, BX });
  if (isMarked) draft.run("count_marks", { ES }, { needs });
  if (BX < FREE) block.paragraphs = BX;
}

function setStrategy(draft: Draft): void {
  draft.call(0x5801, { BX: draft.random.pick(STRATEGIES) });
  draft.call(0x5800);
}

/** A large hole and then a small one, which each strategy treats in its own way. */
function makeHoles(draft: Draft): void {
  const [large, between, small] = [0x60, 1, 0x30, 1].map((size) => allocate(draft, size));
  for (const variable of [large, small, ...(draft.random.percent(30) ? [between] : [])]) free(draft, variable);
  draft.call(0x5801, { BX: draft.random.below(3) });
  allocate(draft, draft.random.pick([0x20, 0x2f, 0x30, 0x31, 0x60, 0x93]));
}

/** It is rare, since FreeDOS halts at it. */
function useBrokenChain(draft: Draft): void {
  draft.notes(blocksOf);
  const [AX, BX] = draft.random.pick([
    [0x4800, 0xffff],
    [0x4a00, 0xffff],
    [0x4800, 1],
  ]);
  draft.run("call_on_broken_chain", { AX, BX, ES: { paragraphs: 0 } }, { needs: ARENA });
}

/** A segment with no header before it: within the PSP. */
function badBlock({ random }: Draft): Value {
  return { paragraphs: random.pick([1, 6]) };
}
