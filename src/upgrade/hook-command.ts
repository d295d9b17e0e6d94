/** How the hook commands of earlier releases started the gate. */
const STARTS = [
  /^("\$CLAUDE_PROJECT_DIR"\/node_modules\/\.bin\/)?dos-oracle(?= gate )/,
  /^node .*[\\/]dist[\\/]cli\.js'?(?= gate )/,
  /^p=dos-oracle; for d in .*; done; "\$p"(?= gate )/,
];
/** How those of 0.2.0 ended. */
const END =
  ' || { [ $? = 2 ] || echo "The gate did not run. Install dos-oracle here, as with npm install." >&2; exit 2; }';

/** A hook's command without what an earlier release put around the gate. `findProgram` is how one starts today. */
export function unwrapReleasedHook(command: string, findProgram: string): string {
  const bare = command.endsWith(END) ? command.slice(0, -END.length) : command;
  const start = STARTS.find((one) => one.test(bare));
  return start ? bare.replace(start, () => findProgram) : bare;
}
