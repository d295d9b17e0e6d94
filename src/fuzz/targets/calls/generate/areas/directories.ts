import { defineMoves, type Draft } from "../draft.js";
import { oddName, spell } from "../names.js";
import { fileOrOdd } from "./handles.js";

const DRIVE_C = 2;

export const DIRECTORIES = defineMoves([
  [8, (draft) => draft.call(0x39, { DX: draft.path("new directory") })],
  [6, (draft) => draft.call(0x3a, { DX: draft.path("directory") })],
  [6, change],
  [3, (draft) => draft.call(0x47)],
  [5, (draft) => draft.makeFile()],
  [8, (draft) => draft.call(0x56, { DX: fileOrOdd(draft), DI: draft.path("new file") })],
  [4, (draft) => draft.call(0x56, { DX: draft.path("directory"), DI: draft.path("new directory") })],
  [5, (draft) => draft.call(0x41, { DX: fileOrOdd(draft) })],
  [6, (draft) => draft.call(0x60, { SI: draft.random.percent(50) ? oddName(draft.random) : draft.path("file") })],
  [3, useOddName],
  [2, removeCurrent],
  [1, goDeep],
  [1, growDirectory],
  [2, selectDrive],
  [1, (draft) => draft.call(0x56, { DX: draft.someFile(), DI: { text: "Q:FILE1", about: "another drive" } })],
  [1, (draft) => draft.call(0x3d, { DX: draft.path("file"), AL: 2 })],
]);

function change(draft: Draft): void {
  const { random, model } = draft;
  draft.call(0x3b, {
    DX: random.percent(20) ? { text: random.pick(["..", "\\", "..\\.."]) } : draft.path("directory"),
  });
  if (random.percent(50) || model.directory === "") draft.call(0x47, { DL: random.pick([0, 3]) });
}

function useOddName(draft: Draft): void {
  const { random } = draft;
  const DX = oddName(random);
  const fn = random.pick([0x39, 0x3a, 0x3b, 0x3c, 0x3d, 0x41, 0x4300, 0x4301, 0x5b]);
  draft.call(fn, { DX, ...([0x3c, 0x5b].includes(fn) && { CX: 0 }) });
}

function removeCurrent(draft: Draft): void {
  const { random, model } = draft;
  const DX = draft.plainPath("new directory");
  draft.call(0x39, { DX });
  draft.call(0x3b, { DX });
  const current = { ...spell(random, model.directory, "\\NONE"), about: "the current directory" };
  if (random.percent(70)) draft.call(0x3a, { DX: current });
  else draft.call(0x56, { DX: current, DI: { text: `${current.text}9` } });
  draft.call(0x3b, { DX: { text: ".." } });
}

/** Up to and past the 64 characters that a current directory may have. */
function goDeep(draft: Draft): void {
  const { random, model } = draft;
  const back = { text: model.directory || "\\" };
  const enter = (text: string): void => {
    for (const fn of [0x39, 0x3b]) draft.steps.push({ kind: "call", fn, args: { DX: { text } } });
  };
  draft.call(0x3b, { DX: { text: "\\" } });
  for (let level = 0; level < 4; level++) enter("DIRDEEP1.EXT");
  for (let length = random.between(5, 8); length <= 12; length += random.between(1, 2)) {
    const DX = { text: "DIRDEEP2.EXT".slice(0, length), about: "a path near the longest" };
    draft.steps.push({ kind: "call", fn: 0x39, args: { DX } });
    if (length >= 10) for (const fn of [0x3b, 0x47]) draft.call(fn, fn === 0x3b ? { DX } : { DL: 0 });
  }
  draft.call(0x3b, { DX: back });
}

/** Past the sixteen entries of a sector. */
function growDirectory(draft: Draft): void {
  const DX = { text: "\\MANY" };
  draft.steps.push({ kind: "call", fn: 0x39, args: { DX } });
  const count = draft.random.between(14, 16);
  for (let index = 0; index < count; index++) {
    draft.steps.push({ kind: "call", fn: 0x39, args: { DX: { text: `\\MANY\\DIR${index}` } } });
  }
  const dta = 0x80;
  draft.call(0x4e, { DX: { text: "\\MANY\\*.*" }, CX: 0x10 }, { dta, saves: "search" });
  for (let left = count + 2; left > 0; left--) draft.call(0x4f, {}, { dta, needs: "search" });
}

function selectDrive(draft: Draft): void {
  draft.call(0x0e, { DL: draft.random.pick([DRIVE_C, DRIVE_C, 3, 4, 5, 16, 26, 0xff, 0, 1]) });
  draft.call(0x19);
  draft.call(0x0e, { DL: DRIVE_C });
}
