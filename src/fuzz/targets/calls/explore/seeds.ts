import type { TracedCall } from "../../../../contract/call.js";
import type { Case, Setup } from "../case.js";
import { numberOf, slicesByFile } from "../replay/slice.js";
import { replaySteps } from "../replay/steps.js";
import { canBeWild } from "./wild.js";

const MAX_CALLS = 60;
const MAX_FILES = 8;
const FIND_NEXT = [0x12, 0x4f];

/** Makes cases that are like a program's traced calls: its first ones, and in a longer run, those on each of its last files. */
export function casesOfCalls(calls: TracedCall[], setup: Setup | undefined): Case[] {
  const usable = calls.filter(
    (call) => call.after && (canBeWild(numberOf(call)) || FIND_NEXT.includes(numberOf(call))),
  );
  const byFile = usable.length > MAX_CALLS ? [...slicesByFile(usable).values()].slice(-MAX_FILES) : [];
  return [usable.slice(0, MAX_CALLS), ...byFile.map((slice) => slice())]
    .map(replaySteps)
    .flatMap(({ steps, stepOf }) => (stepOf.size > 0 ? { steps, ...(setup && { setup }) } : []));
}
