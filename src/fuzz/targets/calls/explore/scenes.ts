// A scene brings about a state that takes many right steps, which mutation would seldom hit upon, and then calls at random
// within it. The reference alone runs these, so a scene need not know what its calls will do.
import { FCB } from "../../../../calls/structures/fcb.js";
import type { CallArea } from "../../../../contract/fuzz.js";
import type { Random } from "../../../core/random.js";
import { DEFAULT_DTA, EMPTY, makeCall, withoutOrphans } from "../case.js";
import type { Case, LabelledData, Setup, Value } from "../case.js";
import { relocatedChild } from "../generate/areas/children.js";
import { interleave } from "../generate/areas/large.js";
import { run } from "../generate/areas/processes.js";
import { REMOTE } from "../generate/areas/remote.js";
import { LEAD_BYTES, RIGHTS, passwordBlock } from "../generate/areas/rare.js";
import { shareMove } from "../generate/areas/volumes.js";
import { Draft } from "../generate/draft.js";
import { fcbBlock } from "../generate/fcb-blocks.js";
import { editedLine } from "./values.js";
import { anyFunction, wildSteps, withNotes } from "./wild.js";

/** Gives the machine that it needs, if that is not the default. */
type Scene = (draft: Draft) => Setup | undefined | void;

const CALLS_IN_SCENE = 8;
const BY_PATH = [0x39, 0x3a, 0x3b, 0x3c, 0x3d, 0x3d, 0x41, 0x4300, 0x4301, 0x4e, 0x56, 0x5b, 0x60];
/** Two clusters of a 360K floppy's directory hold this many, and the two dot entries. */
const FULL_DIRECTORY = 62;
/** Other kernels pass over these lines. */
const HISTORIES = ["HISTORY=ON, 256, ON, ON, ON", "HISTORY=ON, 128, OFF, OFF, OFF"];
const PLAIN_LINES = ["ab cd ef\r", "ab cd ef\r", "A1-b_\x81 c.\x90d\r"];
const DOUBLE_BYTE_LINES = ["a\x83a \x83b\x83c\r", "\x83a\x83ba\x83c\r"];

const SCENES: [CallArea, Scene][] = [
  ["attributes", passwords],
  ["directories", substitutedDrive],
  ["floppy", largeDirectory],
  ["floppy", interleavedFiles],
  ["handles", (draft) => repeat(() => shareMove(draft), 2)],
  ["handles", resizedHandleTable],
  ["fcbs", parsing],
  ["fcbs", randomRecords],
  ["processes", executables],
  ["multiplex", remoteDrive],
  ["multiplex", remoteDrive],
  ["devices", lineEditing],
  ["devices", lineEditing],
];

/** Gives nothing if none of these areas has a scene. */
export function generateScene(random: Random, areas: readonly CallArea[]): Case | undefined {
  const scenes = SCENES.filter(([area]) => areas.includes(area));
  if (scenes.length === 0) return undefined;
  const draft = new Draft(random);
  const setup = random.pick(scenes)[1](draft);
  return { steps: withoutOrphans(draft.steps), ...(setup && { setup }) };
}

function repeat(action: () => unknown, times = CALLS_IN_SCENE): void {
  for (let left = times; left > 0; left--) action();
}

function callByPath(draft: Draft, paths: string[], functions = BY_PATH): void {
  const { random } = draft;
  const path = (): Value => ({ text: random.pick(paths) });
  const fn = random.pick(functions);
  const args = fn === 0x60 ? { SI: path() } : { DX: path(), ...(fn === 0x56 && { DI: path() }) };
  const search = fn === 0x4e ? { dta: DEFAULT_DTA, saves: "search" } : {};
  const { saves } = draft.call(fn, args, search);
  if (fn === 0x4e) repeat(() => draft.call(0x4f, {}, { dta: DEFAULT_DTA, needs: "search" }), random.below(3));
  else if (fn === 0x3b) draft.call(0x47, { DL: 0 });
  else if (saves !== undefined) {
    const BX = { variable: saves };
    if (random.percent(50)) draft.call(random.pick([0x3f, 0x40]), { BX, CX: 4 });
    draft.call(0x3e, { BX });
  }
}

