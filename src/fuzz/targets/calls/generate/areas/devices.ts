import { EMPTY, filler, type Variable } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { QUIET_DEVICE } from "../names.js";
import { CONSOLE_INPUT } from "./console-input.js";
import { write } from "./handles.js";

const DEVICES = ["NUL", "NUL", "CON", "CON", "PRN", "AUX", "COM1", "LPT1", "CLOCK$"];
const SPELLINGS = ["%", "%", "%", "%.TXT", "%:", "\\DEV\\%", "C:\\%", "NONE\\%"];
const MODES = [0xa0, 0x80, 0x20, 0x00, 0xe0, 0xc0, 0x180];
const TEXTS = ["text", "a\tb\r\n", "a\x1ab", "ab\bc", "a$b", "\xe1\0\x7f"];

export const DEVICE_MOVES = defineMoves([
  [6, useDevice],
  [5, useNul],
  [4, callByName],
  [6, (draft) => draft.call(draft.random.pick([0x4400, 0x4400, 0x4406, 0x4407, 0x440a]), { BX: draft.anyHandle() })],
  [3, setMode],
  [4, fileStatus],
  [2, (draft) => draft.call(draft.random.pick([0x4402, 0x4403]), { BX: draft.anyHandle(), CX: 2 })],
  [1, (draft) => draft.call(draft.random.pick([0x4404, 0x4405]), { CX: 0 })],
  [5, (draft) => draft.call(draft.random.pick([0x4408, 0x4409, 0x440e]))],
  [1, (draft) => draft.call(0x440d, { CX: 0x0860, DX: { label: draft.name("parameters"), data: [0, filler(299)] } })],
  [1, (draft) => draft.call(0x4411, { CX: draft.random.pick([0x0860, 0x0801]) })],
  [1, (draft) => draft.call(draft.random.pick([0x440b, 0x4420, 0x44ff]), { BX: 0, CX: 1, DX: 3 })],
  [1, (draft) => draft.call(draft.random.pick([0x440c, 0x4410]), { BX: draft.anyHandle(), CX: 0x0300, DX: 0 })],
  [1, (draft) => draft.call(0x440f, { BL: draft.random.pick([0, 3, 17]) })],
  [1, (draft) => draft.call(draft.random.pick([0x04, 0x05]))],
  [5, print],
  [2, writeConsole],
  [3, redirectStandard],
  ...CONSOLE_INPUT,
]);

function openDevice(draft: Draft, name: string): Variable {
  const { random } = draft;
  const text = random.pick(SPELLINGS).replace("%", () => (random.percent(20) ? name.toLowerCase() : name));
  const DX = { text, about: "a device" };
  return random.percent(75) ? draft.open(0x3d, { DX, AL: random.pick([0, 1, 2, 2]) }) : draft.open(0x3c, { DX, CX: 0 });
}

function useDevice(draft: Draft): void {
  const name = draft.random.pick(DEVICES);
  const BX = openDevice(draft, name);
  draft.call(0x4400, { BX });
  if (name === "CON") draft.call(0x40, { BX, DX: { text: "text" }, CX: draft.random.pick([0, 4]) });
  if (draft.random.percent(40)) draft.call(draft.random.pick([0x4200, 0x4201, 0x4202]), { BX, CX: 0, DX: 5 });
  draft.call(0x3e, { BX });
}

function useNul(draft: Draft): void {
  const { random } = draft;
  const BX = openDevice(draft, QUIET_DEVICE);
  if (random.percent(30)) draft.call(0x4401, { BX, DX: random.pick(MODES) });
  for (let left = 3; left > 0; left--) {
    const fn = random.pick([0x3f, 0x40, 0x40, 0x4400, 0x4406, 0x4407, 0x68, 0x5700]);
    const text = random.pick(TEXTS);
    draft.call(fn, { BX, ...(fn === 0x40 && random.percent(50) && { DX: { text }, CX: text.length }) });
  }
  draft.call(0x3e, { BX });
}

function callByName(draft: Draft): void {
  const { random } = draft;
  const device = { text: random.pick(DEVICES), about: "a device" };
  const fn = random.pick([0x39, 0x3a, 0x3b, 0x41, 0x4300, 0x4301, 0x4e, 0x56, 0x60]);
  if (fn === 0x60) draft.call(fn, { SI: device });
  else if (fn === 0x56)
    draft.call(fn, random.percent(50) ? { DX: device, DI: { text: "FILE9" } } : { DX: draft.someFile(), DI: device });
  else draft.call(fn, { DX: device }, fn === 0x4e ? { dta: 0x80, saves: "search" } : {});
}

function setMode(draft: Draft): void {
  const { random } = draft;
  const BX = random.percent(60) ? openDevice(draft, random.pick(["NUL", "CON", "PRN"])) : draft.handle();
  draft.call(0x4401, { BX, DX: random.pick(MODES) });
  draft.call(0x4400, { BX });
}

/** Whether a file is marked as written, and as at its end. */
function fileStatus(draft: Draft): void {
  const [BX] = draft.fileHandle();
  draft.random.pick([
    () => write(draft),
    () => draft.call(0x3f, { BX }),
    () => draft.call(0x4200, { BX, CX: 0, DX: 0 }),
  ])();
  for (const fn of [0x4400, 0x4406]) draft.call(fn, { BX });
}

function print(draft: Draft): void {
  const { random } = draft;
  const text = random.pick(TEXTS);
  const fn = random.pick([0x02, 0x06, 0x09, 0x40]);
  if (fn === 0x09) draft.call(fn, { DX: { text: `${random.percent(15) ? "" : text}$` } });
  else if (fn === 0x40)
    draft.call(fn, { BX: random.pick([1, 2]), DX: { text }, CX: random.percent(15) ? 0 : text.length });
  else draft.call(fn, { DL: random.pick([0x41, 0x7a, 0x24, 9, 0x0d, 0x1a, 0xe1]) });
}

/** Cooked mode stops at Ctrl-Z, and raw mode does not. */
function writeConsole(draft: Draft): void {
  const { random } = draft;
  const BX = draft.open(0x3d, { DX: { text: "CON", about: "a device" }, AL: random.pick([1, 2]) });
  if (random.percent(50)) draft.call(0x4401, { BX, DX: random.pick(MODES) });
  const text = random.pick(TEXTS);
  draft.call(0x40, { BX, DX: { text }, CX: text.length });
  draft.call(0x3e, { BX });
}

/** Does a call use the standard handle that it should? Handle 1 stays, since a probe prints to it. */
function redirectStandard(draft: Draft): void {
  const { random } = draft;
  const [CX, fn] = random.pick([
    [2, 0x40],
    [2, 0x40],
    [3, 0x04],
    [4, 0x05],
  ] as const);
  const saved = draft.open(0x45, { BX: CX });
  const BX = draft.open(0x3c, { DX: draft.plainPath("new file"), CX: 0 });
  const needs = draft.name("redirected");
  draft.call(0x46, { BX, CX }, { saves: needs, needs: saved.variable, isFixed: true });
  draft.call(fn, fn === 0x40 ? { BX: CX, CX: 5 } : {}, { needs, saves: `${needs}_written` });
  draft.call(0x4200, { BX, CX: 0, DX: 0 }, { needs: `${needs}_written`, saves: `${needs}_rewound`, isFixed: true });
  draft.call(CX === 3 ? 0x03 : 0x3f, CX === 3 ? {} : { BX, CX: 10, DX: EMPTY }, { needs: `${needs}_rewound` });
  draft.call(0x46, { BX: saved, CX }, { isFixed: true });
  for (const handle of [saved, BX]) draft.call(0x3e, { BX: handle });
}
