import { extname } from "node:path";
import { hex } from "../support/hex.js";

/** Where a checkpoint's picture lies beside a file: `word.png` and "menu" give `word.menu.png`. No two names share one. */
export function picturePath(beside: string, checkpoint: string): string {
  const name = checkpoint.replace(/[^\w\u0080-\uffff -]/g, (sign) => `%${hex(sign.charCodeAt(0), 2)}`);
  return `${beside.slice(0, beside.length - extname(beside).length)}.${name}.png`;
}
