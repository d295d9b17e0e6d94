import { cpSync, readFileSync } from "node:fs";
import { DEFAULTS } from "../src/contract/limits.js";
import type { Request } from "../src/contract/request.js";
import { packagePath } from "../src/support/paths.js";
import { checkWith, rebuiltDriver, record } from "./candidates.js";
import { unique } from "./command-line.js";
import { atMost, expectEqual, interleave, type Row } from "./measure.js";
import type { Setting } from "./setting.js";

const DRIVERS = {
  green: "jmp to_dos",
  /** Most probes make a file and close it. */
  red: "only ah, 3Eh\nfail 6",
  otherVerify: "only ah, 54h\nmov al, 1\niret",
};
const LONG_OUTPUT = `%include "probe.inc"\nmov bp, 3000\nagain: dos 54h\nshow "the verify flag", al, bp\ndec bp\njnz again`;
const MANY_CALLS = "org 100h\nmov si, 5000\nagain: mov ah, 19h\nint 21h\nmov ah, 30h\nint 21h\ndec si\njnz again\nret";

/** A kernel under development fails most of its cases, and its author asks for traces. */
export async function failing(setting: Setting): Promise<Row[]> {
  return [...(await redChecks(setting)), ...(await traces(setting))];
}

async function redChecks(setting: Setting): Promise<Row[]> {
  const { image, folder } = setting;
  const [catalogue, long] = [folder("catalogue"), folder("long", [["long.asm", LONG_OUTPUT]])];
  cpSync(packagePath("probes"), catalogue, { recursive: true });
  for (const suite of [catalogue, long]) await record(setting, suite);

  const check = (suite: string, candidate: keyof typeof DRIVERS | { image: string }, isGreen: boolean) => {
    const rebuild =
      typeof candidate === "string" ? rebuiltDriver(setting, DRIVERS[candidate]) : async () => candidate.image;
    return async () => expectEqual("A green check", (await checkWith(setting, suite, rebuild)).ok, isGreen);
  };
  const ROUNDS = { rounds: 3 };
  const planted = await interleave(
    { green: check(catalogue, "green", true), red: check(catalogue, "red", false) },
    ROUNDS,
  );
  const output = await interleave(
    { green: check(long, "green", true), red: check(long, "otherVerify", false) },
    ROUNDS,
  );
  const rows = [
    atMost(
      "`check` of the catalogue with a driver that fails every close, against a harmless one",
      planted.red,
      planted.green,
      1.5,
    ),
    atMost(
      "`check` of a case whose 3,000 lines all differ, against the same when it passes",
      output.red,
      output.green,
      1.5,
    ),
  ];
  if (image === DEFAULTS.image) return rows;
  const other = await interleave(
    { green: check(catalogue, { image }, true), red: check(catalogue, { image: DEFAULTS.image }, false) },
    ROUNDS,
  );
  return [
    ...rows,
    atMost(
      "`check` of the catalogue with FreeDOS as the candidate, against the reference itself",
      other.red,
      other.green,
      1.5,
    ),
  ];
}

async function traces({ oracle, image }: Setting): Promise<Row[]> {
  const sources = {
    "`rename.asm`": readFileSync(packagePath("probes", "rename.asm"), "utf8"),
    "10,000 calls": MANY_CALLS,
  };
  const rows: Row[] = [];
  for (const [name, source] of Object.entries(sources)) {
    const ask = (trace: Request["trace"]) => async () => {
      const transcript = await oracle.run({ image, source: `${source}\n; ${unique()}\n`, trace });
      expectEqual("A trace", Boolean(transcript.trace?.length), true);
    };
    const works = { plain: ask(true), detailed: ask({ interrupts: [0x21] }) };
    const { plain, detailed } = await interleave(works, { rounds: 6, warmUp: 3, burst: 4 });
    rows.push(atMost(`a detailed trace of ${name} from source, against a plain one`, detailed, plain, 2));
  }
  return rows;
}
