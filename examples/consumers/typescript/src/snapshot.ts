// The present values of a snapshot's slots, and of expressions over them.

import { list, string } from "./arguments.js";
import { apply } from "./calls.js";
import type { Artifact, Call, EntityState, Expr, Ir, OpenRequirement, Ref, Slot } from "./ir-types.js";
import { Fault, Unknown, entry } from "./values.js";

/** An entity, or a part of one. In the document it holds slots, and in the state it holds values. */
interface Holder<T> {
  properties?: Record<string, T>;
  attributes?: Record<string, T>;
  capabilities?: Record<string, Holder<T>>;
  interfaces?: Record<string, Holder<T>>;
  artifacts?: Record<string, Artifact>;
}

interface Entity extends Holder<Slot> {
  exists?: Expr;
  source?: string;
}

/** By its name, the entry at which each enclosing `for` is. */
type Items = ReadonlyMap<string, unknown>;

export class Snapshot {
  readonly #state: Map<string, EntityState>;
  readonly #open: Map<string, OpenRequirement>;
  readonly #entities: Map<string, Entity>;
  readonly #results = new Map<Expr, unknown>();

  constructor({ state = {}, nodes = [], relationships = [], open_requirements = [], groups = [], policies = [] }: Ir) {
    this.#state = new Map(Object.entries(state));
    this.#open = new Map(open_requirements.map((requirement) => [requirement.id, requirement]));
    const entities = [...nodes, ...relationships, ...open_requirements, ...groups, ...policies];
    this.#entities = new Map(entities.map((entity) => [entity.id, entity]));
  }

  /** The value that the document gives a slot. Results are remembered, so ask for nodes in their order. */
  present(slot: Slot): unknown {
    return slot.expr === undefined ? (slot.value ?? null) : this.#remembered(slot.expr);
  }

  /** Whether the service should have the entity now. A relationship comes and goes with its source. */
  exists(id: string): boolean {
    const { source, exists } = this.#entities.get(id) ?? {};
    if (source !== undefined) return this.exists(source);
    return exists === undefined || this.#remembered(exists) === true;
  }

  /** What fulfils an open requirement, if anything does. */
  target(requirement: string): string | null {
    const target = this.#state.get(requirement)?.target;
    return target !== undefined && this.exists(requirement) && this.exists(target) ? target : null;
  }

