import { readFileSync } from "node:fs";
import { packagePath } from "./paths.js";

interface PackageJson {
  version: string;
  description: string;
  engines: { node: string };
}

export function readPackageJson(): PackageJson {
  return JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as PackageJson;
}
