import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { CheckPage } from "../../src/contract/page.js";
import { FunctionGrid } from "../function-grid.js";
import { Masthead } from "../parts.js";
import { go, linkTo, useRoute, type Route } from "../route.js";
import { CaseList } from "./case-list.js";
import { CaseView } from "./case-view.js";
import { Causes } from "./causes.js";
import { filterCases } from "./filter.js";
import { History } from "./history.js";
import { Folders, ScoreCard } from "./score.js";

export function CheckReport({ page }: { page: CheckPage }): JSX.Element {
  const { case: file, ...filter } = useRoute();
  const listed = useMemo(() => filterCases(page, filter), [linkTo(filter)]);
  const row = page.cases.find((each) => each.file === file);
  /** The case that was last open. Its row gets the focus back. */
  const visited = useRef<string | undefined>(undefined);
  if (row) visited.current = row.file;
  return (
    <>
      <Masthead suite={page.suite}>
        {page.hasCandidate ? "the candidate against " : "no candidate, only "}
        <b>{page.reference}</b>
      </Masthead>
      <main>
        {file && !row && <p class="notice">This report has no case {file}.</p>}
        {row ? (
          <CaseView page={page} row={row} listed={listed} filter={filter} />
        ) : (
          <Overview page={page} listed={listed} filter={filter} visited={visited.current} />
        )}
      </main>
    </>
  );
}

function Overview(props: Parameters<typeof CaseList>[0]): JSX.Element {
  const { page, filter, visited } = props;
  const list = useRef<HTMLDivElement>(null);
  const showList = (): void => {
    list.current?.scrollIntoView();
    list.current?.focus({ preventScroll: true });
  };
  const pick = (route: Route): void => {
    go(route);
    showList();
  };
  useLayoutEffect(() => void (visited === undefined && linkTo(filter) !== linkTo({}) && showList()), []);
  return (
    <>
      {page.notices.map((notice) => (
        <p class="notice">{notice}</p>
      ))}
      <div class="columns">
        <ScoreCard page={page} onPick={pick} />
        <History scores={page.history} />
      </div>
      <div class="columns wide-first">
        <Causes page={page} onPick={pick} />
        <Folders folders={page.folders} onPick={pick} />
      </div>
      {page.areas.length > 0 && (
        <FunctionGrid
          areas={page.areas}
          statuses={["passing", "failing", "accepted", "unproven", "unasked"]}
          onPick={(cell) => pick({ function: cell.function })}
        />
      )}
      <div ref={list} tabIndex={-1} class="list-place">
        <CaseList {...props} />
      </div>
    </>
  );
}
