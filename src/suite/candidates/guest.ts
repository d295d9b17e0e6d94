import { statSync } from "node:fs";
import { resolve } from "node:path";
import { showLine } from "../../report/output-text.js";
import { OracleError, refusal } from "../../contract/errors.js";
import { isLocal, type CallOptions, type Oracle, type RunBatch } from "../../contract/oracle.js";
import type { Request } from "../../contract/request.js";
import type { Transcript } from "../../contract/transcript.js";
import { onHost } from "../../host/files.js";
import { shortPostMortem } from "../../report/stop-text.js";
import type { DiskCandidate, ImageCandidate } from "../config.js";
import { SURVEY } from "../coverage-boots.js";
import { asCaseError } from "../errors.js";
import { openBootDisk } from "./boot-disk.js";
import { readBootFiles, withBootFiles, type BootFiles } from "./boot-files.js";
import { createBootGate } from "./boot-once.js";
import type { Candidate, CandidateReply } from "./candidate.js";
import { readGuestKeys } from "./guest-keys.js";
import { OwnFiles } from "./own-files.js";

const BOOT_LINES = 5;

/** What runs a guest's requests: an oracle, or one disk on it. */
type Target = Pick<Oracle, "run" | "runBatch">;

/** An image of the store, with the candidate's boot files on it. */
export function openImageCandidate(oracle: Oracle, folder: string, config: ImageCandidate): Candidate {
  const boot = readBootFiles(folder, config);
  const withKeys = readGuestKeys(folder, config);
  const adapt = (request: Request): Request => ({ ...withKeys(withBootFiles(request, boot)), image: config.image });
  return guestCandidate(oracle, adapt, new OwnFiles(boot, config.launch));
}

/** The same, with boot files that a caller has sent. */
export function openBootFilesCandidate(oracle: Target, boot: BootFiles): Candidate {
  const adapt = (request: Request): Request => ({ ...withBootFiles(request, boot), image: boot.image });
  return guestCandidate(oracle, adapt, new OwnFiles(boot));
}

/** A disk image of this host. */
export async function openDiskCandidate(oracle: Oracle, folder: string, config: DiskCandidate): Promise<Candidate> {
  if (!isLocal(oracle)) {
    throw refusal('A server cannot boot a candidate that is a "disk" of this host. Check without a server.');
  }
  const path = resolve(folder, config.disk);
  // A missing disk is an error in the set-up; one that is there and cannot boot is a difference.
  onHost("read", path, () => statSync(path));
  const withKeys = readGuestKeys(folder, config);
  try {
    return guestCandidate(await openBootDisk(oracle, path), withKeys);
  } catch (error) {
    if (!(error instanceof OracleError) || error.code !== "invalid-image") throw error;
    const reply = { status: "does-not-boot", reason: error.message } as const;
    return { canTrace: false, ask: async () => reply };
  }
}

/** `adapt` makes the reference's request the candidate's. */
function guestCandidate(target: Target, adapt: (request: Request) => Request, own?: OwnFiles): Candidate {
  const withSystem = (call?: CallOptions): CallOptions => ({ ...call, system: adapt(SURVEY) });
  const afterFirstBoot = createBootGate();
  return {
    canTrace: true,
    askBatch: withoutRefusals(async (request, batch, call) => target.runBatch(adapt(request), batch, withSystem(call))),
    async ask({ request, call, transcript: reference }) {
      const transcript = await afterFirstBoot(request, async () =>
        withoutUnnamedCode(await target.run(adapt(request), call.marks ? withSystem(call) : call)),
      ).catch(asCaseError);
      if (transcript instanceof OracleError) return { status: "cannot-be-asked", reason: transcript.message };
      const reply = replyOf(transcript, reference);
      if (reply.status === "does-not-boot" || call.experiment) return reply;
      own?.add(transcript);
      const reason = await own?.whyBypassed(request, transcript, (plain) =>
        target.run(adapt(plain), { signal: call.signal }),
      );
      return reason ? { status: "unused", reason } : reply;
    },
    whyUnused: (run) => own?.whyUnused(run),
    bootUse: () => own?.use(),
  };
}

/** Code that has no name may be the reference's own, as under a driver or beside its shell, so no report lists it. */
function withoutUnnamedCode(transcript: Transcript): Transcript {
  const { postMortem } = transcript;
  if (!postMortem || postMortem.symbol || postMortem.source) return transcript;
  return { ...transcript, postMortem: { ...postMortem, code: [] } };
}

/** A request that is refused is asked again by itself, and the reason is given then. */
function withoutRefusals(runBatch: RunBatch): RunBatch {
  return async (...args) => {
    const answers = await runBatch(...args).catch(asCaseError);
    return answers instanceof OracleError ? [] : answers;
  };
}

function replyOf(transcript: Transcript, reference: Transcript): CandidateReply {
  const { steps, postMortem, caveats, bootOutput, detail = "" } = transcript;
  const isNew = ({ code }: { code: string }): boolean => !reference.caveats.some((other) => other.code === code);
  const noShell = caveats.find(({ code }) => code === "no-shell");
  if (noShell && isNew(noShell)) return { status: "cannot-be-asked", reason: noShell.message, transcript };
  // A file that the case should have deleted is missing from a wrecked disk too.
  const damage = caveats.find((caveat) => caveat.code === "damaged-disk" && isNew(caveat));
  if (damage && transcript.digest === reference.digest) {
    return { status: "cannot-be-asked", reason: damage.message, transcript };
  }
  const notes = [
    ...(postMortem ? shortPostMortem(postMortem) : []),
    ...caveats.filter(isNew).map(({ code, message }) => `Caveat ${code}: ${message}`),
  ];
  // A case may be about a boot that fails, on the reference too.
  if (steps.length > 0 || reference.steps.length === 0) {
    return { status: "answered", answer: transcript, transcript, notes: notes.join("\n") };
  }
  const lastLines = bootOutput.trimEnd().split("\n").slice(-BOOT_LINES).map(showLine);
  return {
    status: "does-not-boot",
    reason: detail,
    transcript,
    notes: [...(bootOutput.trim() ? ["The end of bootOutput:", ...lastLines] : []), ...notes].join("\n"),
  };
}
