export const EXIT = {
  /** `diff`, `check`, `gate` and `loop` exit with this. */
  difference: 1,
  error: 2,
  /** `gate` and `loop` exit with this. */
  needsPerson: 3,
  /** The commands that pass on the DOS exit code use these two, as timeout(1) does. */
  notCompleted: 124,
  refused: 125,
} as const;

const PASS_ON_EXIT_CODE = ["run", "exec", "probe"];

/** The exit code of a command that could not do its job. */
export function errorCode(command: string | undefined): number {
  return PASS_ON_EXIT_CODE.includes(command ?? "") ? EXIT.refused : EXIT.error;
}
