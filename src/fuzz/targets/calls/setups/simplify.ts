import { isSourceFile, type FileContent } from "../../../../contract/content.js";
import type { Drive } from "../../../../contract/drives.js";
import { isCall, type Case, type Setup } from "../case.js";
import { routine } from "../functions.js";
import { numeral } from "../probe/syntax.js";
import { FILES_LINE } from "./config-lines.js";
import { ATTRIBUTE } from "./kit.js";

const PLAIN_SIZES = { floppy: "360K", hardDisk: "32M" };
const DEVICE_LINE = /^(character_device "[^"]+", |block_device )([\dA-F]+)h?(.*)/;
const DISK_KEYS = ["patches", "layout", "badSectors", "readOnly", "files"] as const;

/** Whether the case would ask about the system's own CONFIG.SYS, which the two sides need not share, without its set-up. */
export function needsSetup({ steps }: Case): boolean {
  return steps.some((step) => isCall(step) && step.fn === routine("count_files"));
}

/** The case with set-ups that are simpler in one respect, the boldest first. Most cost a boot on each side. */
export function* simplerSetups(testCase: Case): Generator<Case> {
  const { steps, setup } = testCase;
  for (const simpler of setup ? variantsOf(setup) : []) {
    const tidy = withoutUnused(simpler);
    if (needsSetup(testCase) && !tidy.addConfigSys?.startsWith(`${FILES_LINE}\n`)) continue;
    yield Object.keys(tidy).length > 0 ? { steps, setup: tidy } : { steps };
  }
}

function* variantsOf(setup: Setup): Generator<Setup> {
  const { addConfigSys, commands = [], drives = {}, bootFiles = {} } = setup;
  for (const key of ["commands", "drives", "addConfigSys"] as const) if (setup[key]) yield omit(setup, key);
  const lines = addConfigSys?.replace(/\n$/, "").split("\n") ?? [];
  const withLines = (some: string[]): Setup => ({ ...setup, addConfigSys: some.map((line) => `${line}\n`).join("") });
  const [first = "", ...rest] = lines;
  for (const fewer of first === FILES_LINE ? fewerOf(rest) : []) yield withLines([first, ...fewer]);
  for (const fewer of first === FILES_LINE ? [rest] : fewerOf(lines)) yield withLines(fewer);
  for (const fewer of fewerOf(commands)) yield { ...setup, commands: fewer };
  for (const name of Object.keys(drives)) yield { ...setup, drives: omit(drives, name) };
  for (const [name, drive] of Object.entries(drives)) {
    for (const simpler of drive ? simplerDisks(name, drive) : [])
      yield { ...setup, drives: { ...drives, [name]: simpler } };
  }
  for (const [name, file] of Object.entries(bootFiles)) {
    for (const simpler of simplerDrivers(file)) yield { ...setup, bootFiles: { ...bootFiles, [name]: simpler } };
  }
  for (const [index, line] of lines.entries()) {
    for (const plainer of plainerLines(line)) if (plainer !== line) yield withLines(lines.with(index, plainer));
  }
}

/** Without each half, and then, once few are left, without each item. */
function* fewerOf<Item>(items: Item[]): Generator<Item[]> {
  for (let size = Math.ceil(items.length / 2); size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let at = 0; at < items.length; at += size) yield items.toSpliced(at, size);
  }
}

function* simplerDisks(name: string, drive: Drive): Generator<Drive> {
  const { layout = {}, patches = [], size } = drive;
  const plain = name === "D" ? PLAIN_SIZES.hardDisk : PLAIN_SIZES.floppy;
  // A hard disk that is patched keeps its clusters, and one of single sectors would have too many without a count.
  const keepsClusters = name === "D" && patches.length > 0;
  for (const key of DISK_KEYS) if (drive[key] && !(key === "layout" && keepsClusters)) yield omit(drive, key);
  for (const key of ["logical", "fats", "reservedSectors", "rootEntries", "freeClusters", "clusters"] as const) {
    if (layout[key] !== undefined && (key !== "clusters" || (layout.clusterSectors !== 1 && !keepsClusters)))
      yield { ...drive, layout: omit(layout, key) };
  }
  if (patches.length > 1) for (const fewer of fewerOf(patches)) yield { ...drive, patches: fewer };
  if (size !== plain && !drive.layout && !drive.badSectors) yield { ...drive, size: plain };
}

/** Without a device, or with fewer bits in one's attributes. */
function* simplerDrivers(file: FileContent): Generator<FileContent> {
  const lines = isSourceFile(file) ? file.source.split("\n") : [];
  const devices = [...lines.keys()].filter((index) => DEVICE_LINE.test(lines[index]!));
  const withLines = (some: string[]): FileContent => ({ source: some.join("\n") });
  for (const kept of devices.length > 1 ? fewerOf(devices) : []) {
    yield withLines(lines.filter((_, index) => kept.includes(index) || !devices.includes(index)));
  }
  for (const index of devices) {
    const [, head = "", digits = "", tail = ""] = DEVICE_LINE.exec(lines[index]!)!;
    const attributes = parseInt(digits, 16);
    const bits = [...new Set(Object.values(ATTRIBUTE))].filter(
      (bit) => bit !== ATTRIBUTE.character && attributes & bit,
    );
    const withDevice = (value: number, rest: string): FileContent =>
      withLines(lines.with(index, head + numeral(value) + rest));
    if (tail !== "") yield withDevice(attributes, "");
    for (const fewer of fewerOf(bits))
      yield withDevice(
        fewer.reduce((all, bit) => all | bit, attributes & ATTRIBUTE.character),
        tail,
      );
  }
}

/** In the usual spelling, and a program without its arguments. */
function plainerLines(line: string): string[] {
  const [, name, value] = /^\s*([a-z]+)[\s=]+(.*?)\s*$/i.exec(line) ?? [];
  if (name === undefined || value === undefined || /^REM$/i.test(name)) return [];
  const plain = `${name.toUpperCase()}=${value}`;
  return [plain.replace(/(\.(SYS|COM))\W.*/i, "$1"), plain];
}

/** Leaves out empty keys, and the files that no line names. */
function withoutUnused(setup: Setup): Setup {
  const keep = (files: Setup["files"] = {}, lines: string): Setup["files"] =>
    Object.fromEntries(
      Object.entries(files).filter(([name]) => lines.toUpperCase().includes(name.replace(/\.COM$|\/.*/, ""))),
    );
  const whole = {
    ...setup,
    bootFiles: keep(setup.bootFiles, setup.addConfigSys ?? ""),
    files: keep(setup.files, setup.commands?.join() ?? ""),
  };
  return Object.fromEntries(Object.entries(whole).filter(([, value]) => Object.keys(value ?? {}).length > 0));
}

function omit<Whole extends object>(whole: Whole, key: keyof Whole): Whole {
  return Object.fromEntries(Object.entries(whole).filter(([name]) => name !== key)) as Whole;
}
