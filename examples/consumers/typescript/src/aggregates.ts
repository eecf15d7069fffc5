// The calls of version 2.0 on a whole list or map. Those on a list skip its unset entries.

import { boolean, list, map } from "./arguments.js";
import { arithmetic } from "./arithmetic.js";
import { Fault, compare, isList, isScalar, text, type Kind } from "./values.js";

type Aggregate = "total" | "avg" | "sort" | "any" | "all" | "keys" | "values" | "merge" | "without";

export function aggregate(call: Aggregate, kind: Kind, args: unknown[]): unknown {
  const [whole, ...rest] = args;
  switch (call) {
    case "total":
      return arithmetic("sum", kind, [...rest, ...present(whole)]);
    case "avg":
      return average(present(whole), kind);
    case "sort":
      return present(whole).sort((a, b) => order(a, b, kind));
    case "any":
      return present(whole).map(boolean).includes(true);
    case "all":
      return !present(whole).map(boolean).includes(false);
    case "keys":
      return keys(whole);
    case "values":
      return keys(whole).map((key) => map(whole)[key]);
    case "merge":
      return Object.fromEntries(args.flatMap((each) => Object.entries(map(each))));
    case "without": {
      const gone = new Set(rest.flatMap((each) => (isList(each) ? present(each) : [each])).map(text));
      return Object.fromEntries(Object.entries(map(whole)).filter(([key]) => !gone.has(key)));
    }
  }
}

/** `min` or `max`, which also take arguments that are unset. */
export function extreme(call: "min" | "max", kind: Kind, args: unknown[]): unknown {
  const entries = present(args.length === 1 ? (args[0] ?? []) : args);
  if (entries.length === 0) return null;
  const sign = call === "min" ? -1 : 1;
  return entries.reduce((best, each) => (sign * order(each, best, kind) > 0 ? each : best));
}

function present(entries: unknown): unknown[] {
  return list(entries).filter((each) => each !== null);
}

function average(entries: unknown[], kind: Kind): unknown {
  if (entries.length === 0) return null;
  const as = isScalar(entries[0]) ? kind : "float";
  return arithmetic("quotient", as, [arithmetic("sum", as, entries), entries.length]);
}

/** By code point. JavaScript's own order goes by UTF-16 code units. */
function keys(whole: unknown): string[] {
  return Object.keys(map(whole)).sort((a, b) => compare(a, b, undefined));
}

function order(a: unknown, b: unknown, kind: Kind): number {
  const result = compare(a, b, kind);
  if (Number.isNaN(result)) throw new Fault("the values have no order");
  return result;
}
