import { isDeepStrictEqual } from "node:util";
import type { Pair } from "../../calls/compare.js";
import type { DetailedAnswer, Difference } from "../../compare/differences.js";
import { maskAnswers } from "../../compare/masks.js";
import { compareScreens } from "../../compare/screen-cells.js";
import { DETAIL_LIMITS, type ScreenPair, type ShownScreen } from "../../contract/case-details.js";
import type { Checkpoint } from "../../contract/transcript.js";
import { withoutDetail, type JudgedCase } from "./judged-case.js";

const LAST = "Screen at the end";
const OF_LAST_SCREEN: Difference["kind"][] = ["screen", "screen-only", "not-shown"];

/** The screens that are part of a case's answer, or in which the two sides differ, in the order of the run. */
export async function screensOf(judged: JudgedCase): Promise<ScreenPair[]> {
  const { testCase, asked, verdict } = judged;
  const [reference, candidate] = (await withPictures(judged).catch(withoutDetail)) ?? [
    asked.transcript,
    verdict?.answer,
  ];
  const [left, right] = [screensByName(reference), screensByName(candidate)];
  if (left.size + right.size === 0) return [];
  const masked = candidate && maskAnswers([reference, candidate], testCase.masks).map(screensByName);
  const names = [...new Set([...left.keys(), ...right.keys()])];
  const isSame = (name: string): number => Number(isDeepStrictEqual(masked?.[0]?.get(name), masked?.[1]?.get(name)));
  const kept = names.toSorted((a, b) => isSame(a) - isSame(b)).slice(0, DETAIL_LIMITS.screens);
  return names
    .filter((name) => kept.includes(name))
    .map((name) => {
      const compared = masked?.map((screens) => screens.get(name) ?? { lines: [] });
      return { name, ...compareScreens(left.get(name), right.get(name), compared) };
    });
}

function screensByName(answer: DetailedAnswer | undefined): Map<string, ShownScreen> {
  const { checkpoints = [], screen, screenshot } = answer ?? {};
  const screens: (Partial<Checkpoint> & { name: string })[] = [
    ...checkpoints.map((checkpoint) => ({ ...checkpoint, name: `Checkpoint: ${checkpoint.name}` })),
    ...((screen ?? screenshot) ? [{ name: LAST, screen, screenshot }] : []),
  ];
  return new Map(
    screens.map((each) => [
      each.name,
      { lines: each.screen?.lines ?? [], colors: each.colors, png: each.screenshot?.base64 },
    ]),
  );
}

/** Asks both sides of a failure again, for the last screen as VGA draws it, if that has a part in the case. */
async function withPictures(judged: JudgedCase): Promise<Pair<DetailedAnswer> | undefined> {
  const { oracle, candidate, asked, verdict } = judged;
  if (!candidate || !verdict?.transcript || verdict.failure?.about !== "answer") return undefined;
  const differs = verdict.failure.differences.some(({ kind }) => OF_LAST_SCREEN.includes(kind));
  if (!differs && !asked.request.screen && !asked.request.screenshot) return undefined;
  const request = { ...asked.request, screen: true, screenshot: true, debug: { postMortem: false } };
  const transcript = await oracle.run(request, asked.call);
  const reply = await candidate.ask({ ...asked, request, transcript });
  return reply.status === "answered" ? [transcript, reply.answer] : undefined;
}
