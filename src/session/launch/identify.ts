import type { BlockSource, Geometry } from "../../contract/block.js";
import { DEFAULTS } from "../../contract/limits.js";
import { standardPc } from "../../machine/description.js";
import { Machine } from "../../machine/machine.js";
import { decodeOutput } from "../../support/text.js";
import { isBootFailure, noBootSector } from "./booting.js";
import { bootToPrompt } from "./shell/boot.js";
import { CommandLine } from "./shell/command-line.js";
import { sessionAtPrompt } from "./shell/facts.js";
import { screenOf } from "../results/view.js";
import { TimeLimit } from "./time-limit.js";
import { verdictOf, type Verdict } from "../verdict.js";

/** `cause` is one or two sentences, with no advice. */
export type Identity = { booted: true; version: string } | { booted: false; cause: string; screen: string[] };

let spare: Machine | undefined;

/** Boots a hard disk, without changing it, and asks it its version. */
export function identifyDos(disk: BlockSource, geometry: Geometry, limitMs?: number): Identity {
  const machine = (spare ??= new Machine());
  const failed = ({ what }: Verdict): Identity => ({
    booted: false,
    cause: `${what}.`,
    screen: screenOf(machine).lines,
  });
  const facts = machine.powerOn(standardPc(disk, geometry)) ? bootToPrompt(machine, { limitMs }) : noBootSector();
  if (isBootFailure(facts)) return failed(facts.verdict);
  const session = sessionAtPrompt(machine, facts, []);
  const end = new CommandLine(session, facts, new TimeLimit(session, DEFAULTS.timeLimitMs)).enter("VER");
  if (end !== "prompt") return failed(verdictOf(session, { end, limitMs: DEFAULTS.timeLimitMs }));
  return { booted: true, version: decodeOutput(session.output.bytes()).trim().split("\n")[0]?.trim() ?? "" };
}
