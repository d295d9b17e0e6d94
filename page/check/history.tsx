import type { JSX } from "preact";
import type { Score } from "../../src/contract/history.js";
import { Card, number } from "../parts.js";

/** The side of the chart's own square, which is stretched to fit. */
const SIDE = 100;
const DAY_MS = 86_400_000;

export function History({ scores }: { scores: Score[] }): JSX.Element {
  const [first, last] = [scores[0], scores.at(-1)];
  if (!first || !last || first === last) {
    return (
      <Card title="History">
        <p class="empty">A line starts here with the second check of the whole suite on a candidate.</p>
      </Card>
    );
  }
  const times = scores.map(({ time }) => Date.parse(time));
  const start = Math.min(...times);
  const span = Math.max(...times) - start;
  const top = Math.max(1, ...scores.map(({ total }) => total));
  const line = (key: "passed" | "total"): string =>
    scores
      .map((score, at) => `${(SIDE * (times[at]! - start)) / (span || 1)},${SIDE - (SIDE * score[key]) / top}`)
      .join(" ");
  const when = ({ time }: Score): string =>
    new Date(time).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: span < 2 * DAY_MS ? "short" : undefined,
    });
  const label = (score: Score): string => `${when(score)}: ${number(score.passed)} of ${number(score.total)}`;
  const gain = last.passed - first.passed;
  return (
    <Card title="History" aside={`${number(Math.abs(gain))} ${gain < 0 ? "fewer" : "more"} pass than at first`}>
      <svg
        class="chart"
        viewBox={`0 0 ${SIDE} ${SIDE}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Cases that pass, from ${label(first)} to ${label(last)}`}
      >
        <polygon points={`0,${SIDE} ${line("passed")} ${SIDE},${SIDE}`} />
        <polyline class="total" points={line("total")} />
        <polyline points={line("passed")} />
      </svg>
      <p class="axis">
        <span>{label(first)}</span>
        <span>{label(last)}</span>
      </p>
    </Card>
  );
}
