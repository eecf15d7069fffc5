// Prints which nodes of an IR or snapshot exist, the waves in which they can be created, the present values of its
// live properties and its outputs, whether its invariants hold, and when its timers fire next.

import { readFileSync } from "node:fs";

import { load, waves } from "./document.js";
import type { Invariant, Ir, Node, Slot } from "./ir-types.js";
import { Snapshot, attempt, outcome } from "./snapshot.js";
import { TIMER_KINDS, due } from "./timers.js";
import { entry } from "./values.js";

type Row = [name: string, shown: unknown];

function shown(slot: Slot, read: () => unknown): unknown {
  return slot.sensitive ? "sensitive" : outcome(read);
}

function isThere(snapshot: Snapshot, id: string): boolean {
  return attempt(() => snapshot.exists(id)) === true;
}

/** By id, the rows of each entity that has some. */
function byEntity<T extends { id: string }>(entities: T[], rowsOf: (entity: T) => Row[]): unknown {
  const tables = entities.flatMap((entity): Row[] => {
    const rows = rowsOf(entity);
    return rows.length === 0 ? [] : [[entity.id, Object.fromEntries(rows)]];
  });
  return Object.fromEntries(tables);
}

function liveProperties(snapshot: Snapshot, { id, properties = {} }: Node): Row[] {
  return Object.entries(properties)
    .filter(([, slot]) => slot.expr !== undefined)
    .map(([property, slot]) => [property, shown(slot, () => snapshot.read({ entity: id, property }))]);
}

function verdicts(snapshot: Snapshot, invariants: Record<string, Invariant> = {}): Row[] {
  return Object.entries(invariants).map(([name, { condition }]) => {
    const result = outcome(() => snapshot.evaluate(condition));
    return [name, typeof result === "string" ? result : result.value === false ? "broken" : "holds"];
  });
}

function timers(snapshot: Snapshot, ir: Ir): unknown {
  const { nodes = [], relationships = [], policies = [], open_requirements = [] } = ir;
  const fulfilled = open_requirements.filter(({ id }) => attempt(() => snapshot.target(id)) !== null);
  return byEntity([...nodes, ...relationships, ...policies, ...fulfilled], ({ id, handlers = {} }) => {
    const running = entry(ir.state, id)?.timers;
    return Object.entries(handlers)
      .filter(([, { event }]) => TIMER_KINDS.includes(event.kind) && isThere(snapshot, id))
      .map(([name, { event }]) => [name, outcome(() => due(snapshot, event, entry(running, name) ?? {}))]);
  });
}

function report(ir: Ir): unknown {
  const snapshot = new Snapshot(ir);
  const { nodes: listed = [], outputs = {} } = ir;
  const optional = listed.filter((node) => node.exists !== undefined);
  const nodes = listed.filter(({ id }) => isThere(snapshot, id));
  return {
    exists: Object.fromEntries(optional.map(({ id }) => [id, outcome(() => snapshot.exists(id))])),
    waves: waves(nodes),
    live: byEntity(nodes, (node) => liveProperties(snapshot, node)),
    outputs: Object.fromEntries(
      Object.entries(outputs).map(([name, slot]) => [name, shown(slot, () => snapshot.present(slot))]),
    ),
    invariants: Object.fromEntries(verdicts(snapshot, ir.invariants)),
    node_invariants: byEntity(nodes, (node) => verdicts(snapshot, node.invariants)),
    timers: timers(snapshot, ir),
  };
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
