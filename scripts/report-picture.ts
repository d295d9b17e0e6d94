// Makes docs/report.png: the report page of the tutorial's kernel, with the score of each of its steps as the history.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execaNode } from "execa";
import { packagePath } from "../src/support/paths.js";
import { launchChromium } from "./chromium.js";

const STEPS = [3, 4, 5];
/** These folders of the catalogue join the tutorial's cases. */
const FOLDERS = ["attributes", "handles", "memory"];
/** The picture ends below so many, to leave the README's first screen room for its commands. */
const CAUSES = 3;
const VIEWPORT = { width: 1232, height: 1000 };

const project = mkdtempSync(join(tmpdir(), "dos-oracle-picture-"));
const cli = (...args: string[]) => execaNode(packagePath("dist", "cli.js"), args, { cwd: project, reject: false });
const browser = await launchChromium();
try {
  cpSync(packagePath("examples", "kernel"), project, { recursive: true });
  for (const folder of FOLDERS)
    cpSync(packagePath("probes", folder), join(project, "oracle", folder), { recursive: true });
  const config = join(project, "oracle", "oracle.json");
  writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, "utf8")), build: [] }));
  for (const step of STEPS) {
    await cli("build", `src/step${step}.asm`, "-o", "kernel.sys");
    const { stdout, stderr } = await cli("check", "oracle", "--history", "scores.json", "--html", "report.html");
    console.log(String(stdout || stderr).split("\n", 1)[0]);
  }
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(pathToFileURL(join(project, "report.html")).href);
  const lastRow = (await page
    .locator(".causes li")
    .nth(CAUSES - 1)
    .boundingBox())!;
  const clip = { x: 0, y: 0, width: VIEWPORT.width, height: lastRow.y + lastRow.height };
  await page.screenshot({ path: packagePath("docs", "report.png"), clip });
} finally {
  await browser.close();
  rmSync(project, { recursive: true });
}
