import { readFile } from "node:fs/promises";
import { ResourceTemplate, type McpServer, type ReadResourceResult } from "@modelcontextprotocol/server";
import { packagePath } from "../support/paths.js";
import { CATALOGUE_URI, PAGES } from "./guidance.js";
import { optionsSchema } from "./listing.js";
import { OPTIONS_URI } from "./options.js";
import type { Tool } from "./tool.js";

const MARKDOWN = "text/markdown";

interface About {
  title: string;
  description: string;
  mimeType: string;
}

const ABOUT = {
  options: {
    title: "The rare arguments",
    description: "The JSON Schema of options, for run_commands, run_program, run_probe and compare.",
    mimeType: "application/json",
  },
  catalogue: {
    title: "The catalogue",
    description: "Questions whose answers were measured on FreeDOS, DR DOS 6.0 and MS-DOS 6.22, one a line.",
    mimeType: MARKDOWN,
  },
  entry: {
    title: "An entry of the catalogue",
    description: "One question's probe, and each system's answer.",
    mimeType: MARKDOWN,
  },
};

export function registerResources(server: McpServer, tools: Tool[]): void {
  function register(name: string, uri: string, about: About, read: () => Promise<string>): void {
    server.registerResource(name, uri, about, async () => contentsOf(uri, about, await read()));
  }

  for (const { name, uri, file, ...about } of PAGES) {
    register(name, uri, { ...about, mimeType: MARKDOWN }, () => readFile(packagePath("docs", file), "utf8"));
  }
  register("options", OPTIONS_URI, ABOUT.options, async () => JSON.stringify(optionsSchema(tools)));
  register("catalogue", CATALOGUE_URI, ABOUT.catalogue, async () => (await import("./catalogue.js")).catalogueIndex());
  const entries = new ResourceTemplate(`${CATALOGUE_URI}/{+name}`, { list: undefined });
  server.registerResource("catalogue-entry", entries, ABOUT.entry, async ({ href }, { name }) =>
    contentsOf(href, ABOUT.entry, (await import("./catalogue.js")).catalogueEntry(href, String(name))),
  );
}

function contentsOf(uri: string, { mimeType }: About, text: string): ReadResourceResult {
  return { contents: [{ uri, mimeType, text }] };
}
