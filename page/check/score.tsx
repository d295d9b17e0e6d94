import type { JSX } from "preact";
import type { FolderScore } from "../../src/contract/check.js";
import type { CheckPage } from "../../src/contract/page.js";
import { Bar, Card, number, percent, Sign, STATUSES } from "../parts.js";
import type { Route } from "../route.js";

const VERDICTS = { passing: "The check passes", failing: "The check fails", partial: "A partial run" };

export function ScoreCard({ page, onPick }: { page: CheckPage; onPick(route: Route): void }): JSX.Element {
  const { passed, accepted, total } = page.score;
  const counts = { passing: passed - accepted, accepted, failing: total - passed };
  return (
    <Card title="Score" aside={<span class={`pill ${page.verdict}`}>{VERDICTS[page.verdict]}</span>}>
      <h1 class="score" aria-label={page.summary}>
        <b>{number(passed)}</b> of {number(total)} cases pass <span>{percent(passed, total)}</span>
      </h1>
      <Bar parts={counts} />
      <p class="counts">
        {(["passing", "accepted", "failing"] as const).map((status) => (
          <button class="plain" onClick={() => onPick({ status })}>
            <Sign status={status} /> {number(counts[status])} {STATUSES[status].label}
          </button>
        ))}
        {(["gained", "lost"] as const).map((change) => {
          const { length } = page.cases.filter((row) => row.change === change);
          return (
            length > 0 && (
              <button class={`pill ${change}`} onClick={() => onPick({ status: change })}>
                {number(length)} {change} since the last check
              </button>
            )
          );
        })}
      </p>
    </Card>
  );
}

export function Folders({
  folders,
  onPick,
}: {
  folders: FolderScore[];
  onPick(route: Route): void;
}): JSX.Element | null {
  if (folders.length < 2) return null;
  return (
    <Card title="By folder">
      <ul class="meters">
        {folders.map(({ folder, passed, total }) => (
          <li>
            <button class="plain" onClick={() => onPick({ folder })}>
              <span class="name">{folder}/</span>
              <Bar parts={{ passing: passed, failing: total - passed }} />
              <span class="figure">
                {number(passed)} of {number(total)}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
