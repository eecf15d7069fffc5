// The built-in calls, on arguments that are known. The lazy ones are in snapshot.ts.

import { aggregate, extreme } from "./aggregates.js";
import { boolean, integer, list, map, string, wrong } from "./arguments.js";
import { arithmetic } from "./arithmetic.js";
import { elapsed, shift } from "./durations.js";
import type { Builtin } from "./ir-types.js";
import { Fault, compare, entry, identity, isList, isMap, text, type Kind } from "./values.js";

type Lazy = "if" | "and" | "or" | "for" | "item" | "keep" | "coalesce" | "now";

export function apply(call: Exclude<Builtin, Lazy>, kind: Kind, args: unknown[]): unknown {
  const [a, b, c] = args;
  if (call === "list") return args;
  if (call === "equal") return identity(a, kind) === identity(b, kind);
  if (call === "map") {
    if (args.length % 2 === 1) wrong();
    const pairs = args.flatMap((key, at) => (at % 2 === 0 ? [[key, args[at + 1]]] : []));
    return Object.fromEntries(pairs.filter((pair) => !pair.includes(null)).map(([key, value]) => [text(key), value]));
  }
  if (call === "min" || call === "max") return extreme(call, kind, args);
  if (args.includes(null)) return null;

  const holds = (whole: unknown): ((value: unknown) => boolean) => {
    const present = new Set((isMap(whole) ? Object.values(whole) : list(whole)).map((item) => identity(item, kind)));
    return (value) => present.has(identity(value, kind));
  };
  const hasKey = (key: unknown): boolean => Object.hasOwn(map(a), text(key));
  switch (call) {
    case "not":
      return !boolean(a);
    case "xor":
      return boolean(a) !== boolean(b);
    case "less_than":
      return compare(a, b, kind) < 0;
    case "less_or_equal":
      return compare(a, b, kind) <= 0;
    case "greater_than":
      return compare(a, b, kind) > 0;
    case "greater_or_equal":
      return compare(a, b, kind) >= 0;
    case "valid_values":
      return holds(b)(a);
    case "matches":
      return pattern(string(b)).test(string(a));
    case "has_prefix":
    case "has_suffix":
    case "contains": {
      const pieces = (of: unknown): string[] =>
        isList(a) ? list(of).map((it) => identity(it, kind)) : [...string(of)];
      const [whole, part] = [pieces(a), pieces(b)];
      const starts = { has_prefix: [0], has_suffix: [whole.length - part.length], contains: [0, ...whole.keys()] };
      return starts[call].some((start) => part.every((piece, at) => whole[start + at] === piece));
    }
    case "has_entry":
      return holds(a)(b);
    case "has_all_entries":
      return list(b).every(holds(a));
    case "has_any_entry":
      return list(b).some(holds(a));
    case "has_key":
      return hasKey(b);
    case "has_all_keys":
      return list(b).every(hasKey);
    case "has_any_key":
      return list(b).some(hasKey);
    case "get":
      return (isMap(a) ? entry(a, text(b)) : list(a)[integer(b)]) ?? null;
    case "length":
      if (typeof a === "string") return kind === "bytes" ? Buffer.from(a, "base64").length : [...a].length;
      return isMap(a) ? Object.keys(a).length : list(a).length;
    case "concat":
      return isList(a) ? args.flatMap(list) : args.map(text).join("");
    case "join":
      return list(a).includes(null)
        ? null
        : list(a)
            .map(text)
            .join(string(b ?? ""));
    case "token":
      return (
        [...string(b)].reduce((parts, cut) => parts.flatMap((it) => it.split(cut)), [string(a)])[integer(c)] ?? wrong()
      );
    case "union":
      return distinct(args.flatMap(list), kind);
    case "intersection":
      return distinct(
        args.map(holds).reduce((common, test) => common.filter(test), list(a)),
        kind,
      );
    case "total":
    case "avg":
    case "sort":
    case "any":
    case "all":
    case "keys":
    case "values":
    case "merge":
    case "without":
      return aggregate(call, kind, args);
    case "shift":
      return shift(string(a), b);
    case "elapsed":
      return elapsed(string(a), string(b));
    case "difference":
    case "quotient":
    case "remainder":
      return args.length === 2 ? arithmetic(call, kind, args) : wrong();
    case "sum":
    case "product":
    case "round":
    case "floor":
    case "ceil":
      return arithmetic(call, kind, args);
  }
}

function distinct(items: unknown[], kind: Kind): unknown[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(identity(item, kind)).size);
}

function pattern(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch {
    throw new Fault("the pattern is not valid");
  }
}
