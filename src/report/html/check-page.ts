import type { CaseResult, CheckReport, Progress } from "../../contract/check.js";
import type { Score } from "../../contract/history.js";
import type { CaseRow, CaseStatus, CheckPage, FunctionArea, FunctionStatus } from "../../contract/page.js";
import { counted } from "../../support/text.js";
import { formatScore, groupByCause, heading } from "../check-text.js";
import { htmlDocument } from "./document.js";
import { functionGrid, knownFunctions } from "./function-grid.js";

const CASES_IN_A_PACK = 50;
const EXAMPLES = 3;

export interface PageView {
  /** The scores to draw, the oldest first. */
  history?: Score[];
  /** What has changed since the last run. */
  progress?: Progress;
}

/** The report as one page. Sources, answers, screens and the grid of functions need a check with `details`. */
export function formatCheckHtml(report: CheckReport, view: PageView = {}): string {
  const { results } = report;
  const packs = Array.from({ length: Math.ceil(results.length / CASES_IN_A_PACK) }, (_, pack) =>
    results.slice(pack * CASES_IN_A_PACK, (pack + 1) * CASES_IN_A_PACK),
  );
  return htmlDocument(checkPage(report, view), packs);
}

export function checkPage(report: CheckReport, { history = [], progress }: PageView = {}): CheckPage {
  const { suite, reference, candidate, ok, partial, passed, accepted, total, results, folders = [] } = report;
  const [gained, lost] = [new Set(progress?.gained), new Set(progress?.lost)];
  const groups = groupByCause(report, lost);
  const causeOf = new Map(groups.flatMap(({ cases }, index) => cases.map(({ failure }) => [failure, index] as const)));
  const numberOf = new Map(knownFunctions().map((known) => [known.title, known.function]));
  const blamed = results.map(({ failure, details }) => numberOf.get((failure ?? details?.purpose)?.firstCall ?? ""));
  const cases = results.map((result, index): CaseRow => {
    const { file, failure, details } = result;
    return {
      file,
      status: statusOf(result),
      question: details?.question,
      cause: failure && causeOf.get(failure),
      functions: [...new Set([...(details?.functions ?? []), blamed[index] ?? []].flat())],
      change: gained.has(file) ? "gained" : lost.has(file) ? "lost" : undefined,
      at: [Math.floor(index / CASES_IN_A_PACK), index % CASES_IN_A_PACK],
    };
  });
  return {
    kind: "check",
    suite,
    reference,
    hasCandidate: candidate,
    verdict: !ok ? "failing" : partial ? "partial" : "passing",
    summary: formatScore(report),
    notices: noticesOf(report),
    score: { passed, accepted, total },
    history,
    folders,
    causes: groups.map((group) => ({
      cause: group.cause,
      heading: heading(group),
      count: group.cases.length,
      examples: group.cases.slice(0, EXAMPLES).map(({ file }) => file),
    })),
    areas: results.some(({ details }) => details?.functions) ? judgeFunctions(cases, blamed) : [],
    cases,
  };
}

function statusOf({ failure, accepted }: CaseResult): CaseStatus {
  return failure ? "failing" : accepted ? "accepted" : "passing";
}

function noticesOf({ partial, notAsked, shard, results }: CheckReport): string[] {
  const ofSuite = ["build-failed", "bad-shard", "below-floor", "empty-suite"];
  return [
    ...results.flatMap(({ file, failure }) =>
      failure && ofSuite.includes(failure.kind) ? `${file}: ${failure.message}` : [],
    ),
    ...(shard ? [`This is shard ${shard.index}/${shard.count} alone.`] : []),
    ...(partial && notAsked > 0 ? [`Partial run: ${notAsked} of the suite's cases were not asked.`] : []),
  ];
}

/** A function fails or differs on purpose where it is to blame, and passes only if a case that calls it does. */
function judgeFunctions(cases: CaseRow[], blamed: (string | undefined)[]): FunctionArea[] {
  const tallies = new Map<string, Record<"calls" | CaseStatus, number>>();
  for (const [index, { functions, status }] of cases.entries()) {
    for (const name of functions) {
      const tally = tallies.get(name) ?? { calls: 0, failing: 0, accepted: 0, passing: 0 };
      tallies.set(name, tally);
      tally.calls++;
      if (name === blamed[index]) tally[status]++;
      else if (status !== "failing") tally.passing++;
    }
  }
  return functionGrid((known) => {
    const tally = tallies.get(known.function);
    if (!tally) return { status: "unasked", note: "No case calls it." };
    const status: FunctionStatus =
      (["failing", "accepted", "passing"] as const).find((key) => tally[key]) ?? "unproven";
    const blame = tally.failing > 0 ? `, and to blame in ${tally.failing}` : "";
    return { status, note: `Called by ${counted(tally.calls, "case")}${blame}.` };
  });
}
