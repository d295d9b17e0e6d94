import { actionsOf } from "../../contract/input.js";
import { win32 } from "node:path";
import type { Launch } from "../../contract/keys/launch.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { bytesOfBootFile, loadingCommand, mayBeCode, roleOfBootFile, type BootFileRole } from "./boot-file-role.js";
import { CONFIG_SYS, type BootFiles } from "./boot-files.js";

/** These skip lines of CONFIG.SYS. FreeDOS reads a driver even so, and only the key shows that it has not run. */
const SKIP_KEY = /\bF[58]$/i;

/** Which of a candidate's boot files its runs have read. */
export class BootFileUse {
  readonly #boot: BootFiles;
  readonly #launch: Launch;
  readonly #readByAny = new Set<string>();
  readonly #bootedByAny = new Set<string>();
  /** Undefined until a run has got past its boot. */
  #bootedByAll: string[] | undefined;
  #hasReferenceDisks = false;
  #hasSkipKey = false;

  constructor(boot: BootFiles, launch: Launch) {
    this.#boot = boot;
    this.#launch = launch;
  }

  /** Takes a run that got past its boot, with its request and the reference's answer to that. */
  add({ filesRead, filesReadByBoot: booted, provenance }: Transcript, request: Request, reference: Transcript): void {
    this.#hasSkipKey ||= actionsOf(request.bootInput).some(
      (action) => action.kind === "key" && SKIP_KEY.test(action.key),
    );
    if (!filesRead || !booted) return;
    this.#hasReferenceDisks = provenance.imageSha256 === reference.provenance.imageSha256;
    for (const path of filesRead) this.#readByAny.add(path);
    for (const path of booted) this.#bootedByAny.add(path);
    this.#bootedByAll = this.#bootedByAll?.filter((path) => booted.includes(path)) ?? booted;
  }

  whyUnused(): string | undefined {
    const unread = this.#unread().filter((path) => this.#mustRun(path));
    const [first] = unread;
    if (first === undefined) return undefined;
    const booted = (this.#bootedByAll ?? []).filter((path) => this.#roleOf(path) !== "other");
    const boots = booted.length > 0 ? listWithAnd(booted) : listWithAnd(this.#bootedByAll ?? []) || "no file";
    return `${neverRead(unread)}: "${this.#boot.image}" boots ${boots}. ${this.#adviceFor(first, booted)}`;
  }

  warnings(): string[] {
    // Nothing of an empty file can be read.
    const unread = this.#unread().filter(
      (path) => !this.#mustRun(path) && bytesOfBootFile(this.#boot, path).length > 0,
    );
    // A case may load one, or only copy it.
    const late = this.#code().filter((path) => this.#readByAny.has(path) && !this.#bootedByAny.has(path));
    const readLate = late.filter((path) => this.#roleOf(path) !== "kernel");
    const loaded = this.#code().filter((path) => loadingCommand(this.#boot, path) && this.#bootedByAny.has(path));
    const skipped = loaded.filter((path) => this.#hasSkipKey || !this.#bootedByAll?.includes(path));
    return [
      ...(unread.length > 0 ? [`Of the candidate's boot files, ${neverRead(unread)}.`] : []),
      ...readLate.map((path) => `No boot loaded ${path}. A case read it, and the others have not tested it.`),
      ...skipped.map(describeSkipped),
    ];
  }

  #unread(): string[] {
    const { files, configSys } = this.#boot;
    const bootedByAll = this.#bootedByAll;
    if (!bootedByAll) return [];
    // A kernel that is read after the boot is data. A driver may be loaded by only some cases.
    const isRead = (path: string): boolean =>
      this.#roleOf(path) === "kernel" ? bootedByAll.includes(path) : this.#readByAny.has(path);
    return [...Object.keys(files), ...(configSys ? [CONFIG_SYS] : [])].filter((path) => !isRead(path));
  }

  #mustRun(path: string): boolean {
    const role = this.#roleOf(path);
    if (role === "other") return this.#isOnlyReference() && mayBeCode(this.#boot, path);
    if (role !== "shell") return !this.#isSpare(path);
    // The other launches need no shell, so one may lie unused beside the kernel or the driver under test.
    return this.#launch === "shell" || this.#code().every((other) => this.#roleOf(other) === "shell");
  }

  /** Whether the reference has been compared with itself, as it is when a kernel has a name that no DOS boots. */
  #isOnlyReference(): boolean {
    const isTested = [...this.#readByAny].some((path) => mayBeCode(this.#boot, path));
    // A kernel, shell or driver has either been tested, or is the surer cause to name.
    return this.#hasReferenceDisks && !isTested && this.#code().length === 0;
  }

  /** A whole DOS comes with files that nothing loads. No file of the image's has run in the place of such a one. */
  #isSpare(path: string): boolean {
    const kernels = [...this.#bootedByAny].filter((other) => this.#roleOf(other) === "kernel");
    const hasOwnKernel = kernels.length > 0 && kernels.every((kernel) => kernel in this.#boot.files);
    const hasNamesake = [...this.#readByAny].some((other) => win32.basename(other) === win32.basename(path));
    return hasOwnKernel && !hasNamesake && !loadingCommand(this.#boot, path);
  }

  /** The candidate's kernels, shells and drivers. */
  #code(): string[] {
    return Object.keys(this.#boot.files).filter((path) => this.#roleOf(path) !== "other");
  }

  #roleOf(path: string): BootFileRole {
    return roleOfBootFile(this.#boot, path);
  }

  #adviceFor(path: string, booted: string[]): string {
    if (this.#launch === "as-shell" && this.#roleOf(path) === "shell") {
      return 'Under "as-shell" each case takes the place of the shell. To test yours, leave "launch" out.';
    }
    const namesake = booted.find((other) => win32.basename(other) === win32.basename(path));
    if (namesake) return `Give yours as ${namesake}.`;
    const role = this.#roleOf(path);
    if (role === "shell" || role === "driver") {
      const line = `${role === "shell" ? "SHELL" : "DEVICE"}=C:\\${path}`;
      return `A CONFIG.SYS among the candidate's boot files must load it, as with ${line}`;
    }
    const kernels = booted.filter((other) => this.#roleOf(other) === "kernel");
    const names = kernels.length > 0 ? `the name ${kernels.join(" or ")}` : "the name that the image boots";
    if (role === "other") {
      return `Those are the reference's own, so nothing of yours is tested. If it is your kernel, give it ${names}.`;
    }
    return `Give your kernel ${names}${path === "KERNEL.SYS" ? ', or use "freedos"' : ""}.`;
  }
}

function describeSkipped(path: string): string {
  return (
    `The candidate's CONFIG.SYS loads ${path}, but a case may have booted without it, and not tested it. ` +
    'Look for one with "bootInput", such as F5, or with a "configSys" of its own.'
  );
}

function neverRead(paths: string[]): string {
  return `${listWithAnd(paths)} ${paths.length > 1 ? "were" : "was"} never read`;
}

function listWithAnd(names: string[]): string {
  return new Intl.ListFormat("en-GB").format(names);
}
