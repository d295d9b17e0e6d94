import { failsBy, hasFailed } from "../../../../calls/conventions.js";
import { EXTENDED_ERROR } from "../../../../calls/fields.js";
import { registerOf, showRegister } from "../../../../calls/registers.js";
import { DOS_FUNCTIONS } from "../../../../calls/table/index.js";
import { FILLER, specOf, type Value } from "../case.js";
import { isDosFunction } from "../functions.js";
import type { Narration } from "../probe/body.js";
import { handlerVariable, showLines } from "../probe/show.js";
import { numeral } from "../probe/syntax.js";
import type { Difference } from "../run/compare.js";
import type { LoggedCall } from "../run/log.js";
import type { PlannedCall } from "../run/plan.js";

const READ = 0x3f;
/** Of longer data, a probe prints this much and a checksum of all. */
const SHOWN_BYTES = 24;
const PLAIN_REGISTER = /^([A-D][XHL]|[SD]I|ZF|DX:AX)$/;

/** What the lines below call, by label. */
export const ROUTINES: Record<string, string[]> = {
  read_error: [
    "read_error: ; gives the extended error in DX, BX and CH, and keeps AX, DS and the flags",
    ...["pushf", "push ax", "push ds", "dos 59h, bx=0", "mov dx, ax", "pop ds", "pop ax", "popf", "ret"],
  ],
  show_sum: [
    "show_sum: ; prints a checksum of CX bytes of the buffer, and changes AX, CX and SI",
    ...["mov si, buffer", "xor ax, ax", "sum_next: rol ax, 1", "add al, [cs:si]", "inc si", "loop sum_next"],
    'show "  data", checksum=ax',
    "ret",
  ],
  blank: [
    "blank: ; marks CX bytes of the buffer as not written, and changes only CX",
    ...[
      "push bx",
      "mov bx, cx",
      `blank_next: mov byte [cs:buffer+bx-1], ${numeral(FILLER)}`,
      "dec bx",
      "jnz blank_next",
    ],
    ...["pop bx", "ret"],
  ],
};

/** How a probe prints these fields of a call, and its outcome. `isBufferUsed` says that an earlier call has filled it. */
export function narrate(
  call: PlannedCall,
  logged: LoggedCall,
  fields: Difference[],
  isBufferUsed: boolean,
  addressOf: (value: Value) => string,
): Narration {
  const spec = specOf(call.fn);
  const label = `"${spec.name}"`;
  const isFailure = hasFailed(spec, logged.after);
  const inGroup = (group: string): Difference[] => fields.filter(({ field }) => field.group === group);
  const isPlain = ({ field }: Difference): boolean =>
    field.group === "result" && field.kind !== "segment" && PLAIN_REGISTER.test(field.location);
  const show = (some: Difference[]): string[] => (some.length > 0 ? showLines(label, some, call, addressOf) : []);
  const results = inGroup("result");
  const isUnknown = isDosFunction(call.fn) && !(call.fn in DOS_FUNCTIONS) && !(call.fn >> 8 in DOS_FUNCTIONS);
  const items = new Set([
    ...(failsBy(spec) === "carry" || isUnknown ? ["cf"] : []),
    ...(failsBy(spec) === "carry" && isFailure ? ["ax"] : []),
    ...(failsBy(spec) === "al" && (isFailure || !spec.refusesWithFF) ? ["al"] : []),
    ...results
      .filter(isPlain)
      .flatMap(({ field }) => ("location" in field ? field.location.toLowerCase().split(":") : [])),
  ]);
  const kept = inGroup("kept").map(({ field }) => field.name);
  const others = results.filter((one) => !isPlain(one));
  const bytes = inGroup("data").length === 0 ? 0 : call.fn === READ ? registerOf(logged.after, "AX") : call.transfer;
  const handlers = inGroup("handler");
  const after = [
    ...(inGroup("extended").length > 0 ? failureLines(label, items, inGroup("extended")) : showItems(label, items)),
    ...(kept.length > 0 ? [`show "  kept", ${kept.join(", ").toLowerCase()}`] : []),
    // Both may change AX, which the memory may be found by.
    ...(others.length > 0 && inGroup("memory").length > 0 ? ["push ax", ...show(others), "pop ax"] : show(others)),
    ...show(inGroup("memory")),
    ...(bytes > 0 ? [`show_text "  data", cs:buffer, ${Math.min(bytes, SHOWN_BYTES)}`] : []),
    ...(bytes > SHOWN_BYTES ? [`mov cx, ${bytes}`, "call show_sum"] : []),
    ...show(handlers),
    ...[...new Set(handlers.map(handlerVariable))].flatMap((name) =>
      name === "errors" || name === "breaks" ? [`mov byte [cs:${name}], 0`] : [],
    ),
  ];
  const mustBlank = isBufferUsed && bytes > 0 && call.fn !== READ;
  return { before: mustBlank ? [`mov cx, ${bytes}`, "call blank"] : [], junk: kept, after };
}

function showItems(label: string, items: Iterable<string>): string[] {
  const list = [...items].join(", ");
  return list === "" ? [] : [`show ${label}, ${list}`];
}

/** The extended error is read before anything is printed, since a kernel may clear it at its next call. */
function failureLines(label: string, items: Set<string>, extended: Difference[]): string[] {
  const parts = extended.map(({ field: { name } }) =>
    name === "code" ? "extended=dx" : `${name}=${EXTENDED_ERROR[name]!.toLowerCase()}`,
  );
  // AH=48h and AH=4Ah say in BX what there is room for.
  const hasRoom = items.has("bx");
  const lines = ["call read_error", ...showItems(label, [...[...items].filter((item) => item !== "bx"), ...parts])];
  return hasRoom ? ["push bx", ...lines, "pop bx", ...showItems(label, ["bx"])] : lines;
}

/** The start of the line in which a probe prints the outcome that was logged, if the call has one. */
export function verdictOf({ fn }: PlannedCall, { after }: LoggedCall): string | undefined {
  const spec = specOf(fn);
  if (failsBy(spec) === "carry")
    return `${spec.name}: CF=${hasFailed(spec, after) ? `1 AX=${showRegister(after, "AX")}` : 0}`;
  return failsBy(spec) === "al" && !spec.refusesWithFF ? `${spec.name}: AL=${showRegister(after, "AL")}` : undefined;
}
