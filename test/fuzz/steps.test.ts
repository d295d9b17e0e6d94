import { expect, test } from "vitest";
import { pairOfImages } from "../../src/fuzz/images.js";
import { makeCall, type Case } from "../../src/fuzz/targets/calls/case.js";
import { FAR_CALL, interrupt } from "../../src/fuzz/targets/calls/functions.js";
import { bodyOf } from "../../src/fuzz/targets/calls/probe/body.js";
import { layOut } from "../../src/fuzz/targets/calls/probe/syntax.js";
import type { Difference } from "../../src/fuzz/targets/calls/run/compare.js";
import { Sides } from "../../src/fuzz/targets/calls/run/sides.js";
import { testOracle } from "../support/guests.js";

const oracle = await testOracle();
const sides = await Sides.open(pairOfImages(oracle, { images: ["freedos", "freedos"] }));

test("a step calls any interrupt or far address and follows pointers, in the interpreter as in a probe", async () => {
  const member = { name: "device_name", offset: 0x0a, bytes: 3, kind: "text" } as const;
  const kept = { label: "kept", data: [{ zeros: 4 }] };
  // MOV DL, "x"; MOV AH, 2; INT 21h; RETF
  const code = { label: "code", data: ["\xb2x\xb4\x02\xcd\x21\xcb"] };
  const testCase: Case = {
    setup: { commands: ["MD MADE"] },
    steps: [
      makeCall(0x52, {}, { keeps: { pointer: { from: "ES:BX", hops: [["add", 0x22]] }, in: kept } }),
      makeCall(FAR_CALL, {}, { target: { from: code } }),
      makeCall(0x3b, { DX: { text: "MADE" } }),
      makeCall(
        interrupt(0x2f, 0x1213),
        {},
        { pushes: 0x61, reads: [{ from: kept, hops: [["far", 0]], members: [member] }] },
      ),
    ],
  };
  const run = (await sides.run(testCase))!;
  const [{ calls, printed }] = run.logs;
  const last = calls.get(3)!;
  expect([printed, calls.get(2)!.after.flags! & 1, last.after.ax! & 0xff]).toEqual(["x", 0, 0x41]);
  expect(Buffer.from(last.buffersAfter["@0"]!, "hex").toString("latin1", member.offset)).toBe("NUL");

  const field = { group: "memory", name: member.name, place: "@0", member } as const;
  const shown: Difference[] = [{ index: 3, fn: 0, field, reference: "", candidate: "" }];
  const fidelity = { loadsJunk: false, storesVariables: false, takesAllMemory: false };
  const body = bodyOf({ run, shown, labels: new Map([[3, "first"]]) }, fidelity);
  const { output } = await oracle.run({
    source: ['%include "probe.inc"', ...layOut(body)].join("\n"),
    ...testCase.setup,
  });
  expect(output).toBe('xfirst: "NUL"\n');
});
