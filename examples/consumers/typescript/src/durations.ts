// The calls on timestamps and durations. They count in whole nanoseconds, so nothing is rounded.

import { Fault, instant, isScalar, numeric } from "./values.js";

const SECOND = 1_000_000_000n;
const MILLISECOND = 1_000_000n;

export function shift(timestamp: string, duration: unknown): string {
  const length = isScalar(duration) && duration.unit === "ms" ? numeric(duration) : undefined;
  if (typeof length !== "bigint") throw new Fault("not a duration");
  const total = nanoseconds(timestamp) + length * MILLISECOND;
  // Before 1970, `%` alone would be negative.
  const fraction = ((total % SECOND) + SECOND) % SECOND;
  const moment = new Date(Number((total - fraction) / MILLISECOND));
  const year = moment.getUTCFullYear();
  if (!(year >= 0 && year <= 9999)) throw new Fault("the year is out of range");
  const digits = fraction === 0n ? "" : `.${String(fraction).padStart(9, "0")}`.replace(/0+$/, "");
  return `${moment.toISOString().slice(0, 19)}${digits}Z`;
}

export function elapsed(later: string, earlier: string): unknown {
  return { value: Number((nanoseconds(later) - nanoseconds(earlier)) / MILLISECOND), unit: "ms" };
}

function nanoseconds(timestamp: string): bigint {
  const [minute, rest] = instant(timestamp);
  return BigInt(minute) * MILLISECOND + BigInt(rest);
}
