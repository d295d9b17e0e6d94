import type { ImageInfo } from "../contract/transcript.js";

/** An image's origin, free memory, drivers and utilities, as labels and text, for the command line and for MCP. */
export function imageRows(image: ImageInfo): [label: string, text: string][] {
  const { savedFrom: run, freeMemoryBytes, drivers, utilities = {} } = image;
  const rows: [string, string][] = [];
  if (run) rows.push(["saved", `after request ${run.requestSha256} on ${run.image} (${run.imageSha256})`]);
  if (freeMemoryBytes !== undefined) {
    rows.push(["memory", `${freeMemoryBytes} bytes (${Math.floor(freeMemoryBytes / 1024)} KiB) free for a program`]);
  }
  if (drivers) rows.push(["drivers", drivers.join(" ") || "none"]);
  for (const [folder, names] of Object.entries(utilities)) rows.push(["utilities", `in ${folder}: ${names.join(" ")}`]);
  return rows;
}
