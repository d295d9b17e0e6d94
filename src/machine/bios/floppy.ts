import { DRIVE_TYPES, type FloppyDriveDescription } from "../description.js";
import { FLAG } from "../registers.js";
import { CALL_INSTRUCTIONS, commonFault, setReturnFlag, type BiosCall, type Faulted, type Served } from "./call.js";
import { DISK_STATUS, SECTOR_INSTRUCTIONS } from "./disk-status.js";
import { DENSITIES, parameterTable } from "./floppy-tables.js";
import { checkDisk, formatTrack, transferSectors, type FloppyResult } from "./floppy-transfer.js";

type Service = (call: BiosCall, drive: FloppyDriveDescription) => FloppyResult | Faulted;

const LAST_STATUS = 0x441;
const HAS_CHANGE_LINE = 2;
const MAX_DISK_TYPE = 4;

/** By AH. The BIOS answers these badly for an empty drive, so they are ours on every PC. */
const TRANSFERS: Record<number, Service> = {
  0x02: (call, drive) => transferSectors(call, drive, "read"),
  0x03: (call, drive) => transferSectors(call, drive, "write"),
  0x04: (call, drive) => transferSectors(call, drive, "verify"),
  0x05: formatTrack,
};

/** For a drive with a change line, of which the BIOS knows nothing. */
const AT_SERVICES: Record<number, Service> = {
  ...TRANSFERS,
  0x00: () => ({ status: DISK_STATUS.ok }),
  0x08: driveParameters,
  0x15: () => ({ status: DISK_STATUS.ok, ah: HAS_CHANGE_LINE }),
  0x16: changeLine,
  0x17: setDiskType,
  0x18: setMediaType,
};

/** INT 13h for a floppy drive, as an AT's BIOS has it. Gives nothing for a call that is left to the machine's BIOS. */
export function floppyService(call: BiosCall): Served | Faulted | undefined {
  const { registers, drives, memory } = call;
  const { ax, dx } = registers.all();
  const drive = drives.floppies.drives[dx & 0xff];
  const service = drive && (drive.hasChangeLine ? AT_SERVICES : TRANSFERS)[ax >> 8];
  if (!drive || !service) return undefined;
  const fault = commonFault(call);
  const result = fault ? { fault } : service(call, drive);
  if ("fault" in result) return result;
  const { status, ah = status, al = ax & 0xff, sectors = 0 } = result;
  registers.set({ ax: (ah << 8) | al });
  memory.setByte(LAST_STATUS, status);
  setReturnFlag(call, FLAG.carry, status !== DISK_STATUS.ok);
  return { instructions: CALL_INSTRUCTIONS + SECTOR_INSTRUCTIONS * sectors, hasEffect: true };
}

function driveParameters({ registers, drives }: BiosCall, { type }: FloppyDriveDescription): FloppyResult {
  const { cylinders, sectors } = DENSITIES[type];
  const lastHeadAndCount = 0x100 | drives.floppies.drives.length;
  const lastTrackAndSector = ((cylinders - 1) << 8) | sectors;
  registers.set({ bx: DRIVE_TYPES[type].code, cx: lastTrackAndSector, dx: lastHeadAndCount, ...parameterTable(type) });
  return { status: DISK_STATUS.ok, al: 0 };
}

/** The line of an empty drive is active too. Any other status would leave FreeDOS trusting its buffers. */
function changeLine(call: BiosCall, drive: FloppyDriveDescription): FloppyResult {
  return { status: checkDisk(call, drive).disk ? DISK_STATUS.ok : DISK_STATUS.diskChanged };
}

/** The format itself says how a track is laid out, so this and the next only check what is asked. */
function setDiskType(call: BiosCall, drive: FloppyDriveDescription): FloppyResult {
  const type = call.registers.ax & 0xff;
  return { status: type < 1 || type > MAX_DISK_TYPE ? DISK_STATUS.badCommand : checkDisk(call, drive).status };
}

function setMediaType(call: BiosCall, drive: FloppyDriveDescription): FloppyResult {
  if (checkDisk(call, drive).status === DISK_STATUS.notReady) return { status: DISK_STATUS.notReady };
  const { cx } = call.registers.all();
  const density = DRIVE_TYPES[drive.type].formats.find(
    (format) => cx === (((DENSITIES[format].cylinders - 1) << 8) | DENSITIES[format].sectors),
  );
  if (!density) return { status: DISK_STATUS.mediaUnsupported };
  call.registers.set(parameterTable(density));
  return { status: DISK_STATUS.ok };
}
