import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { refusal } from "../../contract/errors.js";
import { shellQuote } from "../../support/shell.js";

type Placeholders = Record<"program" | "args" | "suite", string>;

/** A line for the system's shell, and what to add to its environment. */
export interface HostCommand {
  line: string;
  variables: Record<string, string>;
}

const VARIABLES: Placeholders = { program: "DOS_ORACLE_PROGRAM", args: "DOS_ORACLE_ARGS", suite: "DOS_ORACLE_SUITE" };
/** A placeholder, or a word that is a relative path. For Windows, a quote too. */
const TOKEN = {
  posix: /\{(program|args|suite)\}|(?<=^|\s)\.\.?\/[\w./+-]+(?=\s|$)/g,
  windows: /\{(program|args|suite)\}|((?<=^|\s)\.\.?[\\/][\w.\\/+-]+(?=\s|$))|"/g,
};
/** These match the text before a place that a second shell reads again: in single quotes, or where `$` is expanded. */
const SECOND_SHELL = {
  quoted: /(?:sh(?:\s+-\w+)*\s+-\w*c|\beval)\s+'[^']*$/,
  expanded:
    /(?:sh(?:\s+-\w+)*\s+-\w*c|\beval)\s+"(?:[^"\\]|\\.)*$|\beval\s[^'";|&)\n]*$|\b(?:ba|da)?sh\s*<<-?\s*(\w+)(?![^]*\n\t*\1\n)/,
};

/**
 * Gives the function that fills in a command for one case. The command runs in another folder, so a word like
 * ../bin/emu is taken from the suite's, if it is there.
 */
export function prepareCommand(
  command: string,
  suite: string,
  isWindows = process.platform === "win32",
): (values: Omit<Placeholders, "suite">) => HostCommand {
  const line = isWindows ? undefined : lineForSh(command, suite);
  return ({ program, args }) => ({
    line: line ?? lineForCmd(command, { program, args, suite }),
    variables: { [VARIABLES.program]: program, [VARIABLES.args]: args, [VARIABLES.suite]: suite },
  });
}

/** No value is ever part of the line. Each placeholder becomes a variable, whose value the shell does not parse. */
function lineForSh(command: string, suite: string): string {
  return command.replace(TOKEN.posix, (token, name: keyof Placeholders | undefined, at: number) => {
    if (name === undefined) {
      const path = resolve(suite, token);
      return existsSync(path) && !quoteAt(command, at) ? shellQuote(path) : token;
    }
    // This form is one word, or none for an empty value, both in double quotes and out of them.
    const value = `\${${VARIABLES[name]}:+"$${VARIABLES[name]}"}`;
    const before = command.slice(0, at);
    if (quoteAt(command, at) === "'") return SECOND_SHELL.quoted.test(before) ? value : `'${value}'`;
    const [script] = SECOND_SHELL.expanded.exec(before) ?? [];
    if (script === undefined) return value;
    const quote = script.split("'").length % 2 === 0 ? "'" : "";
    return `${quote}\${${VARIABLES[name]}:+"\\"\\$${VARIABLES[name]}\\""}${quote}`;
  });
}

/** The shell itself says which quotes a place is in: there, only one more of that kind is a syntax error. */
function quoteAt(command: string, at: number): string | undefined {
  if (!/['"]/.test(command)) return undefined;
  const withQuote = (quote: string): string => command.slice(0, at) + quote + command.slice(at);
  const breaking = ["'", '"'].filter((quote) => spawnSync("/bin/sh", ["-n", "-c", withQuote(quote)]).status !== 0);
  return breaking.length === 1 ? breaking[0] : undefined;
}

/** Windows' shell parses a variable's value too, so the values are put in the line, in quotes. */
function lineForCmd(command: string, values: Placeholders): string {
  let isQuoted = false;
  return command.replace(TOKEN.windows, (token, name?: keyof Placeholders, path?: string) => {
    if (name) return values[name] && escapeForCmd(values[name], isQuoted);
    if (!path) isQuoted = !isQuoted;
    const found = path && resolve(values.suite, path);
    return found && !isQuoted && existsSync(found) ? escapeForCmd(found, false) : token;
  });
}

function escapeForCmd(text: string, isQuoted: boolean): string {
  if (/["%]/.test(text)) throw refusal(`Windows' shell cannot be given " or % as text, as in: ${text}`);
  // Before a quote, a backslash would escape it.
  return isQuoted ? text : `"${text.replace(/\\+$/, "$&$&")}"`;
}
