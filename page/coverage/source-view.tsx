import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { PackedSource, SourceRow } from "../../src/contract/page.js";
import { usePack } from "../data.js";
import { useShortcuts } from "../keys.js";
import { Card, Code, number, Sign, ViewTitle } from "../parts.js";
import { go, linkTo, replace } from "../route.js";

const SIGNS = { reached: " ", partial: "?", unreached: "✕" };

/** `line` is the one to scroll to, or 0. */
export function SourceView({ source, line }: { source: SourceRow; line: number }): JSX.Element {
  const { file, reached, total } = source;
  const pack = usePack<PackedSource>(source.pack);
  const gaps = useMemo(() => (pack ? startsOfGaps(pack) : []), [pack]);
  const lines = useMemo(() => pack && drawLines(pack), [pack]);
  const [previous, next] = [gaps.findLast((start) => start < line), gaps.find((start) => start > line)];
  const jump = (to: number | undefined) => (): void => void (to && replace({ file, line: String(to) }));
  useShortcuts({ Escape: () => go({}), j: jump(next), k: jump(previous) });
  useEffect(() => {
    const element = document.getElementById(`line-${line}`);
    element?.scrollIntoView({ block: "center", inline: "start" });
    element?.focus({ preventScroll: true });
  }, [pack, line]);
  const legend = (
    <>
      <span class="key">
        <Sign status="failing" /> no case runs it
      </span>
      <span class="key">
        <Sign status="unproven" /> its jump went only one way
      </span>
    </>
  );
  return (
    <>
      <div class="view-head sticky">
        <div>
          <ViewTitle>{file}</ViewTitle>
        </div>
        <nav>
          <a href={linkTo({})}>
            All files <kbd>Esc</kbd>
          </a>
          <button onClick={jump(previous)} aria-disabled={!previous}>
            Previous gap <kbd>k</kbd>
          </button>
          <button onClick={jump(next)} aria-disabled={!next}>
            Next gap <kbd>j</kbd>
          </button>
        </nav>
      </div>
      {pack && pack.text === undefined && (
        <p class="notice">The file could not be read, so only its lines are shown.</p>
      )}
      <Card title={`The cases run ${number(reached)} of ${number(total)} lines`} aside={legend}>
        <Code label="Source">{lines}</Code>
      </Card>
    </>
  );
}

function drawLines({ text, lines }: PackedSource): JSX.Element[] {
  const statuses = new Map(lines);
  const texts = text?.split("\n");
  const numbers = new Set([...(texts ?? []).map((_, at) => at + 1), ...statuses.keys()]);
  return [...numbers].map((line) => {
    const status = statuses.get(line);
    const label = `${line} ${SIGNS[status ?? "reached"]}`;
    return (
      <span id={`line-${line}`} class={`line ${status ?? ""}`} data-number={label} tabIndex={-1}>
        {`${texts?.[line - 1] ?? ""}\n`}
      </span>
    );
  });
}

/** The first line of each run of code that no case runs. */
function startsOfGaps({ lines }: PackedSource): number[] {
  const sorted = lines.toSorted(([a], [b]) => a - b);
  return sorted.flatMap(([line, status], at) => (status === "unreached" && sorted[at - 1]?.[1] !== status ? line : []));
}