/** DR DOS guards a file or a directory with a password, which a path has after a semicolon. */
function passwords(draft: Draft): void {
  const { random } = draft;
  const guard = (text: string): unknown =>
    draft.call(0x4303, { DX: { text }, CX: random.pick(RIGHTS) }, { dta: passwordBlock(draft, "PASS") });
  draft.call(0x39, { DX: { text: random.pick(["DIR1", "DIR1;PASS"]) } });
  for (const text of [random.pick(["FILE1", "FILE1;PASS"]), "DIR1;PASS\\FILE2"]) draft.makeFile({ text }, 4);
  for (const name of ["FILE1", "DIR1"]) if (random.percent(60)) guard(`${name};PASS`);
  const names = ["FILE1", "FILE1", "DIR1", "FILE3", "FILE*"];
  const paths = ["", ";PASS", ";pass", ";WRONG"].flatMap((end) => [
    ...names.map((name) => name + end),
    `DIR1${end}\\FILE2`,
  ]);
  repeat(() => {
    const byFcb = (): unknown =>
      draft.call(random.pick([0x0f, 0x13, 0x16]), {
        DX: fcbBlock(draft.name("fcb"), { name: "FILE1", attributes: 6 }),
      });
    random.weighted([
      [8, () => callByPath(draft, paths, [...BY_PATH, 0x4302, 0x4304, 0x4305])],
      [1, () => guard(random.pick(paths))],
      [1, () => draft.call(0x4454, { DX: passwordBlock(draft, random.pick(["PASS", "WRONG", ""])) })],
      [1, byFcb],
    ])();
  });
}

/** DR DOS makes a drive stand for a directory when AH=3Bh is given "E:=C:\DIR1". */
function substitutedDrive(draft: Draft): void {
  const { random } = draft;
  for (const text of ["\\DIR1", "\\DIR1\\DIR2"]) draft.call(0x39, { DX: { text } });
  draft.makeFile({ text: "\\DIR1\\FILE1" }, 4);
  const assign = (target: string): unknown => draft.call(0x3b, { DX: { text: `E:=${target}` } });
  assign("C:\\DIR1");
  const paths = [
    "E:\\",
    "E:FILE1",
    "E:\\DIR2",
    "E:..",
    "E:\\..\\FILE1",
    "E:DIR2\\FILE3",
    "E:FILE*",
    "C:\\DIR1",
    "C:\\DIR1\\FILE3",
    "..",
    "FILE1",
  ];
  repeat(() =>
    random.weighted([
      [8, () => callByPath(draft, paths)],
      [2, () => draft.call(0x0e, { DL: random.pick([4, 4, 2]) })],
      [2, () => draft.call(random.pick([0x47, 0x36, 0x32, 0x1c]), { DL: 5 })],
      [1, () => draft.call(random.pick([0x4408, 0x4409, 0x440e]), { BL: 5 })],
      [1, () => draft.call(random.pick([0x5f07, 0x5f08]), { DL: 4 })],
      [1, () => assign(random.pick(["", "C:\\DIR1\\DIR2", "E:\\DIR2", "C:\\NONE", "Q:\\"]))],
    ])(),
  );
}

/** Its entries fill two clusters, or nearly, or reach into a third. */
function largeDirectory(draft: Draft): Setup {
  const { random } = draft;
  const count = random.pick([FULL_DIRECTORY, FULL_DIRECTORY + 8]);
  const names = Array.from({ length: count }, (_, index) => `FILE${index}`);
  const paths = [...[0, 30, 31, count - 1, count, count + 1].map((index) => `FILE${index}`), "FILE6?", "FILE*", "DIR2"];
  const fcb = (name: string, newName?: string): LabelledData =>
    fcbBlock(draft.name("fcb"), { name, newName, drive: 1 });
  draft.call(0x3b, { DX: { text: "A:\\DIR1" } });
  repeat(() =>
    random.weighted([
      [
        8,
        () =>
          callByPath(
            draft,
            paths.map((name) => `A:\\DIR1\\${name}`),
          ),
      ],
      [2, () => draft.call(0x13, { DX: fcb(random.pick(["FILE????", "FILE3?", "FILE6?"])) })],
      [1, () => draft.call(0x17, { DX: fcb("FILE6?", "FILE9?") })],
      [2, () => [0x3b, 0x3a].forEach((fn) => draft.call(fn, { DX: { text: fn === 0x3b ? "A:\\" : "A:\\DIR1" } }))],
      [2, () => draft.call(0x36, { DL: 1 })],
    ])(),
  );
  return { drives: { A: { size: "360K", files: Object.fromEntries(names.map((name) => [`DIR1/${name}`, ""])) } } };
}

/** A floppy has a FAT of 12 bits, and a free space that a probe may print. */
function interleavedFiles(draft: Draft): Setup {
  draft.call(0x0e, { DL: 0 }, { isFixed: true });
  interleave(draft);
  draft.call(0x0e, { DL: 2 }, { isFixed: true });
  return { drives: { A: { size: "360K" } } };
}

