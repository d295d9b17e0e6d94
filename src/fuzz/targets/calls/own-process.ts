import { keyOf } from "../../core/target.js";
import { isCall, makeCall, type CaseStep } from "./case.js";

const SET_PSP = 0x50;
/** These make another process the current one. */
const SWITCHES = [0x4b01, 0x55, SET_PSP];

/** A program that ends as another process would only end that one. So these steps end by making it the current one again. */
export function asOwnProcess(steps: CaseStep[]): CaseStep[] {
  const back = makeCall(SET_PSP, { BX: { paragraphs: 0 } });
  const last = steps.filter(isCall).findLast(({ fn }) => SWITCHES.includes(fn));
  return last === undefined || (last.fn === SET_PSP && keyOf(last.args) === keyOf(back.args))
    ? steps
    : [...steps, back];
}
