import type { Random } from "../../../core/random.js";
import { COUNTRY_FILE } from "./kit.js";
import type { Series } from "./series.js";
import type { Survey } from "./survey.js";

/**
 * The first line of every generated CONFIG.SYS. A candidate's own may lack the image's, and FreeDOS takes the largest of
 * several. After this one, both sides are alike whatever came before.
 */
export const FILES_LINE = "FILES=20";
export const VARIABLES = ["ONE", "TWO", "CONFIG"];

/** Each directive with its sound values, and values at or beyond its limits. */
// prettier-ignore
const DIRECTIVES: Record<string, [sound: string[], odd: string[]]> = {
  FILES: [["21", "64", "30", "255", "41", "128", "9"], ["0", "7", "8", "256", "300", "65556", "30,2"]],
  BUFFERS: [["2", "10", "30,4", "99", "3", "20,8", "1"], ["0", "100", "-5", "10,9", ",3", "5,"]],
  LASTDRIVE: [["Z", "F", "Q", "H", "Y", "M"], ["A", "C", "[", "32", "@", "G:", "ZZ", "k"]],
  FCBS: [["1", "8,4", "16", "255", "4,0"], ["0", "256", "2,5", ",2"]],
  BREAK: [["ON", "OFF", "ON"], ["on", "1", "YES", "ONE", "O"]],
  STACKS: [["0,0", "9,256", "8,32", "64,512"], ["7,128", "9", "65,128", "9,31", "9,513", "0,128"]],
  DOS: [["LOW", "HIGH", "UMB", "HIGH,UMB", "LOW,NOUMB"], ["UMB,", "HIGH HIGH", "MIDDLE"]],
  NUMLOCK: [["ON", "OFF"], ["1", "off"]],
  SWITCHES: [["/K", "/F", "/N /F"], ["/X", "K"]],
  DRIVPARM: [["/D:1 /F:2", "/D:0 /F:1 /C", "/D:1 /T:40 /S:9 /H:1 /F:0", "/D:1 /N"], ["/F:2", "/D:9 /F:2", "/D:1 /F:99"]],
  HISTORY: [["ON", "ON,256,ON", "ON,512,OFF,ON,ON", "OFF"], ["ON,1", "ON,9999", ",256"]],
  SET: [["ONE=1", "TWO=a b", "ONE=again", "one=lower", "TWO=x=y"], ["ONE=", "ONE", "=1", "TWO =2", "ONE=%TWO%", "ONE= 1 ", "TWO=\u00fc"]],
};
/** Those that only some kernels know. To the others they are mistakes. */
// prettier-ignore
const DIALECT = [
  "VERIFY=ON", "SWITCHAR=-", "VERSION=5.0", "MULTITRACK=OFF", "FASTOPEN=64", "FASTOPEN=0",
  "HIDOS=ON", "HIBUFFERS=8", "FILESHIGH=33", "LASTDRIVEHIGH=J", "BUFFERSHIGH=7", "DOSDATA=UMB", "IDLEHALT=0", "ECHO text",
  "CLS", "CPOS 5,5", "TIMEOUT=1", "COMMENT=#", "CHAIN=NONE.SYS", "GOTO NOWHERE", "RETURN", "[COMMON]", "!BREAK=ON",
];
// prettier-ignore
const NOISE = [
  "", " ", "\t", "REM FILES=50", "rem", "REMARK", "; FILES=50", ";", "NONSENSE", "NONSENSE=1", "=", "=5", "FILE=50", "FILESX=50",
  "DEVICE", "DEVICE=", "DEVICE=NONE.SYS", "DEVICE=NONE\\NONE.SYS", "DEVICE=Q:\\NONE.SYS", "INSTALL=NONE.COM", "INSTALL=",
  `REM ${"x".repeat(130)}`, `REM ${"x".repeat(245)} FILES=50`, `${"X".repeat(300)}=1`, "\u00e9=1", ":LABEL",
];
const MENU = ["[MENU]", "MENUITEM=ONE", "MENUITEM=TWO,Second", "MENUDEFAULT=TWO,0"];
const BAD_VALUES = ["", "X", "1X", "-1", "0x10", "99999999999", '"5"', "=5"];
const SEPARATORS = [" ", " = ", "\t", " =", "= ", "==", ",", ";", ":", ""];
const ENDINGS = [" ", "\t", " ;note", " REM note", " X", ","];
const NATIONS = `C:\\${Object.keys(COUNTRY_FILE)[0]}`;

