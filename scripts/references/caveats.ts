import { GAP_KINDS } from "../../src/contract/caveats.js";
import { DEVICE_CAVEATS } from "../../src/machine/devices/caveats.js";
import { GAPS } from "../../src/machine/gaps.js";
import { code, table } from "./tables.js";

const MESSAGES: Record<string, string> = { ...GAPS, ...DEVICE_CAVEATS };

export function caveatsReference(): string[] {
  return [
    "## Caveats",
    "A run that touches one of these gaps has its code in `caveats`.",
    "### Where real PCs differ",
    "The answer is that of some PC, and another may give another.",
    gapTable("varies"),
    "### Where the answer may be wrong",
    "The emulator lacks something that every PC has. `record` refuses such an answer.",
    gapTable("wrong"),
  ];
}

function gapTable(kind: string): string {
  const gaps = Object.entries(GAP_KINDS).filter(([, each]) => each === kind);
  return table(
    ["code", "what happened"],
    gaps.map(([gap]) => [code(gap), MESSAGES[gap] ?? ""]),
  );
}
