import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { CaseRow, CheckPage } from "../../src/contract/page.js";
import { arrowKeys } from "../keys.js";
import { Card, number, Search, Sign } from "../parts.js";
import { linkTo, replace, type Route } from "../route.js";

/** So many rows are drawn at a time. */
const ROWS = 100;
const TABS = { "": "All", failing: "Failing", accepted: "On purpose", passing: "Passing" };

interface Props {
  page: CheckPage;
  listed: CaseRow[];
  filter: Route;
  /** The case whose row takes the focus. */
  visited: string | undefined;
}

export function CaseList({ page, listed, filter, visited }: Props): JSX.Element {
  const [focused, setFocused] = useState(() => listed.findIndex(({ file }) => file === visited));
  const shown = listed.slice(0, Math.max(focused, 0) + ROWS);
  const rows = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => rows.current?.querySelectorAll("a")[focused]?.focus(), [focused]);
  const change = (keys: Route): void => {
    setFocused(-1);
    replace({ ...filter, ...keys });
  };
  const chips = (["cause", "function", "folder", "status"] as const).filter(
    (key) => filter[key] && !(key === "status" && Object.hasOwn(TABS, filter.status ?? "")),
  );
  return (
    <Card title="Cases" aside={<span role="status">{`${number(listed.length)} of ${number(page.cases.length)}`}</span>}>
      <div onKeyDown={arrowKeys("input, .rows a")}>
        <div class="filters">
          <Search label="Search the cases" value={filter.search} onChange={(search) => change({ search })} />
          <div class="tabs" role="group" aria-label="Status">
            {Object.entries(TABS).map(([status, label]) => (
              <button aria-pressed={status === (filter.status ?? "")} onClick={() => change({ status })}>
                {label}
              </button>
            ))}
          </div>
          {chips.map((key) => (
            <button class="chip" title="Remove this filter" onClick={() => change({ [key]: "" })}>
              {key}: {filter[key]} <span aria-hidden="true">✕</span>
            </button>
          ))}
        </div>
        <ul class="rows" ref={rows}>
          {shown.map((row) => (
            <li key={row.at.join()}>
              <a href={linkTo({ ...filter, case: row.file })}>
                <Sign status={row.status} />
                <span class="name">
                  {row.file} {row.change && <span class={`pill ${row.change}`}>{row.change}</span>}
                </span>
                <span class="question">
                  {row.question}
                  {row.cause !== undefined && <em>needs {page.causes[row.cause]?.cause}</em>}
                </span>
              </a>
            </li>
          ))}
        </ul>
      </div>
      {listed.length === 0 && <p class="empty">No case matches.</p>}
      {listed.length > shown.length && (
        <button class="more" onClick={() => setFocused(shown.length)}>
          Show more of the other {number(listed.length - shown.length)}
        </button>
      )}
    </Card>
  );
}
