import * as z from "zod";
import { refusal } from "../contract/errors.js";
import type { Subject } from "../contract/keys/define.js";
import { diffRequestSchema, requestShape } from "../contract/request.js";
import type { DiffRequest, Request } from "../contract/request.js";
import { programFromFile, questionFromFile, sourceFromFile } from "../host/question.js";
import { withHostFile } from "../host/source-names.js";
import { sourceWarnings } from "../host/source-warnings.js";
import { SUBJECTS, otherArguments, required } from "./arguments.js";
import { askedImages, askedSuite } from "./asked.js";
import { CLEAN_MACHINE, KIT_SUMMARY, KIT_URI } from "./guidance.js";
import { diffResult, transcriptResult } from "./results.js";
import { resolvePath, type ReadSubject } from "./subject.js";
import type { McpOptions, Tool } from "./tool.js";
import { splitView } from "./view.js";
import type { ViewArguments } from "./view.js";

type Input = Request & ViewArguments & { path?: string; suite?: string; saveImage?: string };

const suiteArgument = z
  .string()
  .min(1)
  .optional()
  .describe("In place of image: the folder of an oracle.json, to build and ask its candidate.");
const saveArgument = z.string().optional().describe("Store C: afterwards as a new image of this name.");
const commandsFirst = requestShape.commands.describe("Command lines to run first, such as SHARE or SUBST.");

/** The tools that put one question to DOS. */
export function questionTools(options: McpOptions): Tool[] {
  const { oracle, image: defaultImage, readsHost } = options;
  const host = options.readsHost ? options.oracle : undefined;
  const { commands, program, source } = requestShape;
  const image = requestShape.image.describe(`The DOS to ask, by its name in list_images. Default "${defaultImage}".`);

  const dos: z.ZodRawShape = { image, ...(host && { suite: suiteArgument }) };
  const { images } = diffRequestSchema.shape;

  /** `path` in place of `key` where host files can be read; elsewhere `key` is required. */
  function keyOrPath(key: "program" | "source", what: string): z.ZodRawShape {
    const schema = requestShape[key];
    return readsHost ? { [key]: schema, path: pathSchema(what) } : { [key]: required(schema) };
  }

  /** A call's arguments, parted into whom it asks, what it asks and how the answer is shown. */
  async function prepare(
    { suite, ...input }: Input,
    read: ReadSubject,
    subjects: readonly Subject[],
    signal: AbortSignal,
  ) {
    const [view, given] = splitView(input);
    const asked = host && suite !== undefined ? await askedSuite(host, suite, given, view) : askedImages(oracle);
    const readFile: ReadSubject = async (path, encoding) =>
      (await asked.requestOfFile(path, encoding)) ?? read(path, encoding);
    const request = await resolvePath(given, readFile, subjects);
    const warnings = view.json ? [] : await sourceWarnings(oracle, request, { signal });
    return { asked, context: { request, view, warnings } };
  }

  function runWith(read: ReadSubject, subject: Subject): Tool["call"] {
    return async (given: Input, signal) => {
      const { saveImage, ...input } = given;
      if (saveImage !== undefined && (!host || input.suite !== undefined))
        throw refusal(
          '"saveImage" is for a run on an image of this host. Leave it out, or ask on stdio with no "suite".',
        );
      const { asked, context } = await prepare(input, read, [subject], signal);
      const transcript = await asked.run(context.request, signal, saveImage);
      return transcriptResult(withHostFile(transcript, input.path), context);
    };
  }

  /** A suite's build is a command of this host. */
  function withBuild(tool: Tool): Tool {
    const call: Tool["call"] = async (input: Input, signal) => {
      if (input.suite === undefined) return tool.call(input, signal);
      const { afterBuild } = await import("../suite/build.js");
      return afterBuild(input.suite, () => tool.call(input, signal), signal);
    };
    return { ...tool, changesHost: true, call };
  }

  const tools: Tool[] = [
    {
      name: "run_commands",
      title: "Run DOS commands",
      description:
        "Types command lines at the prompt of a real DOS, and gives what each printed and its exit code. SET and CD " +
        "carry on to the next line. This asks the shell; to ask the kernel (INT 21h), use run_probe. " +
        CLEAN_MACHINE,
      shape: {
        commands: required(commands),
        ...dos,
        ...(host && { saveImage: saveArgument }),
        ...otherArguments("commands"),
      },
      asks: "run",
      call: runWith(questionFromFile, "commands"),
    },
    {
      name: "run_program",
      title: "Run a DOS program",
      description: `Runs a .COM, .EXE or .BAT on a real DOS, and gives its output and exit code. ${CLEAN_MACHINE}`,
      shape: {
        ...keyOrPath("program", "a .com, .exe or .bat"),
        commands: commandsFirst,
        ...dos,
        ...otherArguments("program"),
      },
      asks: "run",
      call: runWith(programFromFile, "program"),
    },
    {
      name: "run_probe",
      title: "Assemble and run a probe",
      description:
        "Assembles NASM source to a .COM, runs it on a real DOS, and gives its output and exit code. Use it to " +
        `measure what a DOS call does instead of recalling it. ${CLEAN_MACHINE}\n\n${KIT_SUMMARY}`,
      shape: {
        ...keyOrPath("source", "an .asm, whose includes are found beside it"),
        commands: commandsFirst,
        ...dos,
        ...otherArguments("source"),
      },
      asks: "run",
      call: runWith(sourceFromFile, "source"),
    },
    {
      name: "compare",
      title: "Compare images",
      description:
        "Puts one question (commands, a program, or NASM source) to two or more DOS images, and shows the " +
        "lines that differ, or the answer that they agree on. With trace it also shows the first DOS call whose " +
        `result differs. Source may include "probe.inc", whose macros are in ${KIT_URI}. ${CLEAN_MACHINE}`,
      shape: {
        ...(host
          ? {
              images: images.optional().describe(images.description ?? ""),
              suite: suiteArgument.describe("In place of images: compare this suite's reference and candidate."),
            }
          : { images }),
        commands: commandsFirst.describe("DOS command lines: the question itself, or to run before the program."),
        program,
        source,
        ...(readsHost && { path: pathSchema("an .asm, .com, .exe or .bat") }),
        ...otherArguments(...SUBJECTS),
      },
      asks: "diff",
      async call(input: Input, signal) {
        const { asked, context } = await prepare(input, questionFromFile, SUBJECTS, signal);
        const result = await asked.diff(context.request as DiffRequest, signal);
        const transcripts = result.transcripts.map((each) => withHostFile(each, input.path));
        return diffResult({ ...result, transcripts }, context);
      },
    },
  ];
  return readsHost ? tools.map(withBuild) : tools;
}

function pathSchema(what: string): z.ZodType {
  return z.string().min(1).optional().describe(`Or the host path of ${what}, best absolute.`);
}
