// The present values of a snapshot's slots, and of expressions over them.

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

export class Snapshot {
  readonly #state: Map<string, EntityState>;
  readonly #open: Map<string, OpenRequirement>;
  readonly #entities: Map<string, Holder<Slot>>;
  readonly #results = new Map<Slot, unknown>();

  constructor({ state = {}, nodes = [], relationships = [], open_requirements = [], groups = [], policies = [] }: Ir) {
    this.#state = new Map(Object.entries(state));
    this.#open = new Map(open_requirements.map((requirement) => [requirement.id, requirement]));
    const entities = [...nodes, ...relationships, ...open_requirements, ...groups, ...policies];
    this.#entities = new Map(entities.map((entity) => [entity.id, entity]));
  }

  /** The value that the document gives a slot. Results are remembered, so ask for nodes in their order. */
  present(slot: Slot): unknown {
    const { expr, value = null } = slot;
    if (expr === undefined) return value;
    if (!this.#results.has(slot)) {
      this.#results.set(slot, new Fault("the value depends on itself"));
      this.#results.set(
        slot,
        attempt(() => this.evaluate(expr)),
      );
    }
    const result = this.#results.get(slot);
    if (result instanceof Error) throw result;
    return result;
  }

  evaluate(expr: Expr): unknown {
    if ("literal" in expr) return expr.literal;
    if ("ref" in expr) return this.read(expr.ref);
    if ("call" in expr) return this.#call(expr);
    const given = "input" in expr ? this.#state.get(`input:${expr.input}`)?.value : undefined;
    if (given === undefined) throw new Unknown();
    return given;
  }

  #call({ call, args, as }: Call): unknown {
    if (call === "and" || call === "or") return this.#connective(call === "or", args);
    if (call !== "if")
      return apply(
        call,
        as,
        args.map((arg) => this.evaluate(arg)),
      );
    const [condition, then, otherwise] = args as [Expr, Expr, Expr];
    return this.evaluate(this.evaluate(condition) === true ? then : otherwise);
  }

  #connective(decisive: boolean, args: Expr[]): boolean | null {
    let [isUnset, isUnknown] = [false, false];
    for (const arg of args) {
      const value = attempt(() => this.evaluate(arg));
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
    const { target, capability } = this.#state.get(ref.requirement ?? "") ?? {};
    if (requirement === undefined || target === undefined) return null;
    const [step, ...more] = ref.via ?? [];
    if (more.length > 0) throw new Unknown();
    if (step === undefined) return this.#member(requirement.id, undefined, ref);
    if (step === "source") return this.#member(requirement.source, ref.capability, ref);
    if (step === "target") return this.#member(target, ref.capability, ref);
    if (step !== "target_capability") throw new Unknown();
    const offered = requirement.candidates?.find((candidate) => candidate.node === target)?.capability;
    const name = capability ?? requirement.capability ?? offered;
    return name === undefined ? null : this.#member(target, name, ref);
  }

  #member(id: string, capability: string | undefined, ref: Ref): unknown {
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
    if (name === undefined) throw new Unknown();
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
