/** What the assembler calls a request's `source`, in diagnostics. */
export const MAIN_FILE = "probe.asm";
/** The macro kit, which every source can include. */
export const KIT_FILE = "probe.inc";

/** The name on C: of the program that `source` becomes. */
export const PROBE = "PROBE.COM";
