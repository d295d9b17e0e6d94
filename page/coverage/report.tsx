import type { JSX } from "preact";
import type { Measure, UnreachedRange } from "../../src/contract/coverage.js";
import type { CoveragePage, SourceRow } from "../../src/contract/page.js";
import { FunctionGrid } from "../function-grid.js";
import { arrowKeys } from "../keys.js";
import { Bar, Card, Code, Masthead, number, percent, Search } from "../parts.js";
import { linkTo, replace, useRoute } from "../route.js";
import { SourceView } from "./source-view.js";

export function CoverageReport({ page }: { page: CoveragePage }): JSX.Element {
  const { file, line, search } = useRoute();
  const source = page.sources.find((each) => each.file === file);
  return (
    <>
      <Masthead suite={page.suite}>
        what <b>{number(page.cases)}</b> {page.cases === 1 ? "case reaches" : "cases reach"}
      </Masthead>
      <main>
        {source ? <SourceView source={source} line={Number(line ?? 0)} /> : <Overview page={page} search={search} />}
      </main>
    </>
  );
}

function Overview({ page, search }: { page: CoveragePage; search: string | undefined }): JSX.Element {
  const { candidate, reference, sources, notCounted } = page;
  const { lines, instructions, branches, unreached = [] } = candidate ?? {};
  return (
    <>
      <div class="columns">
        <Card title="The candidate">
          {!candidate && <p class="empty">There is none that runs in the oracle's machine.</p>}
          <Measures measures={{ lines, instructions, branches }} />
        </Card>
        <Card title={`The reference, ${reference.image}`} aside="Its code is never shown">
          <Measures measures={{ instructions: reference.instructions, branches: reference.branches }} />
        </Card>
      </div>
      {sources.length > 0 && <Sources sources={sources} search={search} />}
      {unreached.length > 0 && (
        <Card title="Code that no case runs" aside={'To see its source, name a listing in the candidate\'s "symbols"'}>
          <Code label="Offsets">{unreached.map(rangeLine).join("\n")}</Code>
        </Card>
      )}
      <FunctionGrid areas={page.areas} statuses={["called", "unasked"]} />
      {notCounted.length > 0 && (
        <Card title="Cases that gave no answer">
          {notCounted.map(({ file, side, reason }) => (
            <p class="message">
              <b>{file}</b>, on the {side}: {reason}
            </p>
          ))}
        </Card>
      )}
    </>
  );
}

function Measures({ measures }: { measures: Record<string, Measure | undefined> }): JSX.Element {
  const given = Object.entries(measures).flatMap(([name, measure]) => (measure ? { name, ...measure } : []));
  return (
    <div class="measures">
      {given.map(({ name, reached, total }) => (
        <p>
          <b>{percent(reached, total)}</b>
          <Bar parts={{ passing: reached, unasked: total - reached }} />
          {number(reached)} of {number(total)} {name}
        </p>
      ))}
    </div>
  );
}

function Sources({ sources, search = "" }: { sources: SourceRow[]; search: string | undefined }): JSX.Element {
  const listed = sources.filter(({ file }) => file.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <Card title="Source files" aside="Those with the most lines that no case runs come first">
      <div onKeyDown={arrowKeys("input, a")}>
        <div class="filters">
          <Search label="Search the files" value={search} onChange={(search) => replace({ search })} />
        </div>
        <ul class="meters">
          {listed.map(({ file, reached, total }) => (
            <li key={file}>
              <a href={linkTo({ file })}>
                <span class="name">{file}</span>
                <Bar parts={{ passing: reached, failing: total - reached }} />
                <span class="figure">
                  {number(reached)} of {number(total)}
                </span>
              </a>
            </li>
          ))}
        </ul>
      </div>
    </Card>
  );
}

function rangeLine({ file, from, to, instructions }: UnreachedRange): string {
  const offset = (value: number): string => `${value.toString(16).toUpperCase().padStart(4, "0")}h`;
  return `${file}  ${offset(from)}-${offset(to)}  ${number(instructions)} instruction${instructions === 1 ? "" : "s"}`;
}
