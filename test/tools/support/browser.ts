import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../../scripts/chromium.js";

const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens a file. The test fails if the page then loads anything, logs an error or opens a dialog. */
export async function open(file: string, { hash = "", width = 1280 } = {}): Promise<Page> {
  const url = pathToFileURL(resolve(file)).href;
  const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
  const faults: string[] = [];
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("dialog", (dialog) => void (faults.push(dialog.message()), dialog.dismiss()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url + hash);
  return page;
}

/** Waits for the elements of a selector to have these texts. */
export function textsOf(page: Page, selector: string) {
  return expect.poll(() => page.locator(selector).allTextContents(), { timeout: 20_000 });
}
