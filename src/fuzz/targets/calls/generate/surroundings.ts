// What a case may have around its own calls, so that a call's side effects show.
import { makeCall } from "../case.js";
import { blocksOf } from "./areas/memory.js";
import { BYSTANDER } from "./names.js";
import type { Draft } from "./draft.js";

const HOOK_CALLS = { symbol: "hook_calls" };
/** Noon on 1 January 1993. */
const OLD = { CX: 0x6000, DX: 0x1a21 };

/** Counts the calls that each later one makes through the vector, itself among them. */
export function hookDos(draft: Draft): void {
  draft.run("hook_dos", { AL: draft.random.below(2) });
  draft.noting = {
    stores: [[HOOK_CALLS, 0, 0]],
    reads: [{ from: HOOK_CALLS, members: [{ name: "calls_through_the_hook", offset: 0, bytes: 2 }] }],
  };
}

/** Leaves free memory, which the audit measures. With none, a kernel has nothing to leak. */
export function leaveMemory(draft: Draft): void {
  draft.notes(blocksOf);
}

/** An old file that no move names, and that the audit looks at. */
export function addBystander(draft: Draft): void {
  const BX = { variable: "bystander" };
  draft.add(makeCall(0x3c, { DX: { text: BYSTANDER }, CX: 0 }, { saves: BX.variable }));
  draft.add(makeCall(0x40, { BX, CX: 10, DX: { buffer: "pattern", from: 0 } }));
  draft.add(makeCall(0x5701, { BX, ...OLD }));
  draft.add(makeCall(0x3e, { BX }));
  draft.model.files.delete(`${draft.model.directory}\\${BYSTANDER}`);
}
