import type { Pair } from "../calls/compare.js";
import { functionOf } from "../calls/record.js";
import type { DetailedAnswer } from "../compare/differences.js";
import type { DetailedCall } from "../contract/experiment.js";
import type { Lead } from "./bisect.js";
import { compareDisks, factOf } from "./disk-audit.js";
import type { Lab } from "./lab.js";
import { Traces } from "./traces.js";

/** Each file's bytes in base64, by its path. */
type Files = Map<string, string>;

const NAME = "WHYWRITE";
const PLAIN_NAME = /^[\w$~!#-]{1,8}(\.[\w$~!#-]{1,3})?$/;
/** Each function, with the lines that call it. They follow each other. */
const STAGES: [fn: number, lines: string][] = [
  [0x3c, "mov ah, 3Ch\nxor cx, cx\nmov dx, name\nint 21h\nmov bx, ax"],
  [
    0x40,
    [0x8000, 2049, 512, 100, 1].map((count) => `mov ah, 40h\nmov cx, ${count}\nmov dx, 1000h\nint 21h`).join("\n"),
  ],
  [0x3e, "mov ah, 3Eh\nint 21h"],
];

/**
 * DOS itself writes a case's files before the case starts, so a call that goes wrong then is in no trace. If the candidate
 * has spoiled a file that the case uses, the reference is given that file, to see whether it then fails alike.
 */
export async function auditInstallation(lab: Lab, traces: Traces): Promise<Lead | undefined> {
  const files = await spoiledFiles(lab, traces);
  const lead = Object.keys(files).length > 0 ? await findSpoiler(lab, Object.keys(files)[0]!) : undefined;
  return lead && { ...lead, verdict: await lab.imitate([], { request: { files }, keep: "all" }) };
}

/** Those of the case's own files that it uses, and that the candidate has otherwise than the reference, as it has them. */
async function spoiledFiles(lab: Lab, traces: Traces): Promise<Record<string, { base64: string }>> {
  const names = new Set(traces.calls.flat().flatMap((call) => traces.filesOf(call)));
  const collect = [...names].filter((name) => PLAIN_NAME.test(name)).map((name) => `**\\${name}`);
  if (collect.length === 0) return {};
  const request = { commands: ["REM"], collect };
  const [reference, candidate] = (await lab.runBoth(() => ({}), { request, keep: "files" })).map(
    filesOf,
  ) as Pair<Files>;
  const unlike = [...candidate].filter(([path, base64]) => reference.has(path) && reference.get(path) !== base64);
  if (unlike.length === 0) return {};
  const ofImage = filesOf(await lab.askReference({ request }));
  const spoiled = unlike.filter(([path]) => ofImage.get(path) !== reference.get(path));
  return Object.fromEntries(spoiled.map(([path, base64]) => [path, { base64 }]));
}

function filesOf(answer: DetailedAnswer | undefined): Files {
  return new Map(Object.entries(answer?.files ?? {}).map(([path, { base64 }]) => [path, base64]));
}

/**
 * Has each side write a file as a case's files are written, and finds the first function after which the two differ. The
 * program comes on a floppy, which no DOS has written.
 */
async function findSpoiler(lab: Lab, path: string): Promise<Lead | undefined> {
  let lead: Lead | undefined;
  for (let count = STAGES.length; count > 0; count--) {
    const files = { [`${NAME}.COM`]: { source: sourceOf(count) } };
    const request = { drives: { A: { size: "1.44M", files } }, commands: [`A:${NAME}`] };
    const [reference, candidate] = await lab.runBoth(() => ({}), { request });
    const found = reference && candidate && compareDisks([reference, candidate], new Set());
    if (!found) break;
    const traces = new Traces([reference, candidate]);
    const isOfStage = ([call]: Pair<DetailedCall>): boolean =>
      !call.isShells && functionOf(call).number === STAGES[count - 1]![0];
    const calls = traces.pairs.find(isOfStage);
    if (!calls) break;
    const fact = factOf(found, `a file that is written like the case's ${path}`);
    lead = { call: { kind: "effect", index: calls[0].index, calls, fields: [], fact }, traces };
  }
  return lead;
}

function sourceOf(stages: number): string {
  return `org 100h
cld
mov di, 1000h
mov cx, 8000h
xor al, al
fill: stosb
inc al
loop fill
${STAGES.slice(0, stages)
  .map(([, lines]) => lines)
  .join("\n")}
mov ax, 4C00h
int 21h
name: db "${NAME}.DAT", 0
`;
}
