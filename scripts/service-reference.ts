import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { ERROR_STATUS } from "../src/contract/errors.js";
import { requestSchema } from "../src/contract/request.js";
import { transcriptSchema } from "../src/contract/transcript.js";
import { ENDPOINTS } from "../src/http/endpoints.js";
import type { Endpoint } from "../src/http/endpoints.js";
import { FORM_FIELDS } from "../src/http/form-fields.js";
import { isOption } from "../src/mcp/options.js";
import { createTools } from "../src/mcp/tools.js";
import { createOracle } from "../src/oracle/create.js";
import { packagePath } from "../src/support/paths.js";
import { caveatsReference } from "./references/caveats.js";
import { limitsReference } from "./references/limits.js";
import { suiteReference } from "./references/suite.js";
import { code, keyTable, table } from "./references/tables.js";

const MARK = "<!-- The rest of this page is made from the schemas by: npm run docs:references -->\n";

/** Each page's path, with the text that it should have. */
export async function currentPages(): Promise<Map<string, string>> {
  const references = {
    "http.md": httpReference(),
    "mcp.md": await mcpReference(),
    "suite-format.md": suiteReference(),
    "limits.md": limitsReference(),
    "fidelity.md": caveatsReference(),
  };
  return new Map(
    Object.entries(references).map(([name, blocks]) => {
      const path = packagePath("docs", name);
      return [path, `${readFileSync(path, "utf8").split(MARK)[0]}${MARK}\n${blocks.join("\n\n")}\n`];
    }),
  );
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  for (const [path, text] of await currentPages()) writeFileSync(path, text);
}

function httpReference(): string[] {
  const endpoints: Endpoint[] = Object.values(ENDPOINTS);
  const { run, diff, assemble, images } = ENDPOINTS;
  const formNames = (sent: string) => [...FORM_FIELDS].flatMap(([name, f]) => (f.sent === sent ? name : []));
  const formKinds = [...new Set([...FORM_FIELDS.values()].map(({ sent }) => sent))];
  return [
    "## Endpoints",
    table(
      ["endpoint", "does", "as `text/plain`"],
      endpoints.map(({ method, path, summary, text }) => [code(`${method} ${path}`), summary, text ?? ""]),
    ),
    `## ${code(run.path)}`,
    `The request. ${requestSchema.description} A key marked \`?\` may be absent; an unknown key is an error.`,
    keyTable(requestSchema),
    "The transcript:",
    keyTable(transcriptSchema),
    "Each of its `steps`:",
    keyTable(transcriptSchema.shape.steps.element),
    `## ${code(diff.path)}`,
    "A request with this in place of `image`:",
    keyTable(diff.request.pick({ images: true })),
    "The answer:",
    keyTable(diff.response),
    `## ${code(assemble.path)}`,
    keyTable(assemble.request),
    "The answer:",
    keyTable(assemble.response),
    `## ${code(images.path)}`,
    "A list of:",
    keyTable(images.response.element),
    "## Form fields",
    table(
      ["field", "sent as"],
      formKinds.map((sent) => [formNames(sent).map(code).join(", "), sent]),
    ),
    "## Error codes",
    table(
      ["code", "status"],
      Object.entries(ERROR_STATUS).map(([name, status]) => [code(name), String(status)]),
    ),
  ];
}

async function mcpReference(): Promise<string[]> {
  const oracle = await createOracle({ workers: 0 });
  const tools = createTools({ oracle, image: "freedos", readsHost: true });
  await oracle.close();
  const keysOf = ({ shape }: (typeof tools)[number]) => Object.keys(shape);
  const asking = tools.filter(({ asks }) => asks);
  const everyArgument = z.object(Object.assign({}, ...[...asking, asking[0]!].map(({ shape }) => shape)));
  const isShared = (key: string) => asking.every((tool) => keysOf(tool).includes(key));
  return [
    "## Tools",
    ...tools.flatMap((tool) => [
      `### ${code(tool.name)}`,
      tool.description.replace(/\n\n([^]+)/, "\n\n```text\n$1\n```"),
      ...(keysOf(tool).length > 0
        ? [keyTable(z.object(tool.shape), (key) => !tool.asks || !(isShared(key) || isOption(key)))]
        : []),
    ]),
    "### Arguments of every tool that asks",
    keyTable(everyArgument, (key) => isShared(key) && !isOption(key)),
    "### Options",
    "These go in the argument `options` of a tool that asks, or beside it.",
    keyTable(everyArgument, isOption),
  ];
}
