import { invalidImage, type OracleError } from "../contract/errors.js";
import { identifyDos } from "../session/launch/identify.js";
import type { BuiltImage } from "./build.js";
import { withImage, type ImportChoices } from "./sources.js";
import type { StoreFolder } from "./store/store-folder.js";
import { addImage, checkReplaceable } from "./store/changes.js";

/** Emulated time enough for a boot sector to say what it lacks. Some then spin, and would for a minute. */
const DOUBTFUL_BOOT_MS = 250;

/** Builds the image, boots it, and only then stores it. */
export async function importImage(
  store: StoreFolder,
  name: string,
  files: string[],
  options: ImportChoices,
): Promise<void> {
  checkReplaceable(store, name, options.force);
  await withImage(files, options, async (image) => {
    if (image.refusal) throw invalidImage(image.refusal);
    options.onProgress?.("Booting it");
    const boot = identifyDos(image.device, image.geometry, image.doubt ? DOUBTFUL_BOOT_MS : undefined);
    if (!boot.booted) throw doesNotBoot(files, image, boot);
    await addImage(store, name, image, boot.version, options);
  });
}

function doesNotBoot(files: string[], { doubt }: BuiltImage, boot: { cause: string; screen: string[] }): OracleError {
  const advice = doubt ?? "If a start-up file is in the way, replace it with --config-sys or --autoexec.";
  return invalidImage(
    `${files.join(", ")} did not boot to a prompt, and nothing was stored. ${boot.cause} ${advice} ${screenReport(boot.screen)}`,
  );
}

/** The screen of a boot that failed, for an error. */
export function screenReport(screen: string[]): string {
  const lines = screen.map((line) => line.trimEnd()).filter((line) => line !== "");
  return lines.length > 0 ? ["Its screen:", ...lines.map((line) => `  | ${line}`)].join("\n") : "Its screen was empty.";
}
