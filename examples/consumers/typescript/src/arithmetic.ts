// Arithmetic: exact on integers, and in doubles on all else.

import type { Builtin } from "./ir-types.js";
import { Fault, isScalar, numeric, type Kind } from "./values.js";

export function arithmetic(call: Builtin, kind: Kind, args: unknown[]): unknown {
  const [unit, ...otherUnits] = new Set(args.filter(isScalar).map((scalar) => scalar.unit));
  if (otherUnits.length > 0) throw new Fault("the units differ");
  const numbers = args.map(numeric);
  if ((call === "quotient" || call === "remainder") && Number(numbers[1]) === 0) throw new Fault("division by zero");

  const isWhole = unit !== undefined && kind === "integer";
  let result: number | bigint;
  if (kind !== "float" && (call !== "quotient" || isWhole) && numbers.every((each) => typeof each === "bigint")) {
    result = onIntegers(call, numbers);
  } else {
    result = onFloats(call, numbers.map(Number));
    if (isWhole || call === "round" || call === "floor" || call === "ceil") {
      if (!Number.isFinite(result)) throw new Fault("the result is not an integer");
      result = BigInt(Math.trunc(result));
    }
  }
  return unit === undefined ? asValue(result) : { value: asValue(result), unit };
}

function onIntegers(call: Builtin, numbers: bigint[]): bigint {
  const [a = 0n, b = 0n] = numbers;
  if (call === "sum") return numbers.reduce((sum, each) => sum + each, 0n);
  if (call === "product") return numbers.reduce((product, each) => product * each, 1n);
  return call === "difference" ? a - b : call === "quotient" ? a / b : call === "remainder" ? a % b : a;
}

function onFloats(call: Builtin, numbers: number[]): number {
  const [a = 0, b = 0] = numbers;
  switch (call) {
    case "sum":
      return numbers.reduce((sum, each) => sum + each, 0);
    case "product":
      return numbers.reduce((product, each) => product * each, 1);
    case "difference":
      return a - b;
    case "quotient":
      return a / b;
    case "remainder":
      return a % b;
    default:
      return call === "ceil" || (call === "round" && a - Math.floor(a) > 0.5) ? Math.ceil(a) : Math.floor(a);
  }
}

function asValue(result: number | bigint): number | string {
  if (typeof result === "number") return Number.isFinite(result) ? result : String(result);
  if (BigInt.asIntN(64, result) !== result) throw new Fault("the result does not fit 64 bits");
  return Number.isSafeInteger(Number(result)) ? Number(result) : String(result);
}
