import type { JSX } from "preact";
import type { CaseRow, CheckPage, PackedCase } from "../../src/contract/page.js";
import { usePack } from "../data.js";
import { useShortcuts } from "../keys.js";
import { Card, Code, STATUSES, ViewTitle } from "../parts.js";
import { go, linkTo, type Route } from "../route.js";
import { Answers, Patch } from "./answers.js";
import { Screens } from "./screens.js";

interface Props {
  page: CheckPage;
  row: CaseRow;
  /** The cases that the filter lists, among which the next and the previous are. */
  listed: CaseRow[];
  filter: Route;
}

export function CaseView({ page, row, listed, filter }: Props): JSX.Element {
  const result = usePack<PackedCase[]>(row.at[0])?.[row.at[1]];
  const place = listed.indexOf(row);
  const [previous, next] = [place - 1, place + 1].map((at) => listed[at] && { ...filter, case: listed[at].file });
  useShortcuts({ Escape: () => go(filter), j: next && (() => go(next)), k: previous && (() => go(previous)) });
  const step = (route: Route | undefined, label: string, key: string): JSX.Element => (
    <a href={route && linkTo(route)} aria-keyshortcuts={key}>
      {label} <kbd>{key === "Escape" ? "Esc" : key}</kbd>
    </a>
  );
  const cause = page.causes[row.cause ?? -1];
  return (
    <>
      <div class="view-head">
        <div>
          <ViewTitle>{row.file}</ViewTitle>
          <span class={`pill ${row.status}`}>{STATUSES[row.status].label}</span>
          {row.question && <p class="lead">{row.question}</p>}
        </div>
        <nav>
          {step(filter, "All cases", "Escape")}
          {step(previous, "Previous", "k")}
          {step(next, "Next", "j")}
        </nav>
      </div>
      {cause && (
        <Card title="Cause">
          <a class="cause" href={linkTo({ cause: cause.cause })}>
            {cause.heading}
          </a>
          <p class="message">{result?.failure?.message}</p>
        </Card>
      )}
      {result && <Evidence result={result} page={page} functions={row.functions} />}
    </>
  );
}

function Evidence({
  result,
  page,
  functions,
}: {
  result: PackedCase;
  page: CheckPage;
  functions: string[];
}): JSX.Element {
  const { failure, accepted, caveats, details = {} } = result;
  const { answers, screens, postMortem, source, options, purpose } = details;
  const diff = (failure ?? purpose)?.diff;
  const calls = functions.map((name) => (
    <a class="function" href={linkTo({ function: name })}>
      {name}
    </a>
  ));
  return (
    <>
      {accepted && (
        <Card title="Why it differs">
          <p class="message">{accepted.why}</p>
        </Card>
      )}
      {answers && <Answers answers={answers} reference={page.reference} />}
      {screens?.map((pair) => (
        <Screens pair={pair} page={page} />
      ))}
      {diff && (
        <Card title="Differences">
          <Patch text={diff} />
        </Card>
      )}
      {postMortem && (
        <Card title="The whole post-mortem">
          <Code label="Post-mortem">{postMortem}</Code>
        </Card>
      )}
      {caveats && (
        <Card title="Caveats of the reference's answer">
          {caveats.map(({ code, message }) => (
            <p class="message">
              <b>{code}</b>: {message}
            </p>
          ))}
        </Card>
      )}
      {(source ?? options ?? calls[0]) && (
        <Card title="Source" aside={calls.length > 0 && <>It calls {calls}</>}>
          {source && (
            <Code label="Source">
              {source.split("\n").map((line, at) => (
                <span class="line" data-number={at + 1}>
                  {`${line}\n`}
                </span>
              ))}
            </Code>
          )}
          {options && <Code label="Options">{options}</Code>}
        </Card>
      )}
    </>
  );
}
