import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CheckPage } from "../../src/contract/page.js";
import { Card, number } from "../parts.js";
import { linkTo, type Route } from "../route.js";

const SHOWN = 6;

export function Causes({ page: { causes }, onPick }: { page: CheckPage; onPick(route: Route): void }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const most = causes.reduce((most, { count }) => Math.max(most, count), 0);
  const toggle = causes.length > SHOWN && (
    <button class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
      {isOpen ? `Show the first ${SHOWN}` : `Show all ${number(causes.length)} causes`}
    </button>
  );
  return (
    <Card title="What to work on next" aside={toggle}>
      {causes.length === 0 && <p class="empty">No case fails.</p>}
      <ol class="causes">
        {causes.slice(0, isOpen ? undefined : SHOWN).map(({ cause, heading, count, examples }) => (
          <li>
            <span class="weight" aria-hidden="true">
              <i style={{ width: `${(100 * count) / most}%` }} />
            </span>
            <button class="plain" onClick={() => onPick({ cause })}>
              {heading}
            </button>
            <p>
              {examples.map((file) => (
                <a href={linkTo({ cause, case: file })}>{file}</a>
              ))}
            </p>
          </li>
        ))}
      </ol>
    </Card>
  );
}
