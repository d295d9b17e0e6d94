import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import * as z from "zod";
import { refusal } from "../../contract/errors.js";
import { realPath } from "../../host/worktree.js";
import { packagePath } from "../../support/paths.js";
import { parseJson } from "../../suite/config.js";
import { flagsOfReleasedEntry } from "../../upgrade/mcp-entry.js";
import { HOOK_SECONDS } from "../gate/claude-hook.js";
import { displayPath, isWithin, readText, relativePath } from "../../suite/layout.js";
import { findProgram, hookCommand, PROGRAM, upgradeHookCommand } from "./hook-command.js";
import { mcpCommand } from "./mcp-command.js";

const HOOK_EVENTS = ["SessionStart", "Stop"] as const;

const groupsSchema = z.array(z.looseObject({ hooks: z.array(z.looseObject({})).optional() })).optional();
const settingsSchema = z.looseObject({
  hooks: z.looseObject({ SessionStart: groupsSchema, Stop: groupsSchema }).optional(),
});
const protectSchema = z.looseObject({ protect: z.array(z.string()).optional() });
const serverSchema = z.looseObject({ command: z.string().optional(), args: z.array(z.string()).optional() });
const mcpSchema = z.looseObject({ mcpServers: z.looseObject({ [PROGRAM]: serverSchema.optional() }).optional() });

/** If dos-oracle is not installed: the path of this copy's `cli.js`, from the project. */
export function findClone(project: string): string | undefined {
  // npx and npm scripts put folders on the PATH that a hook will not have.
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const folders = [join(project, "node_modules", ".bin"), ...lasting];
  if (folders.some((folder) => existsSync(join(folder, PROGRAM)))) return undefined;
  return relativePath(realPath(project), join(realpathSync(packagePath()), "dist", "cli.js"));
}

/** The new text of an `.mcp.json`, or undefined if it has the entry already, as it is today. */
export function addMcpServer(path: string, clone: string | undefined, reference: string): string | undefined {
  return editJson(path, mcpSchema, (config) => {
    const servers = (config.mcpServers ??= {});
    const server = servers[PROGRAM];
    const flags = server ? flagsOfReleasedEntry(server) : ["--image", reference];
    if (flags) servers[PROGRAM] = { ...(server ?? { type: "stdio" }), ...mcpCommand(flags, clone) };
  });
}

/** The new text of Claude Code's `settings.json`, or undefined if it has the suite's hooks, as they are today. */
export function addHooks(path: string, clone: string | undefined, suite: string): string | undefined {
  const start = findProgram(clone);
  return editJson(path, settingsSchema, (settings) => {
    for (const event of HOOK_EVENTS) {
      const groups = ((settings.hooks ??= {})[event] ??= []);
      const ours = groups
        .flatMap(({ hooks = [] }) => hooks)
        .filter(({ command }) => upgradeHookCommand(String(command), start, suite));
      for (const hook of ours) hook.command = upgradeHookCommand(String(hook.command), start, suite);
      if (ours.length > 0) continue;
      groups.push({ hooks: [{ type: "command", command: hookCommand(start, suite), timeout: HOOK_SECONDS.claude }] });
    }
  });
}

/** The new text of an `oracle.json`, or undefined if it protects these paths already. */
export function addProtected(path: string, wanted: string[]): string | undefined {
  return editJson(path, protectSchema, (config) => {
    const own = (config.protect ??= []);
    const fromSuite = (each: string): string => join(dirname(path), each);
    own.push(...wanted.filter((each) => !own.some((listed) => isWithin(fromSuite(listed), fromSuite(each)))));
  });
}

function editJson<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  edit: (value: z.infer<Schema>) => void,
): string | undefined {
  const text = (existsSync(path) && readText(path).trim()) || "{}";
  const value = parseJson(text, displayPath(path));
  const [issue] = schema.safeParse(value).error?.issues ?? [];
  if (issue) {
    throw refusal(`${displayPath(path)} has a fault at "${issue.path.join(".")}": ${issue.message}. Fix it.`);
  }
  // The file's own value is edited, not the schema's copy, so that its keys keep their order.
  const before = JSON.stringify(value);
  edit(value as z.infer<Schema>);
  if (JSON.stringify(value) === before) return undefined;
  const edited = `${JSON.stringify(value, undefined, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`;
  return text.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited;
}
