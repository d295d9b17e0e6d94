import { isBlock, isCall, isText, isVariable, type FuzzCall, type CaseStep, type Value } from "../case.js";
import { pathOfFcb } from "./fcb-blocks.js";
import { isDevice } from "./names.js";

export interface File {
  size: number;
}

/** What a handle and its duplicates share. A device has no file. */
export interface Opening {
  file?: File;
  device?: string;
  position: number;
}

const FROM = { start: 0x4200, here: 0x4201, end: 0x4202 };
const ACTION = { replace: 2, create: 0x10 };
const STANDARD_INPUT = 0;

/**
 * What a sequence of steps has probably made, if each call does the usual thing. It only guides the choice of the next
 * call and of what to look at afterwards, so it may be wrong. Paths are absolute, and the root is "".
 */
export class FileModel {
  directory = "";
  readonly directories = new Set<string>();
  readonly files = new Map<string, File>();
  /** Every path that has had a file or a directory. */
  readonly touched = new Set<string>();
  /** By their variables. */
  readonly handles = new Map<string, Opening>();
  readonly closedHandles: string[] = [];
  readonly functions = new Set<number>();
  hasKeyboardInput = true;
  /** No file's content reaches beyond this, unless it follows a gap. */
  extent = 0;
  #bytesWritten = 0;

  static after(steps: CaseStep[]): FileModel {
    const model = new FileModel();
    for (const step of steps) model.apply(step);
    return model;
  }

  apply(step: CaseStep): void {
    if (!isCall(step)) return;
    this.functions.add(step.fn);
    this.#applyPath(step, this.resolve(step.fn === 0x6c ? step.args.SI : step.args.DX));
    this.#applyHandle(step);
  }

  resolve(value: Value | undefined): string | undefined {
    const text = isBlock(value) ? pathOfFcb(value) : isText(value) ? value.text : undefined;
    if (!text || /[*?]|^[^C]:/i.test(text)) return undefined;
    const path = text.toUpperCase().replaceAll("/", "\\").replace(/^C:/, "");
    const parts: string[] = [];
    for (const part of `${path.startsWith("\\") ? "" : this.directory}\\${path}`.split("\\")) {
      if (part === "..") parts.pop();
      else if (part !== "" && part !== ".") parts.push(part);
    }
    return parts.map((part) => `\\${part}`).join("");
  }

  #applyPath({ fn, args, saves }: FuzzCall, path: string | undefined): void {
    if (path === undefined) return;
    const action = fn === 0x6c ? Number(args.DX) : [0x16, 0x3c, 0x5b].includes(fn) ? ACTION.create | ACTION.replace : 0;
    const file = this.files.get(path);
    if (action & ACTION.create && !file && this.#canHold(path)) this.#add(path, { size: 0 });
    if (action & ACTION.replace && file && fn !== 0x5b) file.size = 0;
    if (saves !== undefined && [0x3c, 0x3d, 0x5b, 0x6c].includes(fn)) {
      const name = path.slice(path.lastIndexOf("\\") + 1);
      const opened = isDevice(name) ? { device: name } : { file: this.files.get(path) };
      // One that is not expected to open gets closed all the same.
      if (opened.device ?? opened.file) this.handles.set(saves, { ...opened, position: 0 });
      else this.closedHandles.push(saves);
    }
    if (fn === 0x39 && !file && this.#canHold(path)) this.#add(path);
    if (fn === 0x3a && !this.#hasEntries(path) && path !== this.directory) this.directories.delete(path);
    if (fn === 0x3b && (path === "" || this.directories.has(path))) this.directory = path;
    if (fn === 0x41 || fn === 0x13) this.files.delete(path);
    if (fn === 0x56) this.#rename(path, this.resolve(args.DI));
  }

  #applyHandle({ fn, args, saves }: FuzzCall): void {
    const name = isVariable(args.BX) ? args.BX.variable : "";
    const opening = this.handles.get(name);
    const count = Number(args.CX);
    if (fn === 0x3e ? args.BX === STANDARD_INPUT : fn === 0x46 && args.CX === STANDARD_INPUT)
      this.hasKeyboardInput = false;
    if (fn === 0x45 && saves !== undefined) this.handles.set(saves, opening ?? { device: "CON", position: 0 });
    if (!opening) return;
    if (fn === 0x3e && this.handles.delete(name)) this.closedHandles.push(name);
    if (fn === 0x46 && isVariable(args.CX)) this.handles.set(args.CX.variable, opening);
    const { file } = opening;
    if (!file) return;
    if (fn === 0x3f) opening.position = Math.max(opening.position, Math.min(opening.position + count, file.size));
    if (fn === 0x40) {
      opening.position += count;
      file.size = count === 0 ? opening.position : Math.max(file.size, opening.position);
      this.#bytesWritten += count;
      this.extent = Math.max(this.extent, Math.min(file.size, this.#bytesWritten));
    }
    const origin = { [FROM.start]: 0, [FROM.here]: opening.position, [FROM.end]: file.size }[fn];
    if (origin !== undefined) opening.position = (origin + ((count << 16) | Number(args.DX))) >>> 0;
  }

  #rename(from: string, to: string | undefined): void {
    if (to === undefined || this.files.has(to) || !this.#canHold(to)) return;
    const file = this.files.get(from);
    if (this.files.delete(from) || this.directories.delete(from)) this.#add(to, file);
  }

  #add(path: string, file?: File): void {
    if (file) this.files.set(path, file);
    else this.directories.add(path);
    this.touched.add(path);
  }

  #canHold(path: string): boolean {
    const cut = path.lastIndexOf("\\");
    const isInDirectory = cut === 0 || this.directories.has(path.slice(0, cut));
    return isInDirectory && !this.directories.has(path) && !isDevice(path.slice(cut + 1));
  }

  #hasEntries(path: string): boolean {
    return [...this.files.keys(), ...this.directories].some((entry) => entry.startsWith(`${path}\\`));
  }
}
