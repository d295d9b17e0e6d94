// Fails if files of src/ import each other in a circle. Imports of types and lazy imports count too.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";

const folder = process.argv[2] ?? "src";
const files = new Set(ts.sys.readDirectory(folder, [".ts"]).map((file) => posix.normalize(file)));
const visited = new Set<string>();

for (const file of files) visit(file, []);

/** `importers` are the files that led here, each importing the next. */
function visit(file: string, importers: string[]): void {
  if (importers.includes(file)) {
    console.error(`Import cycle: ${[...importers.slice(importers.indexOf(file)), file].join(" -> ")}`);
    process.exitCode = 1;
  }
  if (visited.has(file)) return;
  visited.add(file);
  for (const imported of importsOf(file)) visit(imported, [...importers, file]);
}

function importsOf(file: string): string[] {
  const names = ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.map(({ fileName }) => fileName);
  const paths = names.map((name) => posix.join(posix.dirname(file), name.replace(/\.js$/, ".ts")));
  return [...new Set(paths)].filter((path) => files.has(path));
}
