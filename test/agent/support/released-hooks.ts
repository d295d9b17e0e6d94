/** The command that each release's init wrote for the suite `oracle`, in a project with an install of its own, or from a clone. */
export const RELEASED_HOOKS = {
  "0.1.0": '"$CLAUDE_PROJECT_DIR"/node_modules/.bin/dos-oracle gate "$CLAUDE_PROJECT_DIR"/oracle --hook claude',
  "0.2.0":
    'p=dos-oracle; for d in "$(git -C "$CLAUDE_PROJECT_DIR" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/.." "$CLAUDE_PROJECT_DIR"; do [ -x "$d/node_modules/.bin/dos-oracle" ] && p="$d/node_modules/.bin/dos-oracle"; done; "$p" gate "$CLAUDE_PROJECT_DIR"/oracle --hook claude || { [ $? = 2 ] || echo "The gate did not run. Install dos-oracle here, as with npm install." >&2; exit 2; }',
  "0.1.0 from a clone": 'node /home/me/dos-oracle/dist/cli.js gate "$CLAUDE_PROJECT_DIR"/oracle --hook claude',
  "0.2.0 from a clone": `node '/home/my name/dos-oracle/dist/cli.js' gate "$CLAUDE_PROJECT_DIR"/oracle --hook claude || { [ $? = 2 ] || echo "The gate did not run. Install dos-oracle here, as with npm install." >&2; exit 2; }`,
};
