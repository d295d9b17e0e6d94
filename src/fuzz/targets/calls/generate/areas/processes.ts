import { filler, lengthOf, type LabelledData, type Read, type Text } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";
import { openMode } from "../numbers.js";
import { CHILD_FILE, comChild, exeChild, type Child } from "./children.js";
import { blocksOf, inArena, largest } from "./memory.js";

const TAILS = ["", " ab", " A /b", "x".repeat(126)];
const ENVIRONMENTS = ["A=1\0", "A=1\0BB=22\0"];
/** The tail and the two FCBs in the parent's own PSP. */
const OWN_PARAMETERS = [0x80, 0x5c, 0x6c];
const MISSING: Text[] = [
  { text: "NONE.COM", about: "a name that is not there" },
  { text: "NONE\\NONE.COM", about: "a path through a missing directory" },
  { text: "Q:NONE.COM", about: "a drive that is not there" },
  { text: "NONE*.COM", about: "a wildcard" },
  { text: "\\", about: "the root" },
  { text: "", about: "an empty name" },
];
/** Within the program's own block, where nothing is kept between calls. */
export const SPARE = { paragraphs: 0x800 };
/** AX=4B01h gives SS:SP and CS:IP here. */
const ENTRY_BYTES = 8;
/** Where the header of an .EXE has its size, in pages of 512 bytes. */
const PAGES_OFFSET = 4;
const LARGE_PAGES = 0x90;

export const PROCESSES = defineMoves([
  [12, runAny],
  [4, (draft) => run(draft, exeChild(draft.random), draft.random.pick(["EXE", "EXE", "COM"]))],
  [
    4,
    (draft) =>
      draft.call(0x3d, { DX: draft.someFile(), AL: (openMode(draft.random) & 0x73) | draft.random.pick([0, 0x80]) }),
  ],
  [1, (draft) => draft.call(0x6c, { SI: draft.someFile(), BX: draft.random.pick([2, 0x82]), CX: 0, DX: 1 })],
  [1, (draft) => draft.call(0x45)],
  [2, loadOverlay],
  [1, loadOnly],
  [
    2,
    (draft) =>
      inArena(draft, draft.random.pick([0x4b00, 0x4b00, 0x4b02, 0x4b06]), {
        DX: draft.random.pick(MISSING),
        BX: parameters(draft),
      }),
  ],
  [1, runWithoutMemory],
  [1, runLarge],
  [2, (draft) => draft.call(draft.random.pick([0x51, 0x62]))],
  [2, makePsp],
]);

function writeChild(draft: Draft, { about, data }: Child, extension: string): { DX: Text; needs: string } {
  const label = draft.name("child");
  const DX = { text: `${label.toUpperCase()}.${extension}`, about: `a program that ${about}`, program: about };
  draft.notes(blocksOf);
  const BX = draft.open(0x3c, { DX: { text: DX.text }, CX: 0 });
  draft.call(
    0x40,
    { BX, DX: { label, data, about }, CX: lengthOf(data) },
    { saves: `${label}_written`, needs: "arena" },
  );
  draft.call(0x3e, { BX }, { needs: `${label}_written`, saves: `${label}_ready` });
  return { DX, needs: `${label}_ready` };
}

export function runAny(draft: Draft): void {
  run(draft, comChild(draft.random), "COM");
}

export function run(draft: Draft, child: Child, extension: string): void {
  const { random } = draft;
  const { DX, needs } = writeChild(draft, child, extension);
  draft.call(0x4b00, { DX, BX: parameters(draft, child.readsParameters) }, { needs, saves: "exited" });
  draft.call(0x4d, {}, { needs: "exited" });
  if (random.percent(30)) draft.call(0x4d, {}, { needs: "exited" });
  if (random.percent(60)) largest(draft);
  if (random.percent(40)) draft.call(0x35, { AL: random.pick([0x23, 0x24]) }, { needs: "exited" });
  if (random.percent(15)) draft.call(0x2f);
  if (!child.data.includes(CHILD_FILE)) return;
  const BX = draft.open(0x3d, { DX: { text: CHILD_FILE }, AL: 0 });
  draft.call(0x3f, { BX, CX: 20 });
  draft.call(0x4202, { BX, CX: 0, DX: 0 });
  draft.call(0x3e, { BX });
}

