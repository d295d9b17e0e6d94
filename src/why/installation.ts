import type { Pair } from "../calls/compare.js";
import { functionOf } from "../calls/record.js";
import type { DetailedCall } from "../contract/experiment.js";
import type { Lead } from "./bisect.js";
import { compareDisks, factOf } from "./disk-audit.js";
import type { Lab } from "./lab.js";
import { Traces } from "./traces.js";

const NAME = "WHYWRITE";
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
 * DOS itself writes a case's files before the case starts, so a call that goes wrong then is in no trace. This has each
 * side write a file in the same way, and finds the first function after which the two files differ.
 */
export async function auditInstallation(lab: Lab): Promise<Lead | undefined> {
  let lead: Lead | undefined;
  for (let count = STAGES.length; count > 0; count--) {
    const request = { files: { [`${NAME}.COM`]: { source: sourceOf(count) } }, commands: [NAME] };
    const [reference, candidate] = await lab.runBoth(() => ({}), request);
    const found = reference && candidate && compareDisks([reference, candidate], new Set());
    if (!found) break;
    const traces = new Traces([reference, candidate]);
    const isOfStage = ([call]: Pair<DetailedCall>): boolean =>
      !call.isShells && functionOf(call).number === STAGES[count - 1]![0];
    const calls = traces.pairs.find(isOfStage);
    if (!calls) break;
    const fact = factOf(found, "a file that the case is given");
    lead = { call: { kind: "effect", index: calls[0].index, calls, fields: [], fact }, traces };
  }
  return lead;
}

/** The program is short and ends in padding, since DOS writes it too. */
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
times 16 db 0
`;
}
