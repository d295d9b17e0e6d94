import { BootFileTally, type BootUse } from "../../compare/unused-files.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { listNames } from "../../report/finding.js";
import { describeUnused } from "../../report/unused-text.js";
import { CONFIG_SYS, type BootFiles } from "./boot-files.js";

const BOOT_KEYS = ["configSys", "addConfigSys", "bootFiles", "bootInput"] as const;
/** MOV AX, 4C00h and INT 21h, which every candidate can be given. */
export const EXITS_AT_ONCE = { name: "CONTROL.COM", base64: Buffer.from("b8004ccd21", "hex").toString("base64") };

/** Whether a candidate's boot files have had a part in its answers. */
export class OwnFiles {
  readonly #paths: string[];
  readonly #launch: Request["launch"];
  readonly #tally: BootFileTally;
  #plainRun: Promise<Transcript> | undefined;

  constructor({ files, configSys }: BootFiles, launch?: Request["launch"]) {
    this.#paths = [...Object.keys(files), ...(configSys ? [CONFIG_SYS] : [])];
    this.#launch = launch;
    this.#tally = new BootFileTally(this.#paths);
  }

  add(transcript: Transcript): void {
    this.#tally.add(transcript);
  }

  use(): BootUse | undefined {
    return this.#tally.sum();
  }

  whyUnused(run: { isWhole: boolean }): string | undefined {
    const unused = this.#tally.findUnused(run);
    return unused && describeUnused(unused, this.#launch);
  }

  /** Says so if a request's own boot has left out all the code that the candidate's boot runs. `run` asks the candidate. */
  async whyBypassed(
    request: Request,
    transcript: Transcript,
    run: (request: Request) => Promise<Transcript>,
  ): Promise<string | undefined> {
    const keys = BOOT_KEYS.filter((key) => request[key] !== undefined).map((key) => `"${key}"`);
    if (keys.length === 0 || this.#codeRunIn(transcript).length > 0) return undefined;
    const skipped = this.#codeRunIn(await (this.#plainRun ??= run({ program: EXITS_AT_ONCE })));
    if (skipped.length === 0) return undefined;
    return (
      `With the case's ${keys.join(" and ")}, DOS boots without ${listNames(skipped)}, so none of your code ran. ` +
      "Change the case so that it does."
    );
  }

  #codeRunIn({ bootFileUse }: Transcript): string[] {
    return this.#paths.filter((path) => bootFileUse?.[path] === "ran");
  }
}
