export const MIB = 1024 * 1024;

/** The limits of a request and of its answer. A request over one is refused with an error that names it. */
export const LIMITS = {
  sourceBytes: MIB,
  sourceFiles: 32,
  commands: 1000,
  listItems: 100_000,
  depth: 64,
  values: 500_000,
  commandLength: 126,
  inputKeys: 4 * MIB,
  bootKeys: 1000,
  fileBytes: 24 * MIB,
  files: 2000,
  rootFiles: 400,
  bodyBytes: 48 * MIB,
  configBytes: MIB,
  recordingBytes: 64 * MIB,
  imageBytes: 2048 * MIB,
  outputBytes: 4 * MIB,
  portBytes: 4 * MIB,
  collectBytes: 128 * MIB,
  diffBytes: 512 * MIB,
  traceEntries: 100_000,
  timeLimitMs: 3_600_000,
} as const;

export const DEFAULTS = {
  image: "freedos",
  clock: "1992-01-01T00:00:00",
  timeLimitMs: 10_000,
  loadSegment: 0x2000,
} as const;
