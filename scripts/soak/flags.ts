import { parseArgs } from "node:util";

const DEFAULTS = { calls: 30_000, clients: 32, "failover-calls": 2000, minutes: 30 };
const PARTS = ["load", "heavy", "failover"];

const USAGE = `Usage: npm run soak -- [flags]
  --only PART         run this part: ${PARTS.join(", ")}; may be repeated
  --heavy TEXT        send only the heavy requests with this in their name; may be repeated
  --calls N           of the part "load" (default: ${DEFAULTS.calls})
  --failover-calls N  of the part "failover" (default: ${DEFAULTS["failover-calls"]})
  --clients N         that call at once (default: ${DEFAULTS.clients})
  --minutes N         after which to give up (default: ${DEFAULTS.minutes})`;

export function readFlags(): typeof DEFAULTS & { parts: string[]; named: string[] } {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: "string" as const }]));
  const list = { type: "string", multiple: true } as const;
  const { only, heavy, help, ...counts } = parseArgs({
    options: { ...options, only: list, heavy: list, help: { type: "boolean" } },
  }).values;
  if (help) console.log(USAGE);
  const parts = help ? [] : (only ?? (heavy ? ["heavy"] : PARTS));
  if (!parts.every((part) => PARTS.includes(part))) throw new Error(`--only takes one of ${PARTS.join(", ")}`);
  const given = Object.entries(counts).map(([name, text]) => {
    if (!/^[1-9]\d*$/.test(String(text))) throw new Error(`--${name} takes a whole number from 1`);
    return [name, Number(text)];
  });
  return { ...DEFAULTS, ...Object.fromEntries(given), parts, named: heavy ?? [""] };
}