function resizedHandleTable(draft: Draft): void {
  const { random } = draft;
  draft.add({ kind: "arena" });
  const size = (): number => random.pick([0, 19, 20, 21, 30, 31, 255, 256]);
  repeat(() =>
    random.weighted([
      [3, () => draft.call(0x67, { BX: size() })],
      [3, () => draft.add(makeCall(0x46, { BX: 3, CX: size() || 5 }))],
      [3, () => draft.add(makeCall(random.pick([0x3e, 0x45, 0x4400]), { BX: size() || 5 }))],
    ])(),
  );
}

function parsing(draft: Draft): void {
  const { random } = draft;
  const part = (): string => random.pick(["", "A", "ab", "*", "a*b", "?", "a?", "LONGNAME9", "\x81", "\xe5", "a b"]);
  repeat(() => {
    const start = random.pick(["", "", " ", "\t;", ", ", "+"]) + random.pick(["", "", "C:", "a:", "Q:", "@:"]);
    const text =
      start + part() + random.pick(["", ".", ".", " ."]) + part() + random.pick(["", "", ";PASS", "/x", ".b"]);
    const DI = fcbBlock(draft.name("fcb"), { name: "OLDNAME.OLD", drive: 2 });
    draft.call(0x29, { SI: { text }, AL: random.below(0x10), DI });
  }, 4);
}

/** The size of a record decides how many bytes of the random record's number count. */
function randomRecords(draft: Draft): void {
  const { random } = draft;
  const { text } = draft.makeFile({ text: "FILE1" }, random.pick([100, 300, 9000]));
  const block = fcbBlock("fcb1", { name: text });
  const poke = (offset: number, bytes: 1 | 2, value: number): void =>
    draft.add({ kind: "poke", block, offset, bytes, value });
  draft.call(0x0f, { DX: block }, { saves: block.label });
  poke(FCB.recordSize, 2, random.pick([0, 1, 63, 64, 65, 200]));
  repeat(() => {
    const fn = random.pick([0x14, 0x15, 0x21, 0x21, 0x22, 0x23, 0x24, 0x24, 0x27, 0x27, 0x28]);
    const isWrite = [0x15, 0x22, 0x28].includes(fn);
    poke(FCB.bytes - 4, 2, random.pick([0, 1, 2, 127, 128, 129]));
    poke(FCB.bytes - 1, 1, isWrite ? 0 : random.pick([0, 1]));
    const args = { DX: block, ...(fn >= 0x27 && { CX: random.pick([0, 1, 3]) }) };
    draft.call(fn, args, { needs: block.label, dta: isWrite ? draft.pattern() : EMPTY });
  }, 4);
}

/** Each line is the template of the next, and with a history all can be called back. Many lines fill that. */
function lineEditing(draft: Draft): Setup | undefined {
  const { random } = draft;
  const hasHistory = random.percent(60);
  const DX = { label: "line", data: [random.pick([6, 40, 40]), { zeros: 44 }] };
  const isByHandle = random.percent(25);
  if (hasHistory) draft.call(0x4456, { DL: random.below(2) });
  const hasLeadBytes = random.percent(25);
  if (hasLeadBytes) draft.run("set_lead_bytes", { BX: LEAD_BYTES });
  const earlier = Array.from({ length: hasHistory && random.percent(20) ? 12 : 0 }, (_, at) => `line ${at} of 12\r`);
  const edited = Array.from({ length: 3 }, () => editedLine(random));
  for (const text of [...earlier, random.pick(hasLeadBytes ? DOUBLE_BYTE_LINES : PLAIN_LINES), ...edited]) {
    const needs = draft.name("typed");
    draft.add({ kind: "keys", text, saves: needs });
    draft.call(isByHandle ? 0x3f : 0x0a, isByHandle ? { BX: 0, CX: 40, DX: EMPTY } : { DX }, { needs });
  }
  return hasHistory ? { addConfigSys: random.pick(HISTORIES) } : undefined;
}

function executables(draft: Draft): void {
  repeat(() => run(draft, relocatedChild(draft.random), "EXE"), 2);
}

/** DOS has code of its own for each call on a remote drive. */
function remoteDrive(draft: Draft): void {
  const { random } = draft;
  repeat(() => {
    random.weighted(REMOTE)(draft);
    for (const step of wildSteps(random, anyFunction(random), draft.steps)) draft.add(withNotes(step, draft.steps));
  }, 4);
}
