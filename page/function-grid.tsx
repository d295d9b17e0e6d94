import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { FunctionArea, FunctionCell, FunctionStatus } from "../src/contract/page.js";
import { arrowKeys } from "./keys.js";
import { Card, Sign, STATUSES } from "./parts.js";

const AREA_NAMES: Record<string, string> = { fcbs: "FCBs", ioctl: "IOCTL", "dr-dos": "DR DOS" };

interface Props {
  areas: FunctionArea[];
  /** Those of the legend. */
  statuses: FunctionStatus[];
  onPick?(cell: FunctionCell): void;
}

/** The whole grid is one stop of the Tab key. The arrow keys move inside it. */
export function FunctionGrid({ areas, statuses, onPick }: Props): JSX.Element {
  const cells = areas.flatMap(({ functions }) => functions);
  const [current, setCurrent] = useState<FunctionCell>();
  const describe = (cell: FunctionCell): string =>
    `${cell.function} ${cell.name}: ${STATUSES[cell.status].label}. ${cell.note}`;
  const legend = statuses.map((status) => (
    <span class="key">
      <Sign status={status} /> {cells.filter((cell) => cell.status === status).length} {STATUSES[status].label}
    </span>
  ));
  return (
    <Card title="Functions of INT 21h" aside={legend}>
      <div class="grid" onKeyDown={arrowKeys("button")}>
        {areas.map(({ name, functions }) => (
          <div class="area" role="toolbar" aria-label={name}>
            <h3>{AREA_NAMES[name] ?? name}</h3>
            <div>
              {functions.map((cell) => (
                <button
                  class={`cell ${cell.status}`}
                  tabIndex={cell === (current ?? cells[0]) ? 0 : -1}
                  title={describe(cell)}
                  aria-label={describe(cell)}
                  onFocus={() => setCurrent(cell)}
                  onMouseEnter={() => setCurrent(cell)}
                  onClick={() => (cell.status === "unasked" ? setCurrent(cell) : onPick?.(cell))}
                >
                  {cell.function.slice(0, -1)}
                  <small>{STATUSES[cell.status].sign}</small>
                </button>
              ))}
            </div>
          </div>
        ))}
      </div>
      <p class="caption">{current ? describe(current) : "Point at a function, or move with the arrow keys."}</p>
    </Card>
  );
}
