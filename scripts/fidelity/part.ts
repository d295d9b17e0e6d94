export interface PartOptions {
  /** The DOS to ask. */
  image: string;
  /** The folder of the probes. */
  suite: string;
}

/** One comparison with QEMU or Bochs. It prints what it finds, and gives whether the two agree. */
export type Part = (options: PartOptions) => Promise<boolean>;
