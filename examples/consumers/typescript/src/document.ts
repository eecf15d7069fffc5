// Opens an IR or a snapshot: checks its version, its features and its digest, and orders its nodes.

import { createHash } from "node:crypto";

import type { Ir, Node } from "./ir-types.js";
import { canonical, isList, isMap } from "./values.js";

// This reader runs no handler, so `immediate` and `transitions` ask nothing of it. List only what yours honours.
const FEATURES: unknown[] = ["collections", "exists", "immediate", "invariants", "time", "timers", "transitions"];

/** The document cannot be trusted. */
export class Refused extends Error {}

export function load(text: string): Ir {
  let document: unknown;
  try {
    document = JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    throw new Refused("not JSON");
  }
  if (!isMap(document) || typeof document.ir_version !== "string") throw new Refused("not an IR");
  const [major] = document.ir_version.split(".");
  if (major !== "1" && major !== "2") throw new Refused(`unsupported IR version ${document.ir_version}`);
  const { requires = [] } = document;
  if (!isList(requires)) throw new Refused("not an IR");
  for (const feature of requires) {
    if (!FEATURES.includes(feature)) throw new Refused(`unsupported feature ${JSON.stringify(feature)}`);
  }
  const ir = document as unknown as Ir;
  if (!isMap(document.manifest) || ir.manifest.digest !== digest(ir)) throw new Refused("the digest does not match");
  return ir;
}

export function digest(ir: Ir): string {
  const covered = { ...ir, state: undefined, manifest: { ...ir.manifest, digest: undefined } };
  return `sha256:${createHash("sha256").update(canonical(covered)).digest("hex")}`;
}

/**
 * The ids of the nodes. Those of one wave can be created together, once the waves before are done.
 * A dependency that is not among `nodes` does not exist, and is passed over.
 */
export function waves(nodes: Node[]): string[][] {
  const result: string[][] = [];
  const waveOf = new Map<string, number>();
  for (const node of nodes) {
    const wave = (node.depends_on ?? []).reduce((last, other) => Math.max(last, (waveOf.get(other) ?? -1) + 1), 0);
    (result[wave] ??= []).push(node.id);
    waveOf.set(node.id, wave);
  }
  return result;
}
