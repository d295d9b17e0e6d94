import { farAddress } from "../support/hex.js";
import { showPlace } from "../report/stop-text.js";

/** A place in code. In protected mode `cs` is a selector, so `linear` does not follow from the other two. */
export interface CodeAddress {
  cs: number;
  ip: number;
  linear: number;
}

/** What symbols know of an address. */
export interface Naming {
  symbol?: string;
  source?: string;
}

export type Namer = (address: CodeAddress) => Naming;

const ROM = { video: 0xc0000, videoEnd: 0xca000, bios: 0xe4000, end: 0x100000 };

export function isInRom(linear: number): boolean {
  return linear >= ROM.video && linear < ROM.end && (linear < ROM.videoEnd || linear >= ROM.bios);
}

export function showAddress(address: CodeAddress, name: Namer): string {
  return showPlace({ address: farAddress(address), ...name(address) });
}

/** Quicker than a spread, which counts where it is done at every jump. */
export function copyOf({ cs, ip, linear }: CodeAddress): CodeAddress {
  return { cs, ip, linear };
}
