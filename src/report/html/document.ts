import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { PageData } from "../../contract/page.js";
import { packagePath } from "../../support/paths.js";

/**
 * One file with the page's program, its style and its data. No text of the user's or the guest's is ever markup, and
 * the policy lets the page run nothing else and load nothing at all.
 */
export function htmlDocument(data: PageData, packs: unknown[]): string {
  const [script, style] = ["main.js", "main.css"].map((name) =>
    readFileSync(packagePath("dist", "page", name), "utf8"),
  );
  const policy = `default-src 'none'; img-src data:; script-src ${allow(script!)}; style-src ${allow(style!)}; base-uri 'none'; form-action 'none'`;
  const packed = packs.map((pack, index) => {
    return `<script type="application/gzip" id="pack-${index}">${gzipSync(JSON.stringify(pack)).toString("base64")}</script>`;
  });
  return [
    "<!doctype html>",
    '<html lang="en">',
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    "<title>dos-oracle</title>",
    '<link rel="icon" href="data:,">',
    `<style>${style}</style>`,
    '<div id="page"><noscript>This report needs JavaScript.</noscript></div>',
    `<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`,
    ...packed,
    `<script>${script}</script>`,
    "</html>\n",
  ].join("\n");
}

function allow(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
