import { build } from "esbuild";
import { packagePath } from "../../src/support/paths.js";

/** The libraries inside the report page. */
export const PAGE_LIBRARIES = ["preact", "diff"];

/** Bundles page/ into the script and the style that every report page holds. `licences` goes with them. */
export async function buildPage(licences: string): Promise<void> {
  await build({
    absWorkingDir: packagePath(),
    entryPoints: ["page/main.tsx", "page/main.css"],
    outdir: "dist/page",
    bundle: true,
    minify: true,
    target: "es2022",
    // A browser turns CRLF into LF before it takes the hash that the page's policy asks for.
    banner: { js: `/*\n${licences.replaceAll("\r", "")}*/` },
    logLevel: "warning",
  });
}
