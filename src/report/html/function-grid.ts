import { AREAS } from "../../calls/table/index.js";
import type { FunctionArea, FunctionCell } from "../../contract/page.js";
import { functionNumber } from "../call-text.js";
import { callTitle } from "../trace-line.js";

const LAST_AH = 0xff;

export interface KnownFunction {
  function: string;
  name: string;
  /** As a failure's `firstCall` names it. */
  title: string;
  area: string;
}

/** The functions of INT 21h, by area and then by AH. */
export function knownFunctions(): KnownFunction[] {
  const asAx = (number: number): number => (number > LAST_AH ? number : number << 8);
  return Object.entries(AREAS).flatMap(([area, table]) =>
    Object.entries(table)
      .map(([key, { name }]) => ({ number: Number(key), name }))
      .sort((a, b) => asAx(a.number) - asAx(b.number))
      .map(({ number, name }) => {
        const call = { function: functionNumber({ number, isAx: number > LAST_AH }), name };
        return { ...call, area, title: callTitle({ ...call, step: 0, args: "", result: "" }) };
      }),
  );
}

export function functionGrid(judge: (known: KnownFunction) => Pick<FunctionCell, "status" | "note">): FunctionArea[] {
  const functions = knownFunctions();
  return Object.keys(AREAS).map((area) => ({
    name: area,
    functions: functions
      .filter((known) => known.area === area)
      .map((known) => ({ function: known.function, name: known.name, ...judge(known) })),
  }));
}
