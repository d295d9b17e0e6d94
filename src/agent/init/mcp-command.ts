import { PROGRAM } from "./hook-command.js";

/**
 * A command for `.mcp.json` that is the same on every system. A client starts it with no shell, and on Windows both
 * `npx` and `dos-oracle` are `.cmd` files that need one. So it is Node, which has the system's own shell find the
 * program: in `node_modules` here or above, or else on the PATH. A `clone` comes first, wherever it exists.
 */
export function mcpCommand(flags: string[], clone?: string): { command: string; args: string[] } {
  const installed = `'${PROGRAM}'`;
  const cloned = `module.paths.map(d=>path.resolve(d,'..',${JSON.stringify(clone)})).find(fs.existsSync)`;
  const script = [
    "const {env,argv}=process,q=JSON.stringify",
    "env.PATH=[...module.paths.map(d=>path.join(d,'.bin')),env.PATH].join(path.delimiter)",
    ...(clone === undefined ? [] : [`const clone=${cloned}`]),
    `const line=[${clone === undefined ? installed : `clone?'node '+q(clone):${installed}`},...argv.slice(1).map(a=>q(a))]`,
    "process.exit(child_process.spawnSync(line.join(' '),{shell:true,stdio:'inherit'}).status??1)",
  ];
  return { command: "node", args: ["-e", script.join(";"), "mcp", ...flags] };
}
