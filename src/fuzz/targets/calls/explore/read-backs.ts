// A case is cut down to the steps that reach some code, which leaves out those that would show what that code did.
import { newDrivesOf } from "../../../../calls/comparable.js";
import { isQuery } from "../../../../calls/conventions.js";
import { keyOf } from "../../../core/target.js";
import { EMPTY, isCall, isText, makeCall, withoutOrphans, type Case, type FuzzCall } from "../case.js";
import { multiplex } from "../functions.js";
import { audit } from "../generate/audit.js";

/** Before the call that is asked about, one of these that succeeds is plain setting up. */
export const ROUTINE = [0x39, 0x3b, 0x3c, 0x3d, 0x3e, 0x40];
// prettier-ignore
const FN = { keyStatus: 0x0b, selectDrive: 0x0e, closeFcb: 0x10, freeSpace: 0x36, getAttributes: 0x4300, findFirst: 0x4e };
const MAX_AUDIT_STEPS = 16;

/** Gives nothing where the call cannot be read back. */
type ReadBack = (call: FuzzCall) => FuzzCall | undefined;

const plain =
  (fn: number, args: FuzzCall["args"] = {}): ReadBack =>
  () =>
    makeCall(fn, args);
const closeFcb: ReadBack = ({ args: { DX }, needs }) => makeCall(FN.closeFcb, { DX }, { needs });
const driveFlags: ReadBack = ({ args: { DL } }) =>
  typeof DL === "number" ? makeCall(0x4409, { BL: (DL + 1) & 0xff }) : undefined;

/** By function, the call that shows what it has set, where the audit of files and memory does not. */
const READ_BACKS: Record<number, ReadBack> = {
  0x15: closeFcb,
  0x22: closeFcb,
  0x28: closeFcb,
  0x2d: plain(0x2c),
  0x3302: plain(0x3300),
  0x3701: plain(0x3700),
  0x3703: plain(0x3702),
  0x4303: ({ args: { DX } }) => makeCall(0x4302, { DX }),
  0x4401: ({ args: { BX } }) => makeCall(0x4400, { BX }),
  0x440f: ({ args: { BL } }) => makeCall(0x440e, { BL }),
  0x46: ({ args: { CX } }) => makeCall(0x4400, { BX: CX }),
  0x4b00: ({ saves }) => (saves === undefined ? undefined : makeCall(0x4d, {}, { needs: saves })),
  0x5803: plain(0x5802),
  0x5e01: plain(0x5e00, { DX: EMPTY }),
  0x5f07: driveFlags,
  0x5f08: driveFlags,
  0x6602: plain(0x6601),
  [multiplex(0x122f)]: plain(0x30, { AL: 0 }),
};

/** Adds the calls that show what the case has left. A query leaves nothing, unless it follows more than a set-up. */
export function withReadBacks(testCase: Case): Case {
  const { steps, setup } = testCase;
  const calls = steps.filter(isCall);
  const hasKeys = steps.some(({ kind }) => kind === "keys");
  const onlyAsks = calls.every(({ fn }, at) => isQuery(fn) || (ROUTINE.includes(fn) && at < calls.length - 1));
  if (onlyAsks && !hasKeys) return testCase;
  const own = calls.flatMap((call, at) => {
    const reading = READ_BACKS[call.fn]?.(call);
    return reading && !calls.slice(at + 1).some(({ fn }) => fn === reading.fn) ? reading : [];
  });
  const first = [...new Map(own.map((call) => [keyOf(call), call])).values()];
  // A search that follows gives the attributes too.
  const checks = audit(steps).filter(({ fn }, at, all) => fn !== FN.getAttributes || all[at + 1]?.fn !== FN.findFirst);
  // Only a disk that the case brings has the same free space on every system.
  const used = newDrivesOf(setup?.drives).filter((drive) => calls.some((call) => namesDrive(call, drive)));
  const added = [
    ...(hasKeys ? [makeCall(FN.keyStatus, {})] : []),
    ...first,
    ...checks.slice(0, MAX_AUDIT_STEPS),
    ...used.map((DL) => makeCall(FN.freeSpace, { DL })),
  ];
  return { ...testCase, steps: withoutOrphans([...steps, ...added]) };
}

/** `drive` is 1 for A:. */
function namesDrive({ fn, args }: FuzzCall, drive: number): boolean {
  const prefix = `${String.fromCharCode(0x40 + drive)}:`;
  if (fn === FN.selectDrive) return args.DL === drive - 1;
  return Object.values(args).some((value) => isText(value) && value.text.toUpperCase().startsWith(prefix));
}
