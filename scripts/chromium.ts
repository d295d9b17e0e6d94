import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

/** Starts the system's own Chromium, with no window. */
export function launchChromium(): Promise<Browser> {
  const places = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = places.find((path) => existsSync(path));
  if (!executablePath) throw new Error("There is no chromium on the PATH. On Debian: apt-get install chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
