import { diffArrays } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { CaseDetails } from "../../src/contract/case-details.js";
import { Card, Code } from "../parts.js";

/** Past so many edits, lines are set side by side by their position. */
const MAX_EDITS = 600;
const WORDS = /\w+|[^]/gu;
const MAX_MARKED_LINE = 1000;
const CONTROL_PICTURE = /([␀-␡⍽])/;
const OTHER_PICTURES: Record<string, string> = { "␡": "7F", "⍽": "FF" };

/** A line of each side. One that the other side lacks stands alone. */
type Row = [string | undefined, string | undefined];

interface Props {
  answers: NonNullable<CaseDetails["answers"]>;
  reference: string;
}

export function Answers({ answers, reference }: Props): JSX.Element {
  const { reference: left, candidate: right } = answers;
  const rows = useMemo(() => alignLines(linesOf(left), linesOf(right ?? left)), [answers]);
  const names = [`${reference}, the reference`, ...(right === undefined ? [] : ["the candidate"])];
  return (
    <Card title="Answers" aside={left === right && "The same text on both sides"}>
      <table class="answers">
        <thead>
          <tr>
            {names.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {names.map((_, side) => (
                <td class={row[0] === row[1] ? "" : row[side] === undefined ? "gap" : side ? "actual" : "expected"}>
                  {markWords(row[side], row[1 - side])}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

/** A unified diff, coloured by the sign of each line. */
export function Patch({ text }: { text: string }): JSX.Element {
  const classes: Record<string, string> = { "-": "expected", "+": "actual", "@": "hunk" };
  return (
    <Code label="Differences">
      {linesOf(text).map((line) => (
        <span class={`line ${classes[line.charAt(0)] ?? ""}`}>{visible(`${line}\n`)}</span>
      ))}
    </Code>
  );
}

/** Few fonts have Unicode's pictures of control characters, so each is drawn as its byte. */
function visible(text: string): ComponentChildren {
  return text.split(CONTROL_PICTURE).map((part, at) => {
    if (at % 2 === 0) return part;
    const byte = OTHER_PICTURES[part] ?? (part.charCodeAt(0) & 0xff).toString(16).toUpperCase().padStart(2, "0");
    return <span class="control">{byte}</span>;
  });
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}

function alignLines(left: string[], right: string[]): Row[] {
  const zip = (a: string[], b: string[]): Row[] =>
    Array.from({ length: Math.max(a.length, b.length) }, (_, at) => [a[at], b[at]]);
  const changes = diffArrays(left, right, { maxEditLength: MAX_EDITS });
  if (!changes) return zip(left, right);
  return changes.flatMap(({ value, added, removed }, at) => {
    if (removed) return zip(value, changes[at + 1]?.added ? changes[at + 1]!.value : []);
    if (added) return changes[at - 1]?.removed ? [] : zip([], value);
    return zip(value, value);
  });
}

function markWords(line: string | undefined, other: string | undefined): ComponentChildren {
  if (!line || !other || line === other || line.length + other.length > MAX_MARKED_LINE) return visible(line ?? "");
  return diffArrays(line.match(WORDS) ?? [], other.match(WORDS) ?? [])
    .filter(({ added }) => !added)
    .map(({ value, removed }) => (removed ? <mark>{visible(value.join(""))}</mark> : visible(value.join(""))));
}
