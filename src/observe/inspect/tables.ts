import { TABLE_NAMES, type Inspection, type Table, type TableName } from "../../contract/inspection.js";
import { inspectDirectories } from "./cds.js";
import { inspectDevices } from "./devices.js";
import { inspectDisks, type DriveStates } from "./disk.js";
import { inspectDriveParameters } from "./dpb.js";
import { readListOfLists, type ListOfLists } from "./list-of-lists.js";
import { inspectMemoryChain, readMemoryChain } from "./mcb.js";
import { driveName, isWild, rawOf, showFar, tableOf, type Far, type Readable } from "./memory-image.js";
import { inspectProcesses } from "./psp.js";
import { RawVolume } from "./raw-volume.js";
import { inspectOpenFiles } from "./sft.js";
import { inspectVectors } from "./vectors.js";

/** All that the tables are decoded from. */
export interface Evidence {
  memory: Readable;
  /** What INT 21h AH=52h answers, if it does. */
  listOfLists?: Far;
  psp?: number;
  /** The vector table as the run began. */
  vectors: Buffer;
  drives: DriveStates[];
}

export function decodeTables(names: readonly TableName[], evidence: Evidence): Inspection {
  const { memory, listOfLists } = evidence;
  const lists = listOfLists && !isWild(listOfLists) ? readListOfLists(memory, listOfLists) : undefined;
  const asked = TABLE_NAMES.filter((name) => names.includes(name));
  return Object.fromEntries(asked.map((name) => [name, decodeTable(name, evidence, lists)]));
}

function decodeTable(name: TableName, evidence: Evidence, lists: ListOfLists | undefined): Table {
  const { memory, psp, drives, listOfLists } = evidence;
  if (name === "disk") return inspectDisks(drives);
  if (name === "vectors") {
    return inspectVectors(memory, evidence.vectors, lists ? readMemoryChain(memory, lists.firstBlock).blocks : []);
  }
  if (name === "psp") {
    return psp ? inspectProcesses(memory, psp, lists?.version === "2") : notFound("No process is known to be running.");
  }
  if (!lists) {
    const answer = listOfLists ? `answers ${showFar(listOfLists)}` : "gave no answer";
    return notFound(`This table is found from the list of lists, and INT 21h AH=52h ${answer}.`);
  }
  switch (name) {
    case "mcb":
      return inspectMemoryChain(memory, lists.firstBlock);
    case "sft":
      return inspectOpenFiles(memory, lists);
    case "dpb":
      return inspectDriveParameters(memory, lists);
    case "cds":
      return inspectDirectories(memory, lists, (index, cluster) => {
        const states = drives.find(({ drive }) => drive === driveName(index));
        return states && RawVolume.open(states.after, states.drive)?.directories().get(cluster)?.path;
      });
    case "devices": {
      if (lists.nul) return inspectDevices(memory, lists.nul);
      const message = "The list of lists has no header of NUL where a DOS from 2 to 6 has it.";
      return tableOf([], [{ kind: "unknown-layout", message, raw: rawOf(lists.bytes) }]);
    }
  }
}

function notFound(message: string): Table {
  return tableOf([], [{ kind: "not-found", message }]);
}
