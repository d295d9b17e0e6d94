import { onUse } from "../support/on-use.js";

export { formatUpgrade, type UpgradeReport } from "./report.js";

/** Brings a suite of any earlier release up to date. It needs no DOS image, and a second run changes nothing. */
export const upgradeSuite = onUse(async () => (await import("./upgrade.js")).upgradeSuite);
