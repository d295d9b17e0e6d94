/** WebAssembly text from TypeScript expressions. A number or an `@NAME` is a constant, and a `$name` is a local. */
export type Value = string | number;
export type Width = 8 | 16 | 32;

export function value(operand: Value): string {
  if (typeof operand === "number" || operand.startsWith("@")) return `(i32.const ${operand})`;
  return operand.startsWith("$") ? `(local.get ${operand})` : operand;
}

const operator =
  (name: string) =>
  (first: Value, ...rest: Value[]): string =>
    rest.reduce<string>((left, right) => `(i32.${name} ${left} ${value(right)})`, value(first));

export const add = operator("add");
export const sub = operator("sub");
export const and = operator("and");
export const or = operator("or");
export const xor = operator("xor");
export const shl = operator("shl");
export const shr = operator("shr_u");
export const sar = operator("shr_s");
export const eq = operator("eq");
export const ne = operator("ne");
export const below = operator("lt_u");

export const not = (operand: Value): string => `(i32.eqz ${value(operand)})`;
export const choose = (condition: Value, yes: Value, no: Value): string =>
  `(select ${value(yes)} ${value(no)} ${value(condition)})`;
export const set = (local: string, operand: Value): string => `(local.set ${local} ${value(operand)})`;
export const call = (name: string, ...args: Value[]): string => `(call ${name} ${args.map(value).join(" ")})`;
export const jumpIf = (condition: Value, label: string): string => `(br_if ${label} ${value(condition)})`;
export const when = (condition: Value, ...body: string[]): string =>
  `(if ${value(condition)} (then ${body.join(" ")}))`;
export const either = (condition: Value, yes: Value, no: Value): string =>
  `(if (result i32) ${value(condition)} (then ${value(yes)}) (else ${value(no)}))`;

export function load(width: Width, address: Value, offset: Value = 0): string {
  return `(i32.load${width === 32 ? "" : `${width}_u`} offset=${offset} ${value(address)})`;
}

export function loadSignedByte(address: Value, offset = 0): string {
  return `(i32.load8_s offset=${offset} ${value(address)})`;
}

export function store(width: Width, address: Value, operand: Value, offset: Value = 0): string {
  return `(i32.store${width === 32 ? "" : width} offset=${offset} ${value(address)} ${value(operand)})`;
}

/** Looks one of eight bytes up without touching memory. */
export function byteOf(bytes: number[], index: Value): string {
  const packed = Buffer.from(bytes).readBigInt64LE();
  return and(`(i32.wrap_i64 (i64.shr_u (i64.const ${packed}) (i64.extend_i32_u ${shl(index, 3)})))`, 0xff);
}

/** A jump table. Each case must end in a branch; an index with no case goes to `otherwise`. */
export function dispatch(index: Value, cases: (string | undefined)[], otherwise: string): string {
  const bodies = [...new Set(cases)].filter((body) => body !== undefined);
  const targets = Array.from(cases, (body) => (body === undefined ? otherwise : bodies.indexOf(body)));
  const table = `(br_table ${targets.join(" ")} ${otherwise} ${value(index)})`;
  return `${"block ".repeat(bodies.length)} ${table} ${bodies.map((body) => `end ${body}`).join("\n")}`;
}

export const mul = operator("mul");
export const divide = operator("div_u");
export const isAny = (operand: Value, ...candidates: number[]): string =>
  or(0, ...candidates.map((candidate) => eq(operand, candidate)));
export const has = (operand: Value, bits: Value): string => ne(and(operand, bits), 0);
export const leave = (result?: Value): string => `(return ${result === undefined ? "" : value(result)})`;
export const drop = (operand: Value): string => `(drop ${value(operand)})`;
export const ifElse = (condition: Value, yes: string[], no: string[]): string =>
  `(if ${value(condition)} (then ${yes.join(" ")}) (else ${no.join(" ")}))`;
export const repeatWhile = (condition: Value, ...body: string[]): string =>
  `(loop ${when(condition, ...body, "(br 1)")})`;
export const increase = (local: string, amount: Value): string => set(local, add(local, amount));

/** A 32-bit variable in memory. */
export const get = (address: Value): string => load(32, address);
export const put = (address: Value, operand: Value): string => store(32, address, operand);

export interface Signature {
  /** Names with spaces between them. All are i32. */
  params?: string;
  locals?: string;
  returns?: boolean;
  exported?: boolean;
}

export function func(name: string, { params, locals, returns, exported }: Signature, ...body: string[]): string {
  const declare = (kind: string, names = ""): string =>
    names.replace(/\w+/g, (variable) => `(${kind} $${variable} i32)`);
  const head = [exported ? `(export "${name}")` : "", declare("param", params), returns ? "(result i32)" : ""];
  return `(func $${name} ${head.join(" ")} ${declare("local", locals)}\n${body.join("\n")})`;
}
