import { describe } from "vitest";
import type { Oracle } from "../../src/contract/oracle.js";
import type { Request } from "../../src/contract/request.js";
import type { Transcript } from "../../src/contract/transcript.js";
import { commandTests } from "./commands.js";
import { debugTests } from "./debug.js";
import { determinismTests } from "./determinism.js";
import { driveTests } from "./drives.js";
import { effectTests } from "./effects.js";
import { fileTests } from "./files.js";
import { inputTests } from "./input.js";
import { inspectTests } from "./inspect.js";
import { keyboardTests } from "./keyboard.js";
import { launchTests } from "./launch.js";
import { outputTests } from "./output.js";
import { portTests } from "./ports.js";
import { postMortemTests } from "./post-mortem.js";
import { processTests, secondShellTests } from "./processes.js";
import { scriptTests } from "./scripts.js";
import { waitTests } from "./waits.js";

export type Ask = (request: Request) => Promise<Transcript>;

/** What must hold on every DOS. The image must be in the store at DOS_ORACLE_HOME by the time that the tests run. */
export function describeCore(oracle: Oracle, image: string): void {
  const ask: Ask = (request) => oracle.run({ image, ...request });
  describe("commands", () => commandTests(ask));
  describe("processes", () => processTests(ask));
  describe("a second shell", () => secondShellTests(ask));
  describe("launch", () => launchTests(ask));
  describe("output", () => outputTests(ask, oracle));
  describe("input", () => inputTests(ask));
  describe("keyboard", () => keyboardTests(ask));
  describe("waits", () => waitTests(ask));
  describe("scripts", () => scriptTests(ask));
  describe("ports", () => portTests(ask));
  describe("files", () => fileTests(ask));
  describe("drives", () => driveTests(ask));
  describe("post-mortem", () => postMortemTests(ask));
  describe("debug", () => debugTests(ask));
  describe("inspect", () => inspectTests(ask, image));
  describe("effects", () => effectTests(ask, oracle));
  describe("determinism", () => determinismTests(ask, oracle, image));
}
