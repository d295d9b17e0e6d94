import type { Drives } from "../drives/drives.js";
import type { FloppyDisk } from "../drives/floppy-disk.js";
import type { Track } from "./floppy-operations.js";

/** The controller's codes for its data rates, in kilobits a second. */
const RATE = { 500: 0, 300: 1, 250: 2, 1000: 3 };
/** The most sectors that a track holds at 250 and at 500 kilobits a second. */
const MOST_SECTORS = { double: 11, high: 23 };

/** The floppy drives as their controller sees them, by the number that selects each. */
export class FloppyCable {
  readonly #drives: Drives;

  constructor(drives: Drives) {
    this.#drives = drives;
  }

  hasDrive(unit: number): boolean {
    return unit in this.#drives.floppies.drives;
  }

  isChanged(unit: number): boolean {
    const { floppies } = this.#drives;
    const drive = floppies.drives[unit];
    floppies.noteUse();
    return drive !== undefined && floppies.isChanged(drive.name);
  }

  isProtected(unit: number): boolean {
    return this.#diskIn(unit)?.medium.readOnly ?? false;
  }

  /** A step of the head ends the signal that the disk was changed. */
  step(unit: number): void {
    const drive = this.#drives.floppies.drives[unit];
    if (drive && this.#diskIn(unit)) this.#drives.floppies.resetChangeLine(drive.name);
  }

  /** The data rate of the disk, and the steps from one of its cylinders to the next. */
  densityIn(unit: number): { rate: number; steps: number } {
    const sectors = this.#diskIn(unit)?.geometry.sectors ?? 0;
    if (sectors > MOST_SECTORS.double) return { rate: sectors > MOST_SECTORS.high ? RATE[1000] : RATE[500], steps: 1 };
    // A 1.2M drive turns faster than a 360K one, and its tracks are half as wide.
    const isNarrow = this.#drives.floppies.drives[unit]?.type === "1.2M";
    return isNarrow ? { rate: RATE[300], steps: 2 } : { rate: RATE[250], steps: 1 };
  }

  /** Nothing if the drive is empty. */
  trackAt(unit: number, position: number, rate: number): Track | undefined {
    const [drive, disk] = [this.#drives.floppies.drives[unit], this.#diskIn(unit)];
    if (!drive || !disk) return undefined;
    const density = this.densityIn(unit);
    const cylinder = Math.floor(position / density.steps);
    const onSector: Track["onSector"] = (kind, head, id) =>
      this.#drives.reportSector(drive.name, kind, { cylinder, head, id });
    return { disk, cylinder, isAtRate: rate === density.rate, onSector };
  }

  #diskIn(unit: number): FloppyDisk | undefined {
    const drive = this.#drives.floppies.drives[unit];
    return drive && this.#drives.floppies.use(drive.name);
  }
}
