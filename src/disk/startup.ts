import { decodeCp437, encodeCp437 } from "../support/text.js";
import type { Volume } from "./fat/volume.js";

/** What FreeDOS and DR DOS read in place of CONFIG.SYS, if it is there. */
export const RIVAL_CONFIGS = ["FDCONFIG.SYS", "DCONFIG.SYS"];

/** FreeDOS lets menu choices and `!` stand before a command. */
const SHELL_LINE = /^[\d \t!?]*(SHELL(?:HIGH)?[ \t=][^\r\n\x1a]*)/im; // eslint-disable-line no-control-regex
const SHELL_PATH = /^SHELL(?:HIGH)?[ \t=]+(?:[A-Z]:)?\\?([^\s/]+)/i;
const DEFAULT_SHELL = "COMMAND.COM";
const END_OF_TEXT = "\x1a";
const MENU_BLOCK = /^[ \t]*\[MENU\]/im;
const STARTUP_SWITCH = /\/P[=:](?:C:)?\\?(\S+)/i;

/**
 * Makes `text` the configuration that DOS reads, removing rival files other than those in `keep`. The disk's own SHELL
 * line is carried over only where the default shell would not start, or would miss the batch file that sets the PATH.
 */
export function replaceConfigSys(volume: Volume, text: Uint8Array, keep: string[] = []): void {
  const shell = findShellLine(volume);
  const needsShell = !volume.find(DEFAULT_SHELL) || startupBatch(volume) !== "AUTOEXEC.BAT";
  const isCarried = shell !== undefined && needsShell && !SHELL_LINE.test(decodeCp437(text));
  const carried = encodeCp437(isCarried ? `${shell}\r\n` : "", "The SHELL line");
  for (const rival of RIVAL_CONFIGS) if (!keep.includes(rival)) volume.remove(rival);
  volume.writeFile("CONFIG.SYS", Buffer.concat([carried, text]));
}

/** The batch file that the shell runs first: AUTOEXEC.BAT, unless the SHELL line names another that is there. */
export function startupBatch(volume: Volume): string {
  const named = STARTUP_SWITCH.exec(findShellLine(volume) ?? "")?.[1]?.toUpperCase();
  return named !== undefined && volume.find(named)?.isDirectory === false ? named : "AUTOEXEC.BAT";
}

/**
 * Gives the paths at which a kernel may look for its shell: the default one, and that of the SHELL line. If there is no
 * such line, one is added, since without it MS-DOS 6 starts only a COMMAND.COM that is marked as its own.
 */
export function nameShell(volume: Volume): string[] {
  const named = SHELL_PATH.exec(findShellLine(volume) ?? "")?.[1]?.toUpperCase();
  if (named !== undefined) return [...new Set([named, DEFAULT_SHELL])];
  rewriteConfig(volume, (text) => `${text}\r\nSHELL=\\${DEFAULT_SHELL}\r\n`);
  return [DEFAULT_SHELL];
}

/** Puts lines after those of the configuration that DOS reads. After a menu's blocks, they belong to every choice. */
export function extendConfigSys(volume: Volume, lines: Uint8Array): void {
  rewriteConfig(volume, (text) => {
    const ended = text.replace(/(?<=[^\n])$/, "\r\n");
    return ended + (MENU_BLOCK.test(text) ? "[COMMON]\r\n" : "") + decodeCp437(lines);
  });
}

function rewriteConfig(volume: Volume, change: (text: string) => string): void {
  const config = configFile(volume);
  const [text = ""] = config === undefined ? [] : decodeCp437(volume.readFile(config)).split(END_OF_TEXT);
  volume.writeFile(config ?? "CONFIG.SYS", encodeCp437(change(text), "CONFIG.SYS"));
}

function configFile(volume: Volume): string | undefined {
  return [...RIVAL_CONFIGS, "CONFIG.SYS"].find((name) => volume.find(name)?.isDirectory === false);
}

function findShellLine(volume: Volume): string | undefined {
  const config = configFile(volume);
  return config && SHELL_LINE.exec(decodeCp437(volume.readFile(config)))?.[1];
}
