import { ARENA, EMPTY, MAX_TRANSFER, filler, makeCall, type CaseStep, type FuzzCall } from "../case.js";
import { BYSTANDER } from "./names.js";
import { FileModel } from "./file-model.js";

const EVERY_KIND = 0x16;
const MAX_PATHS = 8;
const MAX_LISTED = 10;
/** Beyond what handles have written, for what FCBs have. */
const SPARE_BYTES = 2200;
/** Settings, by the function that changes each: the function that reads it. */
const SETTINGS = { 0x0e: 0x19, 0x1a: 0x2f, 0x2b: 0x2a, 0x2e: 0x54, 0x3301: 0x3300, 0x5801: 0x5800 };

/**
 * Calls that show all that these steps may have changed: each handle's place and its file's size, then every file's
 * attributes, size, time and content, each directory's names, and the free memory. Equal states give equal answers.
 */
export function audit(steps: CaseStep[]): FuzzCall[] {
  const model = FileModel.after(steps);
  const handles = [...model.handles].map(([variable, { file }]) => ({ BX: { variable }, file }));
  const onFiles = handles.filter(({ file }) => file).slice(-MAX_PATHS);
  const touched = [...model.touched].filter((path) => !/\.(COM|EXE)$/.test(path));
  const paths = touched.filter((path, index) => index >= touched.length - MAX_PATHS || path.endsWith(BYSTANDER));
  const settings = Object.entries(SETTINGS).filter(([setter]) => model.functions.has(Number(setter)));
  return [
    ...onFiles.map(({ BX }) => makeCall(0x4201, { BX, CX: 0, DX: 0 })),
    ...onFiles.flatMap(({ BX }) => [makeCall(0x4202, { BX, CX: 0, DX: 0 }), makeCall(0x5700, { BX })]),
    ...[...handles.map(({ BX }) => BX.variable), ...model.closedHandles.slice(-2)].map((variable) =>
      makeCall(0x3e, { BX: { variable } }),
    ),
    ...settings.map(([, reader]) => makeCall(reader, {})),
    ...(model.functions.has(0x3b) ? [makeCall(0x47, { DL: 0, SI: EMPTY }), makeCall(0x19, {})] : []),
    ...paths.flatMap((path) => inspect(path, model, steps.length)),
    ...[...model.directories].slice(0, MAX_PATHS).flatMap((path) => list(path, model)),
    ...(steps.some(({ kind }) => kind === "arena") ? [makeCall(0x48, { BX: 0xffff }, { needs: ARENA })] : []),
  ];
}

function inspect(path: string, { files, extent }: FileModel, id: number): FuzzCall[] {
  const DX = { text: path };
  const attributes = makeCall(0x4300, { DX });
  if (!files.has(path)) return [attributes];
  const BX = { variable: `opened${id}` };
  return [
    attributes,
    makeCall(0x4e, { DX, CX: EVERY_KIND }, { dta: AUDIT_DTA }),
    makeCall(0x3d, { DX, AL: 0 }, { saves: BX.variable }),
    makeCall(0x3f, { BX, CX: Math.min(extent + SPARE_BYTES, MAX_TRANSFER), DX: EMPTY }),
    makeCall(0x3e, { BX }),
  ];
}

function list(path: string, { touched }: FileModel): FuzzCall[] {
  const inside = [...touched].filter((entry) => entry.slice(0, entry.lastIndexOf("\\")) === path);
  const first = makeCall(0x4e, { DX: { text: `${path}\\*.*` }, CX: EVERY_KIND }, { dta: AUDIT_DTA, saves: "listing" });
  const next = makeCall(0x4f, {}, { dta: AUDIT_DTA, needs: "listing" });
  return [first, ...new Array<FuzzCall>(Math.min(inside.length + 2, MAX_LISTED)).fill(next)];
}

const AUDIT_DTA = { label: "found", data: [filler(64)] };
