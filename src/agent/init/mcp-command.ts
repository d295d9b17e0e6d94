import { PROGRAM } from "./hook-command.js";

/**
 * A command for `.mcp.json` that is the same on every system. A client starts it with no shell, and on Windows both
 * `npx` and `dos-oracle` are `.cmd` files that need one. So it is Node, which has the system's own shell find the
 * program: in `node_modules` here or above, or else on the PATH. Failing those it runs the `clone`, if that is there.
 */
export function mcpCommand(flags: string[], clone?: string): { command: string; args: string[] } {
  const fromClone = [
    `const clone=module.paths.map(d=>path.resolve(d,'..',${JSON.stringify(clone)})).find(fs.existsSync)`,
    "if(clone&&!env.PATH.split(path.delimiter).some(d=>fs.existsSync(path.join(d,line[0]))))line[0]='node '+q(clone)",
  ];
  const script = [
    `const {env,argv}=process,q=JSON.stringify,line=['${PROGRAM}',...argv.slice(1).map(a=>q(a))]`,
    "env.PATH=[...module.paths.map(d=>path.join(d,'.bin')),env.PATH].join(path.delimiter)",
    ...(clone === undefined ? [] : fromClone),
    "process.exit(child_process.spawnSync(line.join(' '),{shell:true,stdio:'inherit'}).status??1)",
  ];
  return { command: "node", args: ["-e", script.join(";"), "mcp", ...flags] };
}
