import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ScreenPair, ShownScreen } from "../../src/contract/case-details.js";
import { attributesOfRow } from "../../src/contract/colors.js";
import type { CheckPage } from "../../src/contract/page.js";
import { Card, number } from "../parts.js";

/** A cell's size in the picture's own units: that of a character of VGA. */
const [WIDTH, HEIGHT] = [9, 16];
const BASELINE = 12;
/** The 16 colours of a text mode. */
const PALETTE = "000 00a 0a0 0aa a00 a0a a50 aaa 555 55f 5f5 5ff f55 f5f ff5 fff".split(" ").map((rgb) => `#${rgb}`);

export function Screens({ pair, page }: { pair: ScreenPair; page: CheckPage }): JSX.Element {
  const [isMarked, setMarked] = useState(true);
  const cells = pair.marks.reduce((sum, [, , length]) => sum + length, 0);
  const toggle = cells > 0 && (
    <label>
      <input type="checkbox" checked={isMarked} onChange={() => setMarked(!isMarked)} />{" "}
      {cells === 1 ? "Mark the cell that differs" : `Mark the ${number(cells)} cells that differ`}
    </label>
  );
  const sides = [
    [`${page.reference}, the reference`, pair.reference],
    ["the candidate", pair.candidate],
  ] as const;
  return (
    <Card title={pair.name} aside={toggle}>
      <div class="columns">
        {sides.slice(0, page.hasCandidate ? 2 : 1).map(([name, screen]) => (
          <figure>
            <figcaption>{name}</figcaption>
            {screen ? (
              <Picture name={name} screen={screen} pair={isMarked ? pair : { ...pair, marks: [] }} />
            ) : (
              <p class="empty">It gave no such screen.</p>
            )}
          </figure>
        ))}
      </div>
    </Card>
  );
}

function Picture({ name, screen, pair }: { name: string; screen: ShownScreen; pair: ScreenPair }): JSX.Element {
  const [width, height] = [pair.columns * WIDTH, pair.rows * HEIGHT];
  return (
    <svg
      class="screen"
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`The screen of ${name}. ${screen.lines.join("\n").trim()}`}
    >
      {screen.png ? (
        <image href={`data:image/png;base64,${screen.png}`} width={width} height={height} preserveAspectRatio="none" />
      ) : (
        Array.from({ length: pair.rows }, (_, row) => <Row screen={screen} row={row} columns={pair.columns} />)
      )}
      {pair.marks.map(([row, column, length]) => (
        <rect class="differs" x={column * WIDTH} y={row * HEIGHT} width={length * WIDTH} height={HEIGHT} />
      ))}
    </svg>
  );
}

/** Draws each run of cells of one colour. The top bit of an attribute makes it blink, and is no part of the background. */
function Row({ screen, row, columns }: { screen: ShownScreen; row: number; columns: number }): JSX.Element {
  const attributes = attributesOfRow(screen.colors, row, columns);
  const starts = [...attributes.keys()].filter((column) => attributes[column] !== attributes[column - 1]);
  return (
    <>
      {starts.map((start, index) => {
        const [end, attribute] = [starts[index + 1] ?? columns, attributes[start]!];
        const text = (screen.lines[row] ?? "").slice(start, end).replaceAll(" ", "\xa0");
        const places = Array.from(text, (_, column) => (start + column) * WIDTH).join(" ");
        return (
          <>
            <rect
              x={start * WIDTH}
              y={row * HEIGHT}
              width={(end - start) * WIDTH}
              height={HEIGHT}
              fill={PALETTE[(attribute >> 4) & 7]}
            />
            <text x={places} y={row * HEIGHT + BASELINE} fill={PALETTE[attribute & 0xf]}>
              {text}
            </text>
          </>
        );
      })}
    </>
  );
}
