// Values in the IR's forms: their text, their equality and their order. Unset is `null`.

import canonicalize from "canonicalize";

import type { Operand } from "./ir-types.js";

/** A call cannot be carried out. */
export class Fault extends Error {}

/** The snapshot does not say. */
export class Unknown extends Error {}

/** A call's `as`. */
export type Kind = Operand | undefined;

/** RFC 8785. The package declares a default export, but is a CommonJS module that exports the function itself. */
export const canonical = canonicalize as unknown as (value: unknown) => string;

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function isScalar(value: unknown): value is { value: unknown; unit: string } {
  return isMap(value) && Object.keys(value).length === 2 && "value" in value && typeof value.unit === "string";
}

/** An entry of a map. Names come from authors, and one may be `constructor`. */
export function entry<T>(map: Record<string, T> | undefined, name: string): T | undefined {
  return map !== undefined && Object.hasOwn(map, name) ? map[name] : undefined;
}

/** The number of a value, also of a scalar and of a string that stands for one. An integer is a `bigint`. */
export function numeric(value: unknown): number | bigint {
  if (typeof value === "number") return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (value === "NaN" || value === "Infinity" || value === "-Infinity") return Number(value);
  if (typeof value === "string" && /^-?\d+$/.test(value) && !Number.isSafeInteger(Number(value))) return BigInt(value);
  if (isScalar(value)) return numeric(value.value);
  throw new Fault("not a number");
}

export function text(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") {
    return (value + 0).toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 });
  }
  return isScalar(value) ? `${text(value.value)} ${value.unit}` : canonical(value);
}

/** What equal values have in common. */
export function identity(value: unknown, kind: Kind): string {
  if (isList(value)) return `[${value.map((item) => identity(item, kind)).join()}]`;
  if (typeof value !== "string") return canonical(value);
  return canonical(kind === "version" ? version(value) : kind === "timestamp" ? instant(value) : value);
}

/** Below, at or above zero; NaN if the two have no order. */
export function compare(a: unknown, b: unknown, kind: Kind): number {
  if (typeof a === "string" && typeof b === "string") {
    if (kind === undefined) return Buffer.compare(Buffer.from(a), Buffer.from(b));
    if (kind === "timestamp") return firstDifference(instant(a), instant(b));
    if (kind === "version") {
      const [x, y] = [version(a), version(b)];
      const order = firstDifference(x.numbers, y.numbers);
      return order !== 0 ? order : x.qualifier === y.qualifier ? x.build - y.build : NaN;
    }
  }
  if ((isScalar(a) && a.unit) !== (isScalar(b) && b.unit)) throw new Fault("the units differ");
  const [x, y] = [numeric(a), numeric(b)];
  return x < y ? -1 : x > y ? 1 : x >= y ? 0 : NaN;
}

function firstDifference(a: number[], b: number[]): number {
  return a.map((part, at) => part - (b[at] ?? 0)).find((difference) => difference !== 0) ?? 0;
}

/** The last of `numbers` puts a version with a qualifier before the one without. */
function version(value: string): { numbers: number[]; qualifier: string; build: number } {
  const parts = /^(\d+)\.(\d+)(?:\.(\d+)(?:\.([\p{L}\p{N}_]+)(?:-(\d+))?)?)?$/u.exec(value);
  if (!parts) throw new Fault("not a version");
  const [, major, minor, fix = "0", qualifier = "", build = "0"] = parts;
  return { numbers: [major, minor, fix, qualifier === ""].map(Number), qualifier, build: Number(build) };
}

/** The minute as a `Date` counts it, and the nanoseconds into it, since it has neither those nor leap seconds. */
export function instant(value: string): [number, number] {
  const parts = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d):(\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d))?$/.exec(value.toUpperCase());
  const [, date = "", time = "00:00", second = "0", fraction = "", zone = "Z"] = parts ?? [];
  // `Date` takes February 30 for a day in March.
  if (!parts || !new Date(date).toJSON()?.startsWith(date)) throw new Fault("not a timestamp");
  const minute = Date.parse(`${date}T${time}${zone}`);
  if (Number.isNaN(minute)) throw new Fault("not a timestamp");
  return [minute, Number(second + fraction.padEnd(9, "0").slice(0, 9))];
}