/** Settings, well and badly formed, in any order. Each series has the next sound value of the main ones. */
export function settingLines(series: Series, { countryFile, isDos4 }: Survey): string[] {
  const lines = Object.entries(DIRECTIVES).flatMap(([name, [sound, odd]], index) => [
    ...(index < 3 || series.percent(60) ? [spell(series, name, series.next(sound))] : []),
    ...(series.percent(name === "SET" ? 60 : 22)
      ? [spell(series, name, series.pick(series.percent(70) ? odd : BAD_VALUES))]
      : []),
    ...(series.percent(name === "SET" ? 60 : 8) ? [spell(series, name, series.pick(sound))] : []),
  ]);
  lines.push(spell(series, "COUNTRY", countryOf(series, countryFile)));
  for (const list of [DIALECT, DIALECT, NOISE, NOISE, NOISE]) lines.push(series.pick(list));
  return withJumps(
    series,
    shuffled(
      series,
      lines.filter((line) => isDos4 || !/^\s*SWITCH/i.test(line)),
    ),
  );
}

/** Mostly plain. */
export function spell(random: Random, name: string, value: string): string {
  if (random.percent(65)) return `${name}=${value}`;
  return random.pick([
    `${name.toLowerCase()}=${value}`,
    `${name}=${value}`.toLowerCase(),
    `${random.pick([" ", "\t", "   "])}${name}=${value}`,
    `${name}${random.pick(SEPARATORS)}${value}`,
    `${name}${random.pick(SEPARATORS.slice(0, 5))}${value}`,
    `${name}=${value}${random.pick(ENDINGS)}`,
    `${name}=${value.replace(/^\d/, "0$&").replace(",", random.pick([" ", " , "]))}`,
  ]);
}

export function shuffled<Item>(random: Random, items: Item[]): Item[] {
  const left = [...items];
  return items.map(() => left.splice(random.below(left.length), 1)[0]!);
}

function countryOf(series: Series, file: string | undefined): string {
  const own = file === undefined ? NATIONS : `C:\\${file}`;
  const odd = series.pick(["999", "49,999", "1", "0", ",850", "49,,NONE.SYS", `33,,${NATIONS}`, "49,,C:\\CONFIG.SYS"]);
  return series.next([
    `49,,${own}`,
    "49",
    `044,850,${NATIONS}`,
    odd,
    `${series.pick([33, 44, 46, 81])},437,${own}`,
    `49,437,${NATIONS}`,
  ]);
}

/** DR DOS follows the jumps, and no order of them loops. The menus are those of MS-DOS 6 and of FreeDOS, and neither waits. */
function withJumps(random: Random, lines: string[]): string[] {
  const at = random.below(lines.length);
  return random.weighted([
    [6, lines],
    [1, lines.toSpliced(at, 1, "GOTO ON", lines[at]!, ":ON")],
    [1, ["GOSUB PART", ...lines.slice(1), "EXIT", ":PART", lines[0]!, "RETURN"]],
    [1, [...lines.slice(1), random.pick(["EXIT", "\x1a"]), lines[0]!]],
    [1, [...lines.slice(2), ...MENU, "[ONE]", lines[0]!, "[TWO]", "INCLUDE=PART", "[PART]", lines[1]!, "[COMMON]"]],
    [1, ["MENU Choose", "MENUDEFAULT=2,0", `1?${lines[0]!}`, `2?${lines[1]!}`, ...lines.slice(2)]],
  ]);
}
