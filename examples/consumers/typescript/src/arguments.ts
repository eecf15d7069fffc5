// Each gives its argument if that is of the right kind, and is a fault otherwise.

import { Fault, isList, isMap } from "./values.js";

export function wrong(): never {
  throw new Fault("the call cannot take these arguments");
}

export const boolean = (value: unknown): boolean => (typeof value === "boolean" ? value : wrong());
export const integer = (value: unknown): number => (Number.isInteger(value) ? Number(value) : wrong());
export const list = (value: unknown): unknown[] => (isList(value) ? value : wrong());
export const map = (value: unknown): Record<string, unknown> => (isMap(value) ? value : wrong());
export const string = (value: unknown): string => (typeof value === "string" ? value : wrong());
