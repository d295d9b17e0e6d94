import { existsSync, statSync } from "node:fs";
import { extname } from "node:path";
import type { Command } from "commander";
import { refusal } from "../../contract/errors.js";
import { MIB } from "../../contract/limits.js";
import type { ImageStore, ImportOptions } from "../../contract/oracle.js";
import type { ImageInfo } from "../../contract/transcript.js";
import type { Store } from "../../images/store.js";
import { imageRows } from "../../report/image-rows.js";

const SHORT_HASH = 12;
const JSON_FLAG = ["--json", "print JSON"] as const;

interface ImportFlags {
  force?: boolean;
  configSys?: string;
  autoexec?: string;
  encoding?: string;
  json?: boolean;
}

export function register(program: Command): void {
  const image = program.command("image").description("import, list and export the systems that can be asked");

  withImportFlags(image.command("import"))
    .description("make an image of install floppies, a bootable floppy, a hard disk, or a kernel and a shell")
    .argument("<name>", "what to call it, such as drdos6")
    .argument("<file...>", "disk images or DOS files in any order, or folders or archives of them")
    .action(async (name: string, files: string[], flags: ImportFlags) => {
      checkNameIsNoDisk(name);
      const options = await importOptions(flags);
      await printImported(await (await store()).import(name, files, options), flags);
    });

  withImportFlags(image.command("fetch"))
    .description("download and import a free system; with no name, list them")
    .argument("[name]", "a system of the manifest, such as freedos14")
    .action(async (name: string | undefined, flags: ImportFlags) => {
      if (name === undefined) await printFreeSystems(flags);
      else await printImported(await (await store()).fetch(name, await importOptions(flags)), flags);
    });

  image
    .command("list")
    .description("list the images")
    .option(...JSON_FLAG)
    .action(async ({ json }: { json?: boolean }) => {
      const images = await store();
      for (const problem of images.problems()) process.stderr.write(`dos-oracle: ${problem}\n`);
      const list = await (json ? detailedStore((detailed) => detailed.list()) : images.list());
      const rows = list.map((info) => [
        info.name,
        mebibytes(info),
        info.imageSha256.slice(0, SHORT_HASH),
        info.version,
      ]);
      print(json ? toJson(list) : table([["NAME", "SIZE", "SHA-256", "VERSION"], ...rows]));
    });

  image
    .command("show")
    .description("describe an image: its version, free memory, drivers and utilities")
    .argument("<name>")
    .option(...JSON_FLAG)
    .action(async (name: string, { json }: { json?: boolean }) => {
      const images = await store();
      const { geometry } = images.resolve(name);
      const info = await detailedStore((detailed) => detailed.show(name));
      // The details are missing if the image cannot be asked, and damage is the cause that can be named.
      if (!info.drivers) images.verify(name);
      const rows = [
        ["name", info.builtIn ? `${info.name} (built in)` : info.name],
        ["version", info.version],
        ["sha256", info.imageSha256],
        [
          "disk",
          `${mebibytes(info)}, ${geometry.cylinders} cylinders, ${geometry.heads} heads, ${geometry.sectors} sectors`,
        ],
        ...imageRows(info),
      ];
      print(json ? toJson({ ...info, geometry }) : table(rows));
    });

  image
    .command("remove")
    .description("remove an image from the store")
    .argument("<name>")
    .action(async (name: string) => {
      await (await store()).remove(name);
      print(`Removed ${name}.`);
    });

  image
    .command("export")
    .description("write an image as a raw hard disk that boots in QEMU")
    .argument("<name>")
    .argument("<file>")
    .option("--force", "replace the file if it exists")
    .action(async (name: string, file: string, { force }: { force?: boolean }) => {
      await (await store()).export(name, file, { force });
      print(`Wrote ${name} to ${file}.`);
    });
}

function withImportFlags(command: Command): Command {
  return command
    .option("--force", "replace an image of the same name")
    .option("--config-sys <file>", "a host file to take the place of the disk's CONFIG.SYS")
    .option("--autoexec <file>", "a host file to take the place of the disk's AUTOEXEC.BAT")
    .option("--encoding <name>", "the encoding of those two files, such as cp437 (default: UTF-8)")
    .option(...JSON_FLAG);
}

/** With the name forgotten, the first disk would be taken for it, and the image made of the others. */
function checkNameIsNoDisk(name: string): void {
  if (!/^\.[a-z]/i.test(extname(name)) || !existsSync(name) || !statSync(name).isFile()) return;
  throw refusal(
    `"${name}" is a file, where the image's name belongs. Put a name first: dos-oracle image import <name> <file>...`,
  );
}

async function store(): Promise<Store> {
  const [{ openStore }, { userDirectories }] = await Promise.all([
    import("../../images/store.js"),
    import("../../support/paths.js"),
  ]);
  return openStore(userDirectories());
}

/** A store that also asks each image for its details, which takes a machine. */
async function detailedStore<Result>(use: (images: ImageStore) => Promise<Result>): Promise<Result> {
  const oracle = await (await import("../../oracle/create.js")).createOracle({ workers: 0, oneShot: true });
  return use(oracle.images).finally(() => oracle.close());
}

async function importOptions({ force, configSys, autoexec, encoding }: ImportFlags): Promise<ImportOptions> {
  const { textFromHost } = await import("../../host/content.js");
  return {
    force,
    configSys: configSys === undefined ? undefined : textFromHost(configSys, encoding),
    autoexecBat: autoexec === undefined ? undefined : textFromHost(autoexec, encoding),
    onProgress: (message) => process.stderr.write(`${message}\n`),
  };
}

async function printFreeSystems({ json }: ImportFlags): Promise<void> {
  const { readManifest } = await import("../../images/manifest.js");
  const systems = [...readManifest()].map(([name, system]) => ({ name, ...system }));
  print(json ? toJson(systems) : table(systems.map(({ name, description }) => [name, description])));
}

async function printImported({ name, version }: ImageInfo, { json }: ImportFlags): Promise<void> {
  if (json) print(toJson(await detailedStore((detailed) => detailed.show(name))));
  else print(`Imported ${name}: ${version}\nAsk it: dos-oracle run --image ${name} VER`);
}

function mebibytes({ bytes }: ImageInfo): string {
  return `${Math.round(bytes / MIB)} MiB`;
}

function table(rows: string[][]): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]!.length));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(width(column))).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}

function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2);
}

function print(text: string): void {
  process.stdout.write(`${text}\n`);
}
