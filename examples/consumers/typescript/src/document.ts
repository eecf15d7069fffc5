// Opens an IR or a snapshot: checks its version and its digest, and orders its nodes.

import { createHash } from "node:crypto";

import type { Ir } from "./ir-types.js";
import { canonical, isMap } from "./values.js";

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
  if (document.ir_version.split(".")[0] !== "1") throw new Refused(`unsupported IR version ${document.ir_version}`);
  const ir = document as unknown as Ir;
  if (!isMap(document.manifest) || ir.manifest.digest !== digest(ir)) throw new Refused("the digest does not match");
  return ir;
}

export function digest(ir: Ir): string {
  const covered = { ...ir, state: undefined, manifest: { ...ir.manifest, digest: undefined } };
  return `sha256:${createHash("sha256").update(canonical(covered)).digest("hex")}`;
}

/** The ids of the nodes. Those of one wave can be created together, once the waves before are done. */
export function waves(ir: Ir): string[][] {
  const result: string[][] = [];
  const waveOf = new Map<string, number>();
  for (const node of ir.nodes ?? []) {
    const wave = (node.depends_on ?? []).reduce((last, other) => Math.max(last, (waveOf.get(other) ?? 0) + 1), 0);
    (result[wave] ??= []).push(node.id);
    waveOf.set(node.id, wave);
  }
  return result;
}
