import { rmSync } from "node:fs";
import { cached } from "../scripts/build/cache.js";
import { messageOf } from "../src/contract/errors.js";
import { writeFileAtomic } from "../src/support/atomic.js";
import { packagePath } from "../src/support/paths.js";
import { RECIPE_SHA256 } from "./recipe.js";

const OUTPUT = packagePath("wasm", "nasm.wasm");

/** Puts nasm.wasm in place. A failure is only a warning: commands and programs need no assembler. */
export async function buildNasm(): Promise<void> {
  try {
    const isSound = (bytes: Buffer): boolean => WebAssembly.validate(new Uint8Array(bytes));
    const compile = async (): Promise<Uint8Array> => (await import("./compile.js")).compileNasm();
    writeFileAtomic(OUTPUT, await cached(`nasm-${RECIPE_SHA256}.wasm`, isSound, compile));
  } catch (error) {
    rmSync(OUTPUT, { force: true });
    console.error(
      `Warning: the built-in assembler was not built: ${messageOf(error)}\n` +
        '"run" and "exec" work without it, but no source can be assembled.',
    );
  }
}
