import { existsSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { refusal } from "../../contract/errors.js";
import { SUCCESS } from "../../compare/requirement.js";
import { DEFAULTS } from "../../contract/limits.js";
import type { Oracle } from "../../contract/oracle.js";
import { onHost } from "../../host/files.js";
import { CONFIG_FILE, displayPath, isWithin, readText, recordingFile, relativePath } from "../../suite/layout.js";
import { INSTRUCTIONS_FILE } from "../files.js";
import { readConfig } from "../../suite/load.js";
import { UNREPEATABLE } from "../../suite/record.js";
import { formatRecording } from "../../suite/recording.js";
import { writeFileAtomic } from "../../support/atomic.js";
import type { AskOptions } from "../../suite/ask-reference.js";
import { addCatalogue } from "./catalogue.js";
import { addHooks, addMcpServer, addProtected, findClone } from "./settings.js";
import type { InitStep } from "./step.js";
import { ATTRIBUTES, EXAMPLE, EXAMPLE_FILE, instructions } from "./templates.js";

export interface InitOptions extends Omit<AskOptions, "filter"> {
  /** The folder of `.mcp.json` and `.claude`. Default: the current one. */
  project?: string;
  /** Of a new suite. */
  reference?: string;
  /** Also copies the catalogue's probes into the suite, and records them from its reference. */
  catalogue?: boolean;
}

/** Sets a project up, overwriting nothing. All that can be refused is tried before the first file is written. */
export async function initProject(oracle: Oracle, suitePath: string, options: InitOptions = {}): Promise<InitStep[]> {
  const project = resolve(options.project ?? "");
  const folder = resolve(project, suitePath);
  if (!isWithin(project, folder)) throw refusal(`${folder} is outside the project, ${project}. Name a folder in it.`);
  const suite = relativePath(project, folder) || ".";
  const configPath = join(folder, CONFIG_FILE);
  const existing = existsSync(configPath) ? readConfig(folder) : undefined;
  const reference = existing?.reference ?? options.reference ?? DEFAULTS.image;
  if (options.reference !== undefined && options.reference !== reference) {
    throw refusal(`${displayPath(configPath)} already has the reference "${reference}". Edit it there.`);
  }
  const clone = findClone(project);
  const attributes = join(folder, ".gitattributes");
  const [mcp, settings] = [join(project, ".mcp.json"), join(project, ".claude", "settings.json")];
  const protect = [INSTRUCTIONS_FILE, relativePath(folder, settings)];
  const merged = new Map([
    [attributes, addAttributes(attributes)],
    [mcp, addMcpServer(mcp, clone, reference)],
    [settings, addHooks(settings, clone, suite)],
  ]);

  const fresh = new Map<string, string>();
  if (!existing && !existsSync(join(folder, EXAMPLE_FILE))) {
    fresh.set(join(folder, EXAMPLE_FILE), EXAMPLE);
    fresh.set(join(folder, recordingFile(parse(EXAMPLE_FILE).name, reference)), await recordExample(oracle, reference));
  }
  fresh.set(join(folder, INSTRUCTIONS_FILE), instructions(suite, reference));
  const config = { format: 1, reference, require: SUCCESS, build: [], after: [], protect };
  if (existing) merged.set(configPath, addProtected(configPath, protect));
  else fresh.set(configPath, `${JSON.stringify(config, undefined, 2)}\n`);

  const steps = [
    ...[...fresh].map(([path, text]) => write(path, existsSync(path) ? undefined : text)),
    ...[...merged].map(([path, text]) => write(path, text)),
  ];
  return options.catalogue ? [...steps, ...(await addCatalogue(oracle, folder, options))] : steps;
}

/** The rule goes first, so that any rule of the file's own wins over it. */
function addAttributes(path: string): string | undefined {
  const own = existsSync(path) ? readText(path) : "";
  return /^\*\s+-text\s*$/m.test(own) ? undefined : ATTRIBUTES + own;
}

async function recordExample(oracle: Oracle, image: string): Promise<string> {
  const ask = async (): Promise<string> => formatRecording(await oracle.run({ image, source: EXAMPLE }));
  const recording = await ask();
  if (recording !== (await ask())) throw refusal(UNREPEATABLE);
  return recording;
}

function write(path: string, text: string | undefined): InitStep {
  const action = text === undefined ? "kept" : existsSync(path) ? "added to" : "created";
  if (text !== undefined) onHost("write", path, () => writeFileAtomic(path, text));
  return { path: displayPath(path), action };
}
