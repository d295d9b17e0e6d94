import { titleOf, type SetName } from "./find.js";

/** The user's files of one set, as main.ts found them. */
export function filesOf(name: SetName): string[] {
  const found = process.env.DOS_ORACLE_MEDIA;
  if (!found) throw new Error("Run these tests with: npm run test:media -- <folder>");
  const files = (JSON.parse(found) as Record<SetName, string[]>)[name];
  if (files.length > 0) return files;
  throw new Error(`The folder lacks ${titleOf(name)}. Add its install disks, in any format that image import reads.`);
}
