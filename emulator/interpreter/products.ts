import { below, jumpIf, load, loadSignedByte, ne, not, set, store, value, type Value, type Width } from "../wat.js";
import { afterDivide, afterMultiply } from "./flags.js";
import { signExtend, type Mode, type Table } from "./mode.js";
import { AX, DX, done, field, modrm, register } from "./operands.js";

const long = (operand: Value, sign: "s" | "u" = "u"): string => `(i64.extend_i32_${sign} ${value(operand)})`;
const low = (number: string): string => `(i32.wrap_i64 ${number})`;
/** AH, DX or EDX. */
const upperHalf = (width: Width): number => (width === 8 ? AX + 1 : DX);

/** Leaves the product's low half in `$result`, and its high half in `$top`. */
function multiply(width: Width, left: Value, right: Value, isSigned: boolean): string {
  const widen = (operand: Value): string => (isSigned ? long(signExtend(width, operand), "s") : long(operand));
  const product = `(i64.mul ${widen(left)} ${widen(right)})`;
  const overflows = isSigned ? `(i64.ne ${product} ${widen("$left")})` : ne("$top", 0);
  return [
    set("$left", low(product)),
    set("$top", low(`(i64.shr_u ${product} (i64.const ${width}))`)),
    set("$entry", overflows),
    afterMultiply(width, "$entry", isSigned),
  ].join(" ");
}

/** A quotient that does not fit is a fault. */
function divide(width: Width): string {
  const high = load(width, upperHalf(width));
  const dividend = `(i64.or (i64.shl ${long(high)} (i64.const ${width})) ${long(load(width, AX))})`;
  return [
    set("$top", load(width, "$rm")),
    jumpIf(not(below(high, "$top")), "$uncommon"),
    set("$result", low(`(i64.div_u ${dividend} ${long("$top")})`)),
    store(width, upperHalf(width), low(`(i64.rem_u ${dividend} ${long("$top")})`)),
    store(width, AX, "$result"),
    afterDivide,
    done(0),
  ].join(" ");
}

/** MUL, IMUL and DIV, in the order of their group. */
export function productsAndQuotients(mode: Mode, width: Width): Table {
  const product = (isSigned: boolean): string =>
    [
      multiply(width, load(width, AX), load(width, "$rm"), isSigned),
      store(width, AX, "$result"),
      store(width, upperHalf(width), "$top"),
      done(0),
    ].join(" ");
  return [product(false), mode.kind === "real" ? undefined : product(true), divide(width)];
}

/** The forms of IMUL that keep only the low half. */
export function addSignedProducts(mode: Mode, table: Table, twoByte: Table): void {
  const { word } = mode;
  const target = register(word, field);
  const times = (factor: Value, length: number): string =>
    `${modrm(mode, word)} ${multiply(word, load(word, "$rm"), factor, true)} ${store(word, target, "$result")} ${done(length)}`;
  table[0x69] = times(load(word, "$code"), word / 8);
  table[0x6b] = times(loadSignedByte("$code"), 1);
  twoByte[0xaf] = times(load(word, target), 0);
}
