import type { FunctionSpec } from "../../../../calls/table/types.js";

const lookingAt = (name: string, more: Partial<FunctionSpec> = {}): FunctionSpec => ({
  name,
  mayChange: ["AX", "BX", "CX", "DX", "SI", "DI", "BP", "ES"],
  ...more,
});

/** The routines of the areas that have a set-up, by label. Signatures hold their numbers. */
export const SETUP_ROUTINES: Record<string, [number: number, spec: FunctionSpec]> = {
  log_requests: [0x40, { name: "start of the driver's log", mayChange: ["AX"] }],
  fail_requests: [0x41, { name: "order to fail", mayChange: ["AX"] }],
  set_device_input: [0x42, { name: "order for input", mayChange: ["AX"] }],
  set_device_busy: [0x43, { name: "order to be busy", mayChange: ["AX"] }],
  change_media: [0x44, { name: "change of disk", mayChange: ["AX"] }],
  last_request: [0x45, lookingAt("request to the driver", { setsCarry: true })],
  count_files: [0x46, lookingAt("count of files", { results: { CX: "number" } })],
  find_variable: [0x47, lookingAt("environment", { setsCarry: true })],
  long_list_of_lists: [0x48, lookingAt("list of lists", { setsCarry: true })],
  ask_device: [0x49, lookingAt("character driver", { setsCarry: true })],
  ask_disk: [0x4a, lookingAt("block driver", { setsCarry: true })],
  ask_device_or_nul: [0x4b, lookingAt("new driver", { setsCarry: true })],
};
