import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ScreenPair, ShownScreen } from "../../src/contract/case-details.js";
import type { CheckPage } from "../../src/contract/page.js";
import { Card, number } from "../parts.js";

/** A cell's size in the picture's own units: that of a character of VGA. */
const [WIDTH, HEIGHT] = [9, 16];
const BASELINE = 12;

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
        screen.lines.map((line, row) => (
          <text
            x={line
              .split("")
              .map((_, column) => column * WIDTH)
              .join(" ")}
            y={row * HEIGHT + BASELINE}
          >
            {line.replaceAll(" ", "\xa0")}
          </text>
        ))
      )}
      {pair.marks.map(([row, column, length]) => (
        <rect x={column * WIDTH} y={row * HEIGHT} width={length * WIDTH} height={HEIGHT} />
      ))}
    </svg>
  );
}
