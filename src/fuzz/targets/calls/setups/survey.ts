import type { CallArea } from "../../../../contract/fuzz.js";
import type { Request } from "../../../../contract/request.js";
import type { Transcript } from "../../../../contract/transcript.js";
import type { Pair } from "../../pair.js";
import type { Reference } from "../../reference.js";
import { UTILITY_FILE, utilityLine } from "./kit.js";

/** What the systems have, as far as that decides which questions are fair. */
export interface Survey {
  /** Whether both are PCs, and have a shell to run commands. */
  canBoot: boolean;
  hasShell: boolean;
  hasShare: boolean;
  /** Whether the shell of both is C:\COMMAND.COM. */
  hasCommandCom?: boolean;
  /** Whether the reference is of DOS 4 or later. A cluster of 64 KB wrecks an older one, and DR DOS waits at SWITCHES. */
  isDos4: boolean;
  /** The path of a COUNTRY.SYS that both have. */
  countryFile?: string;
  /** The character devices of the reference that a driver of either side has brought or replaced. */
  devices: string[];
  /** The reference's drives after C:, each with its number from 1 and the last sectors that a word can number. */
  disks: { drive: number; sectorBytes: number; lastSector: number }[];
  /** The character devices that only the candidate has. */
  newDevices: string[];
  /** The letter of the first drive that only the candidate has. It would be that of the fuzzer's own RAM disk on the reference. */
  newDrive?: string;
  /** So many set-ups of each area, at most. */
  mostBoots?: number;
}

export const PLAIN_SYSTEMS: Survey = {
  canBoot: true,
  hasShell: true,
  hasShare: false,
  isDos4: true,
  devices: [],
  disks: [],
  newDevices: [],
};

const STANDARD_DEVICES = ["NUL", "CON", "AUX", "PRN", "CLOCK$", "COM1", "COM2", "COM3", "COM4", "LPT1", "LPT2", "LPT3"];
const COUNTRY_FILES = ["COUNTRY.SYS", "DOS\\COUNTRY.SYS", "DRDOS\\COUNTRY.SYS", "FDOS\\BIN\\COUNTRY.SYS"];
const COMMAND_COM = "COMMAND.COM";
const SHARE_PROGRAM = /(^|\\)SHARE\.(EXE|COM)$/;
/** Each costs every check of the suite a boot. */
const EXPLORED_BOOTS = 12;
const BUILT_IN_DRIVES = 3;
/** MOV AX, 4C00h and INT 21h. */
const EXITS = { name: "SURVEY.COM", base64: Buffer.from("b8004ccd21", "hex").toString("base64") };
const TABLES: Request = {
  program: EXITS,
  inspect: ["devices", "dpb"],
  collect: [...COUNTRY_FILES, COMMAND_COM],
  debug: { postMortem: false },
};
const SHARE: Request = { files: UTILITY_FILE, commands: [utilityLine("SHARE")], debug: { postMortem: false } };

export async function surveyPair({ oracle, reference, candidate, call }: Pair, areas: CallArea[]): Promise<Survey> {
  if (!areas.some(isSurveyed)) return PLAIN_SYSTEMS;
  const askBoth = async (request: Request): Promise<[Transcript, Transcript | undefined]> => {
    const transcript = await oracle.run({ ...request, image: reference }, call);
    const reply = await candidate.ask({ request, call, transcript });
    return [transcript, reply.status === "answered" ? reply.transcript : undefined];
  };
  const [tables, share] = await Promise.all([askBoth(TABLES), askBoth(SHARE)]);
  const [ours, theirs] = [namesIn(tables[0]), namesIn(tables[1])];
  const isBrought = (name: string): boolean =>
    !STANDARD_DEVICES.includes(name) || [ours, theirs].some((all) => all.indexOf(name) < all.lastIndexOf(name));
  const [disks, theirDisks] = [disksIn(tables[0]), tables[1] ? disksIn(tables[1]) : []];
  const newDisk = theirDisks[disks.length];
  return {
    canBoot: candidate.canTrace,
    hasShell: share.every((side) => side?.outcome === "completed"),
    hasShare: share.every((side) => side && hasShare(side)),
    hasCommandCom: tables.every((side) => side?.filesReadByBoot?.includes(COMMAND_COM) ?? side?.files[COMMAND_COM]),
    isDos4: isDos4(tables[0]),
    countryFile: COUNTRY_FILES.find((path) => tables.every((side) => side?.files[path])),
    devices: [...new Set(ours.filter(isBrought))],
    disks,
    newDrive: newDisk && String.fromCharCode(0x40 + newDisk.drive),
    newDevices: theirs.filter((name) => !ours.includes(name) && !STANDARD_DEVICES.includes(name)),
  };
}

/** An explored case must serve any candidate, so it uses no file of the image's by its path. */
export async function surveyReference({ oracle, image, call }: Reference, areas: CallArea[]): Promise<Survey> {
  if (!areas.some(isSurveyed)) return PLAIN_SYSTEMS;
  const ask = (request: Request): Promise<Transcript> => oracle.run({ ...request, image }, call);
  const [tables, share] = await Promise.all([ask(TABLES), ask(SHARE)]);
  const devices = [...new Set(namesIn(tables))].filter((name) => !STANDARD_DEVICES.includes(name));
  return {
    ...PLAIN_SYSTEMS,
    mostBoots: EXPLORED_BOOTS,
    hasShare: hasShare(share),
    isDos4: isDos4(tables),
    devices,
    disks: disksIn(tables),
  };
}

/** Says why an area cannot be asked, if that is so. */
export function whyUnfit({ canBoot, newDrive }: Survey, area: CallArea): string | undefined {
  if (!canBoot && isSurveyed(area))
    return "A program of this host has no CONFIG.SYS, drivers or disks. Choose other areas.";
  if (area !== "drivers" || newDrive === undefined) return undefined;
  return `The reference has no drive ${newDrive}: to compare the candidate's with. Have its image load the original driver.`;
}

function isSurveyed(area: CallArea): boolean {
  return area === "drivers" || area === "boot" || area === "volumes";
}

/** A SHARE that is there and does not load is asked too: that may well be the kernel's fault. */
function hasShare({ steps, filesRead = [] }: Transcript): boolean {
  return steps[0]?.exitCode === 0 || filesRead.some((path) => SHARE_PROGRAM.test(path));
}

function isDos4({ inspect }: Transcript): boolean {
  return inspect?.dpb?.layout === "DOS 4";
}

function namesIn(transcript: Transcript | undefined): string[] {
  return transcript?.inspect?.devices?.entries.flatMap(({ name }) => (typeof name === "string" ? name : [])) ?? [];
}

function disksIn({ inspect }: Transcript): Survey["disks"] {
  return (inspect?.dpb?.entries ?? []).slice(BUILT_IN_DRIVES).map((entry, index) => ({
    drive: BUILT_IN_DRIVES + 1 + index,
    sectorBytes: Number(entry.sectorBytes),
    lastSector: Math.min(
      Number(entry.dataSector) + (Number(entry.highestCluster) - 1) * Number(entry.clusterSectors) - 1,
      0xfff0,
    ),
  }));
}
