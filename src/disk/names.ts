import { refusal, type OracleError } from "../contract/errors.js";

// Of the letters above 7Fh, only these capitals of code page 437: DOS rewrites the others by its country table.
const LETTERS = "A-Z0-9!#$%&'()@^_`{}~ÄÅÆÇÉÑÖÜ\\-";
const SHORT_NAME = new RegExp(`^[${LETTERS}]{1,8}(\\.[${LETTERS}]{1,3})?$`);
const WILD_NAME = new RegExp(`^[${LETTERS}*?]{1,9}(\\.[${LETTERS}*?]{0,4})?$`);
const NOT_A_LETTER = new RegExp(`[^${LETTERS}]`, "g");
const DEVICE = /^(CON|PRN|AUX|NUL|CLOCK\$|COM[1-4]|LPT[1-3])(?=\.|$)/;
const STEM_LENGTH = 8;
const EXTENSION_LENGTH = 3;
/** What DOS can hold as a current directory, after `C:\`. */
const FOLDER_LENGTH = 63;
const ANY_FOLDERS = "**";

/** Makes the advice in an error about a bad name, from a suggested 8.3 name. */
export type Remedy = (suggestion: string) => string;

const rename: Remedy = (suggestion) => `Give it one, such as ${suggestion}.`;

/** A path on C: as a user writes it (either slash, any case, `C:\` or not), as `DosFile.path` holds it. */
export function dosPath(path: string, remedy: Remedy = rename): string {
  const names = namesOf(path);
  if (names.length === 0 || /[\\/]$/.test(path)) throw invalid(path, "names no file. Add the file's name.");
  const fault = names.map(faultOf).find(Boolean);
  if (fault) {
    const bad = names.length > 1 ? `has ${quote(names.find(faultOf) ?? "")}, which ` : "";
    throw invalid(path, `${bad}${fault}. ${remedy(names.map(shorten).join("\\"))}`);
  }
  if (names.slice(0, -1).join("\\").length > FOLDER_LENGTH) {
    throw invalid(path, `lies too deep: DOS allows ${FOLDER_LENGTH} characters of folders. Move it up.`);
  }
  return upperCase(names.join("\\"));
}

/** As `dosPath`, but a path that ends in a slash is an empty folder, and keeps a backslash at its end. */
export function dosEntry(path: string, remedy?: Remedy): string {
  return /[^\\/:][\\/]$/.test(path) ? `${dosPath(path.slice(0, -1), remedy)}\\` : dosPath(path, remedy);
}

/** Refuses paths that cannot all be on one disk. `spellings` are the same paths as the user wrote them. */
export function checkTree(paths: string[], spellings: string[] = paths, drive = "C"): void {
  const files = new Map<string, string>();
  for (const [index, path] of paths.entries()) {
    const spelling = spellings[index] ?? path;
    const earlier = files.get(path);
    if (earlier === spelling) throw invalid(spelling, "is given twice. Remove one.");
    if (earlier) throw invalid(earlier, `and ${quote(spelling)} are both ${drive}:\\${path} to DOS. Rename one.`);
    files.set(path, spelling);
  }
  for (const [path, spelling] of files) {
    for (let end = path.indexOf("\\"); end >= 0; end = path.indexOf("\\", end + 1)) {
      const file = files.get(path.slice(0, end));
      if (file) throw invalid(file, `is a file, but ${quote(spelling)} needs a folder of that name. Rename one.`);
    }
  }
}

/** A `collect` pattern, checked and in the form that `WildcardSet` takes. */
export function dosPattern(pattern: string, spelling = pattern): string {
  const names = namesOf(pattern).map(upperCase);
  if (names.length === 0 || /[\\/]$/.test(pattern) || names.at(-1) === ANY_FOLDERS) names.push("*.*");
  if (!names.every(isWildName)) {
    throw invalid(spelling, "is not a DOS wildcard. Use 8.3 names with * and ?, such as OUT\\*.TXT.");
  }
  return names.join("\\");
}

export function isShortName(name: string): boolean {
  return SHORT_NAME.test(upperCase(name));
}

function namesOf(path: string): string[] {
  if (/^[^C]:/i.test(path)) {
    throw invalid(path, 'is not on C:. Give a path under C:\\, or put the file on its disk with "drives".');
  }
  const names = path.replace(/^C:/i, "").split(/[\\/]/);
  if (names.includes("..")) throw invalid(path, 'has "..", which could climb out of C:\\. Give a path without it.');
  return names.filter((name) => name !== "" && name !== ".");
}

function faultOf(name: string): string | undefined {
  if (!isShortName(name)) return "is not an 8.3 name";
  const device = DEVICE.exec(upperCase(name))?.[0];
  return device && `is the DOS device ${device}, not a file name`;
}

function isWildName(name: string): boolean {
  const [stem = "", extension = ""] = name.replaceAll("*", "").split(".");
  return WILD_NAME.test(name) && stem.length <= STEM_LENGTH && extension.length <= EXTENSION_LENGTH;
}

function shorten(name: string): string {
  if (!faultOf(name)) return upperCase(name);
  const [, stem = "", extension = ""] = /^\.*(.*?)(?:\.([^.]*))?$/s.exec(upperCase(name)) ?? [];
  const cut = (part: string, length: number): string => part.replace(NOT_A_LETTER, "").slice(0, length);
  const shortStem = cut(stem, STEM_LENGTH).replace(/(?<=.)-+$/, "") || "FILE";
  const shortExtension = cut(extension, EXTENSION_LENGTH);
  return `${DEVICE.test(shortStem) ? "_" : ""}${shortStem}${shortExtension && "."}${shortExtension}`;
}

// Not toUpperCase alone, which would turn "ß" into "SS" and so pass another name than the one given.
function upperCase(text: string): string {
  return text.normalize().replace(/[a-zäåæçéñöü]+/g, (letters) => letters.toUpperCase());
}

function quote(text: string): string {
  return `"${text.replace(/\p{Cc}/gu, (control) => JSON.stringify(control).slice(1, -1))}"`;
}

function invalid(path: string, fault: string): OracleError {
  return refusal(`${quote(path)} ${fault}`);
}
