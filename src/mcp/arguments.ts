import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Subject } from "../contract/keys/define.js";
import { keysFor } from "../contract/keys/index.js";
import { requestShape } from "../contract/request.js";
import { OPTIONS } from "./options.js";
import { viewShape } from "./view.js";

export const SUBJECTS = ["commands", "program", "source"] as const;

export const suiteArgument = z.string().min(1).describe("The suite's folder, which holds its oracle.json.");
export const caseArgument = z.string().min(1).describe("The case's path in the suite, as check_suite prints it.");
export const filterArgument = z.string().optional().describe("Only the cases with this in their path.");

/** The arguments of a tool that runs one of `subjects`, beside those and `image`. */
export function otherArguments(...subjects: Subject[]): z.ZodRawShape {
  const names = keysFor(subjects).flatMap(([name]) => (["image", ...SUBJECTS].includes(name) ? [] : [name]));
  return { ...Object.fromEntries(names.map((name) => [name, requestShape[name]])), ...viewShape };
}

export function required(schema: z.ZodOptional<z.ZodType>): z.ZodType {
  return schema.unwrap().describe(schema.description ?? "");
}

/**
 * What the SDK validates a call with, and lists as `listed`. The values of request keys pass unchecked: the oracle
 * checks those, with the same limits and errors as for any other caller.
 */
export function sdkSchema(shape: z.ZodRawShape, listed: Record<string, unknown>): StandardSchemaWithJSON {
  const own = Object.entries(shape).map(([name, schema]) => {
    if (!(name in requestShape)) return [name, schema];
    const isRequired = !(schema instanceof z.ZodOptional);
    return [name, isRequired ? z.custom((value) => value !== undefined, "is required") : z.unknown().optional()];
  });
  const flat = z.strictObject(Object.fromEntries(own), {
    error: (issue) => (issue.code === "unrecognized_keys" ? unknownArgument(issue.keys, shape) : undefined),
  });
  const { validate } = z.preprocess(spreadOptions, flat)["~standard"];
  return {
    "~standard": {
      version: 1,
      vendor: "dos-oracle",
      validate,
      jsonSchema: { input: () => listed, output: () => listed },
    },
  };
}

/** An argument means the same in `options` as beside it. */
function spreadOptions(input: unknown, context: z.RefinementCtx): unknown {
  const { [OPTIONS]: options = {}, ...others } = Object(input) as Record<string, unknown>;
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    context.addIssue(`"${OPTIONS}" must be an object, such as { "screen": true }.`);
    return others;
  }
  const twice = Object.keys(options).find((name) => Object.hasOwn(others, name));
  if (twice) context.addIssue(`"${twice.slice(0, 80)}" is both in "${OPTIONS}" and beside it. Give it once.`);
  return { ...others, ...options };
}

function unknownArgument(names: string[], shape: z.ZodRawShape): string {
  const isAsking = SUBJECTS.some((subject) => subject in shape);
  if (isAsking && names.includes("suite")) return '"suite" works on stdio only: a server on the network reads no file.';
  if (names.includes("path") && ("source" in shape || "program" in shape)) {
    return '"path" works on stdio only: a server on the network reads no file. Send its content instead.';
  }
  return `The key "${names[0]?.slice(0, 80)}" is unknown. The keys are: ${Object.keys(shape).join(", ") || "none"}.`;
}
