/** How earlier releases started the server. Each way worked on only some systems. */
const RELEASED_START = /^((cmd \/c )?(npx --no-install )?dos-oracle|node .*[\\/]dist[\\/]cli\.js)$/;

/** The flags of an entry of `.mcp.json` that an earlier `init` wrote. Undefined for any other entry. */
export function flagsOfReleasedEntry({
  command,
  args = [],
}: {
  command?: string;
  args?: string[];
}): string[] | undefined {
  const at = args.indexOf("mcp");
  return at >= 0 && RELEASED_START.test([command, ...args.slice(0, at)].join(" ")) ? args.slice(at + 1) : undefined;
}
