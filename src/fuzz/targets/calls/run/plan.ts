import type { Fill } from "../../../../calls/table/types.js";
import { FCB } from "../../../../calls/structures/fcb.js";
import { PACKET_FOLLOWS } from "../../../../calls/table/index.js";
import { SECTOR_BYTES } from "../../../../contract/block.js";
import { ABSOLUTE_READ, ABSOLUTE_WRITE } from "../functions.js";
import { DEFAULT_DTA, MAX_TRANSFER, fcbStart, isBlock, isCall, specOf } from "../case.js";
import type { FuzzCall, CaseStep, Value } from "../case.js";
import { buffersOf, type Capture } from "./captures.js";
import { writableBy, writableFrom, type Span } from "./writable.js";

/** A call, with what follows from the steps before it. The interpreter and a probe are both written from this. */
export interface PlannedCall extends FuzzCall {
  /** The disk transfer area is elsewhere, and must be set first. */
  setsDta: boolean;
  /** The most bytes of a buffer that it can read or write. */
  transfer: number;
  fills: Fill[];
  captures: Capture[];
  writable: Span[];
}

export type PlannedStep = PlannedCall | Exclude<CaseStep, FuzzCall>;

const SET_DTA = 0x1a;
const EXEC = 0x4b;
const DEFAULT_RECORD_BYTES = 128;
const STRUCTURE_BYTES = 128;
const BY_COUNT = [0x3f, 0x40, 0x4402, 0x4403, 0x4404, 0x4405];
const BY_SECTORS = [ABSOLUTE_READ, ABSOLUTE_WRITE];
const BY_RECORDS = [0x27, 0x28];

export function plan(steps: CaseStep[]): PlannedStep[] {
  let dta: string | undefined = JSON.stringify(DEFAULT_DTA);
  let dtaValue: Value | undefined = DEFAULT_DTA;
  const lasting = new Map<string, Span>();
  const largestRecords = new Map<string, number>();
  const recordBytes = (fcb: Value | undefined): number =>
    Math.max(DEFAULT_RECORD_BYTES, (isBlock(fcb) && largestRecords.get(fcb.label)) || 0);

  return steps.map((step) => {
    if (step.kind === "poke" && step.offset === fcbStart(step.block) + FCB.recordSize) {
      largestRecords.set(step.block.label, Math.max(step.value, recordBytes(step.block)));
    }
    if (!isCall(step)) return step;
    const wanted = step.dta === undefined ? dta : JSON.stringify(step.dta);
    const setsDta = wanted !== dta;
    dta = step.fn === SET_DTA ? JSON.stringify(step.args.DX) : step.fn >> 8 === EXEC ? undefined : wanted;
    const transfer = Math.min(transferOf(step, recordBytes(step.args.DX)), MAX_TRANSFER);
    dtaValue = step.fn === SET_DTA ? step.args.DX : (step.dta ?? dtaValue);
    for (const span of writableFrom(step)) lasting.set(JSON.stringify(span), span);
    const writable = [...writableBy(step, dtaValue, transfer), ...lasting.values()];
    return { ...step, setsDta, transfer, writable, ...buffersOf(step, transfer) };
  });
}

function transferOf({ fn, args, dta }: FuzzCall, recordBytes: number): number {
  const count = typeof args.CX === "number" ? args.CX : 0;
  if (BY_COUNT.includes(fn)) return count;
  if (BY_SECTORS.includes(fn)) return count === PACKET_FOLLOWS ? 0 : count * SECTOR_BYTES;
  if (BY_RECORDS.includes(fn)) return count * recordBytes;
  return dta !== undefined && specOf(fn).args?.["DS:DX"] === "fcb" ? recordBytes : STRUCTURE_BYTES;
}
