import type { Command } from "commander";
import { createProgram } from "../../src/cli/program.js";
import { createServedOracle } from "../../src/http/served-oracle.js";
import { startServer } from "../../src/http/server.js";
import * as library from "../../src/index.js";
import { CLIENTS, overHttp, overStdio, type Target } from "../mcp/clients.js";

/** All that this build offers to programs, one fact a line, so that a release's list must be a part of it. */
export async function listSurface(): Promise<string[]> {
  const oracle = createServedOracle({ workers: 1 });
  const server = await startServer(oracle, { host: "127.0.0.1", port: 0 });
  try {
    const { paths, components } = await (await fetch(new URL("/openapi.json", server.url))).json();
    return [
      ...Object.entries(library).map(([name, value]) => `export ${typeof value} ${name}`),
      ...Object.keys(library.LIMITS).map((name) => `export LIMITS.${name}`),
      ...Object.entries(library.DEFAULTS).map(([name, value]) => `export DEFAULTS.${name} = ${value}`),
      ...Object.keys(oracle).map((name) => `oracle.${name}`),
      ...Object.keys(oracle.images).map((name) => `oracle.images.${name}`),
      ...createProgram().commands.flatMap((command) => flagsOf(command, "dos-oracle")),
      ...routesOf(paths, components?.schemas ?? {}),
      ...(await mcpSurface("stdio", overStdio())),
      ...(await mcpSurface("http", overHttp(server.url))),
    ].sort();
  } finally {
    await server.close();
    await oracle.close();
  }
}

function flagsOf(command: Command, parent: string): string[] {
  const name = `${parent} ${command.name()}`;
  const flags = command.options.flatMap(({ long, short, required }) =>
    [long, short].filter(Boolean).map((flag) => `${name} ${flag}${required ? " VALUE" : ""}`),
  );
  return [name, ...flags, ...command.commands.flatMap((child) => flagsOf(child, name))];
}

type Schema = { $ref?: string; properties?: object; items?: Schema };
type Body = { content?: Record<string, { schema?: Schema }> };
type Operation = { requestBody?: Body; responses: Record<string, Body> };

function routesOf(paths: Record<string, Record<string, Operation>>, schemas: Record<string, Schema>): string[] {
  const keysOf = (schema: Schema = {}): string[] => {
    if (schema.$ref) return keysOf(schemas[schema.$ref.split("/").at(-1)!]);
    return schema.items ? keysOf(schema.items) : Object.keys(schema.properties ?? {});
  };
  const describe = (lead: string, body: Body = {}) =>
    Object.entries(body.content ?? {}).flatMap(([type, { schema }]) => [
      `${lead} ${type}`,
      ...keysOf(schema).map((key) => `${lead} ${type} ${key}`),
    ]);
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { requestBody, responses }]) => {
      const route = `${method.toUpperCase()} ${path}`;
      return [route, ...describe(`${route} takes`, requestBody), ...describe(`${route} gives`, responses[200])];
    }),
  );
}

async function mcpSurface(transport: string, target: Target): Promise<string[]> {
  const { sdk, close } = await CLIENTS.current(target);
  try {
    const [{ tools }, { resources }, { prompts }] = [
      await sdk.listTools(),
      await sdk.listResources(),
      await sdk.listPrompts(),
    ];
    return [
      ...tools.flatMap(({ name, inputSchema }) => [
        `tool ${name}`,
        ...Object.keys(inputSchema.properties ?? {}).map((argument) => `tool ${name} ${argument}`),
      ]),
      ...resources.map(({ uri }) => `resource ${uri}`),
      ...prompts.map(({ name }) => `prompt ${name}`),
    ].map((line) => `mcp ${transport} ${line}`);
  } finally {
    await close();
  }
}
