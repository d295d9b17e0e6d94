import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { shellQuote } from "../../support/shell.js";
import { refusal } from "../errors.js";

export type Placeholders = Record<"program" | "args" | "suite", string>;

type Quote = "" | "'" | '"';

/** A placeholder, a word that is a relative path, an escaped character, or a quote. */
const TOKEN = {
  posix: /\{(program|args|suite)\}|((?<=^|\s)\.\.?\/[\w./+-]+(?=\s|$))|\\.|['"]/g,
  windows: /\{(program|args|suite)\}|((?<=^|\s)\.\.?[\\/][\w.\\/+-]+(?=\s|$))|"/g,
};

/**
 * Puts each value where the command has its placeholder, quoted so that the shell takes it as text, whichever quotes
 * it stands in. The command runs in another folder, so a word like ../bin/emu is taken from the suite's, if it is there.
 */
export function fillCommand(command: string, values: Placeholders, isWindows = process.platform === "win32"): string {
  const escape = isWindows ? escapeForCmd : escapeForSh;
  let open: Quote = "";
  return command.replace(isWindows ? TOKEN.windows : TOKEN.posix, (token, name?: keyof Placeholders, path?: string) => {
    if (name) return values[name] && escape(values[name], open);
    const found = path && resolve(values.suite, path);
    if (found && open === "" && existsSync(found)) return escape(found, open);
    // Between single quotes a backslash escapes nothing.
    if (token === open || (open === "'" && token === "\\'")) open = "";
    else if (open === "" && (token === "'" || token === '"')) open = token;
    return token;
  });
}

function escapeForSh(text: string, open: Quote): string {
  if (open === '"') return text.replace(/["$`\\]/g, "\\$&");
  return open === "'" ? text.replaceAll("'", "'\\''") : shellQuote(text);
}

function escapeForCmd(text: string, open: Quote): string {
  if (/["%]/.test(text)) throw refusal(`Windows' shell cannot be given " or % as text, as in: ${text}`);
  // Before a quote, a backslash would escape it.
  return open ? text : `"${text.replace(/\\+$/, "$&$&")}"`;
}