  #remembered(expr: Expr): unknown {
    if (!this.#results.has(expr)) {
      this.#results.set(expr, new Fault("the value depends on itself"));
      this.#results.set(
        expr,
        attempt(() => this.evaluate(expr)),
      );
    }
    const result = this.#results.get(expr);
    if (result instanceof Error) throw result;
    return result;
  }

  evaluate(expr: Expr, items: Items = new Map()): unknown {
    if ("literal" in expr) return expr.literal;
    if ("ref" in expr) return this.read(expr.ref);
    if ("call" in expr) return this.#call(expr, items);
    if ("input" in expr) return this.#given(`input:${expr.input}`);
    throw new Unknown();
  }

  #given(key: string): unknown {
    const given = this.#state.get(key)?.value;
    if (given === undefined) throw new Unknown();
    return given;
  }

  #call({ call, args, as }: Call, items: Items): unknown {
    const evaluate = (arg: Expr): unknown => this.evaluate(arg, items);
    const argument = (at: number): unknown => evaluate(args[at] as Expr);
    switch (call) {
      case "if":
        return argument(argument(0) === true ? 1 : 2);
      case "and":
      case "or":
        return this.#connective(call === "or", args, items);
      case "keep":
        return args.flatMap((_, at) => (at % 2 === 0 && argument(at) === true ? [argument(at + 1)] : []));
      case "coalesce":
        return args.reduce<unknown>((found, arg) => found ?? evaluate(arg), null);
      case "for":
        return this.#comprehension(args as [Expr, Expr, Expr, Expr], items);
      case "item": {
        const item = items.get(string(argument(0)));
        if (item === undefined) throw new Fault("no `for` has this name");
        return item;
      }
      case "now":
        return this.#given("clock");
      default:
        return apply(call, as, args.map(evaluate));
    }
  }

  #comprehension([name, over, condition, value]: [Expr, Expr, Expr, Expr], items: Items): unknown[] | null {
    const entries = this.evaluate(over, items);
    if (entries === null) return null;
    return list(entries).flatMap((item) => {
      const scope = new Map(items).set(string(this.evaluate(name)), item);
      return this.evaluate(condition, scope) === true ? [this.evaluate(value, scope)] : [];
    });
  }

  #connective(decisive: boolean, args: Expr[], items: Items): boolean | null {
    let [isUnset, isUnknown] = [false, false];
    for (const arg of args) {
      const value = attempt(() => this.evaluate(arg, items));
      if (value === decisive) return decisive;
      if (value instanceof Fault && isUnknown) break;
      if (value instanceof Unknown) isUnknown = true;
      else if (value === null) isUnset = true;
      else if (typeof value !== "boolean") throw value instanceof Fault ? value : new Fault("not a boolean");
    }
    if (isUnknown) throw new Unknown();
    return isUnset ? null : !decisive;
  }

  read(ref: Ref): unknown {
    if (ref.entity !== undefined) return this.#member(ref.entity, ref.capability, ref);
    const requirement = this.#open.get(ref.requirement ?? "");
    const target = this.target(ref.requirement ?? "");
    if (requirement === undefined || target === null) return null;
    const [step, ...more] = ref.via ?? [];
    if (more.length > 0) throw new Unknown();
    if (step === undefined) return this.#member(requirement.id, undefined, ref);
    if (step === "source") return this.#member(requirement.source, ref.capability, ref);
    if (step === "target") return this.#member(target, ref.capability, ref);
    if (step !== "target_capability") throw new Unknown();
    const offered = requirement.candidates?.find((candidate) => candidate.node === target)?.capability;
    const name = this.#state.get(requirement.id)?.capability ?? requirement.capability ?? offered;
    return name === undefined ? null : this.#member(target, name, ref);
  }

  #member(id: string, capability: string | undefined, ref: Ref): unknown {
    if (!this.exists(id)) return null;
    if (ref.allocation !== undefined) throw new Unknown();
    const part = <T>(whole: Holder<T> | undefined): Holder<T> | undefined => {
      if (capability !== undefined) return entry(whole?.capabilities, capability);
      return ref.interface === undefined ? whole : entry(whole?.interfaces, ref.interface);
    };
    const [holder, observed] = [part(this.#entities.get(id)), part<unknown>(this.#state.get(id))];
    if (ref.artifact !== undefined) {
      const artifact = entry(holder?.artifacts, ref.artifact);
      const fields = Object.entries(artifact ?? {}).filter(([key]) => ["file", "digest", "version"].includes(key));
      return artifact === undefined ? null : Object.fromEntries(fields);
    }
    const name = ref.property ?? ref.attribute;
    if (name === undefined) return id;
    for (const kind of ref.property === undefined
      ? (["attributes", "properties"] as const)
      : (["properties"] as const)) {
      const [value, slot] = [entry(observed?.[kind], name), entry(holder?.[kind], name)];
      if (value !== undefined) return value;
      if (slot !== undefined) return this.present(slot);
    }
    if (this.#entities.has(id)) return null;
    throw new Unknown();
  }
}

/** The value, or else the `Fault` or the `Unknown` in its place. */
export function attempt(compute: () => unknown): unknown {
  try {
    return compute();
  } catch (error) {
    if (error instanceof Fault || error instanceof Unknown) return error;
    throw error;
  }
}

/** The same, as JSON. */
export function outcome(compute: () => unknown): { value: unknown } | "unknown" | "fault" {
  const value = attempt(compute);
  return value instanceof Unknown ? "unknown" : value instanceof Fault ? "fault" : { value };
}
