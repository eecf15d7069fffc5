// Prints the waves in which the nodes of an IR or snapshot can be created, and the present values of its
// live properties and its outputs.

import { readFileSync } from "node:fs";

import { load, waves } from "./document.js";
import type { Ir, Slot } from "./ir-types.js";
import { Snapshot, attempt } from "./snapshot.js";
import { Fault, Unknown } from "./values.js";

function outcomes(slots: [string, Slot][], read: (name: string, slot: Slot) => unknown): Record<string, unknown> {
  const outcome = (name: string, slot: Slot): unknown => {
    if (slot.sensitive) return "sensitive";
    const value = attempt(() => read(name, slot));
    return value instanceof Unknown ? "unknown" : value instanceof Fault ? "fault" : { value };
  };
  return Object.fromEntries(slots.map(([name, slot]) => [name, outcome(name, slot)]));
}

function report(ir: Ir): unknown {
  const snapshot = new Snapshot(ir);
  const live: Record<string, unknown> = {};
  for (const { id, properties = {} } of ir.nodes ?? []) {
    const slots = Object.entries(properties).filter(([, slot]) => slot.expr !== undefined);
    if (slots.length > 0) live[id] = outcomes(slots, (property) => snapshot.read({ entity: id, property }));
  }
  const outputs = outcomes(Object.entries(ir.outputs ?? {}), (_, slot) => snapshot.present(slot));
  return { waves: waves(ir), live, outputs };
}

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

function open(path: string): Ir {
  try {
    return load(readFileSync(path, "utf8"));
  } catch (error) {
    stop(`${path}: ${(error as Error).message}`);
  }
}

console.log(JSON.stringify(report(open(process.argv[2] ?? stop("usage: node dist/read-ir.js FILE"))), null, 2));
