// The IR's words wrap at 32 bits. A language whose integers have no width needs a mask wherever one may outgrow that.
import { rangeOf, width } from "../model/integers.ts";
import { widthOf, type Expr } from "./ir.ts";
import { integerOf } from "./numbers.ts";

/** The most bits that an expression takes before it is cut to a word. A negative number takes them all. */
export function unwrappedWidth(e: Expr): number {
  const asWord = (part: Expr): number => Math.min(32, unwrappedWidth(part));
  if (typeof e === "number") return width(e);
  if (e.op === "id") return 8;
  if (e.op === "convert") return unwrappedWidth(e.value);
  if (e.op === "select") return Math.max(asWord(e.then), asWord(e.otherwise));
  if (e.op === "bits") {
    const { type } = e.place;
    if (type.kind === "bool") return 1;
    if (type.kind === "enum") return type.signed ? Infinity : 32;
    if (type.kind === "float") return type.bits - 32 * e.half;
    const { min, max } = rangeOf(integerOf(type));
    return min < e.bias ? Infinity : width((max - e.bias) >> BigInt(32 * e.half));
  }
  if (e.op !== "binary") return widthOf(e);
  const { operator, left, right } = e;
  if (operator === "|") return Math.max(asWord(left), asWord(right));
  if (operator === "&") return Math.min(asWord(left), asWord(right));
  if (operator === "<<") return asWord(left) + (typeof right === "number" ? right : Infinity);
  return operator === ">>" ? asWord(left) - (typeof right === "number" ? right : 0) : widthOf(e);
}