/** The child gets an environment of its own, since each system's has another size. */
function parameters(draft: Draft, areRead = false): LabelledData {
  const { random } = draft;
  const text = random.pick(TAILS);
  const tail = { label: draft.name("tail"), data: [text.length, text, 0x0d, { zeros: 8 }] };
  const [first, second] = ["ONE.TXT", "TWO"].map((name) =>
    fcbBlock(draft.name("fcb"), { name, drive: random.pick([0, 0, 3, 17]) }),
  );
  const environment = { label: draft.name("environment"), data: [random.pick(ENVIRONMENTS), 0] };
  const label = draft.name("exec");
  const pointingTo = (places: (LabelledData | number)[]): LabelledData => ({
    label,
    data: [0, ...places.flatMap((place) => [place, 0])].map((word) => ({ word })),
    segments: [{ offset: 4 }, { offset: 8 }, { offset: 12 }],
  });
  const withEnvironment = (block: LabelledData): LabelledData => ({
    ...block,
    segments: [{ offset: 0, of: environment }, ...block.segments!],
  });
  const simpler = areRead ? pointingTo([tail, first!, first!]) : pointingTo(OWN_PARAMETERS);
  return {
    ...withEnvironment(pointingTo([tail, first!, second!])),
    simpler: areRead ? withEnvironment(simpler) : simpler,
  };
}

function loadOverlay(draft: Draft): void {
  const { random } = draft;
  const child = random.percent(70) ? exeChild(random) : comChild(random);
  const { DX, needs } = writeChild(draft, child, "EXE");
  const target = { label: draft.name("overlay"), data: [filler(512)] };
  const BX = {
    label: draft.name("parameters"),
    data: [{ word: 0 }, { word: 0x1234 }],
    segments: [{ offset: 0, of: target }],
  };
  draft.call(0x4b03, { DX, BX }, { needs });
}

/** The loaded program becomes the current process, and keeps its memory. */
export function loadOnly(draft: Draft, reads?: Read[]): void {
  const { DX, needs } = writeChild(draft, exeChild(draft.random), "EXE");
  const { simpler, ...block } = parameters(draft, true);
  const withRoom = (one: LabelledData): LabelledData => ({ ...one, data: [...one.data, { zeros: ENTRY_BYTES }] });
  draft.call(
    0x4b01,
    { DX, BX: { ...withRoom(block), simpler: simpler && withRoom(simpler) } },
    { needs, saves: "loaded" },
  );
  draft.call(0x51, {}, reads && { reads, needs: "loaded" });
  draft.call(0x50, { BX: { paragraphs: 0 } });
}

/** An .EXE of over 64K, all of which but its start is a gap. */
function runLarge(draft: Draft): void {
  const { DX, needs } = writeChild(draft, exeChild(draft.random), "EXE");
  const BX = draft.open(0x3d, { DX: { text: DX.text }, AL: 2 });
  const pages = { label: draft.name("pages"), data: [LARGE_PAGES, 0] };
  const isFixed = true;
  draft.call(0x4200, { BX, CX: 0, DX: PAGES_OFFSET }, { needs, isFixed, saves: `${needs}_at` });
  draft.call(0x40, { BX, DX: pages, CX: 2 }, { needs: `${needs}_at`, isFixed });
  draft.call(0x4200, { BX, CX: 1, DX: LARGE_PAGES * 512 - 0x10000 }, { isFixed });
  draft.call(0x40, { BX, CX: 0 }, { isFixed });
  draft.call(0x3e, { BX });
  draft.call(0x4b00, { DX, BX: parameters(draft, true) }, { needs, saves: "exited" });
  draft.call(0x4d, {}, { needs: "exited" });
}

function runWithoutMemory(draft: Draft): void {
  const { DX, needs } = writeChild(draft, comChild(draft.random), "COM");
  const ES = { variable: draft.name("block") };
  inArena(draft, 0x48, { BX: 0x1ff8 }, { saves: ES.variable });
  draft.call(0x4b00, { DX, BX: parameters(draft) }, { needs });
  largest(draft);
  inArena(draft, 0x49, { ES });
}

/** Never with the direction flag set: DR DOS 6.0 then copies other memory, which depends on where it is loaded. */
function makePsp(draft: Draft): void {
  const fn = draft.random.pick([0x26, 0x26, 0x55]);
  draft.call(
    fn,
    { DX: SPARE, ...(fn === 0x55 && { SI: { paragraphs: 0x900 } }) },
    { saves: "psp", withDirection: false },
  );
  if (fn === 0x26) draft.call(0x50, { BX: SPARE }, { needs: "psp" });
  draft.call(draft.random.pick([0x51, 0x62]));
  draft.call(0x50, { BX: { paragraphs: 0 } });
}
