// Holds the evaluator to the table that Scarpia's own is tested with.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import type { Call } from "./ir-types.js";
import { Snapshot } from "./snapshot.js";
import { Fault, canonical } from "./values.js";

const table = readFileSync(new URL("../../../../ir/model/tests/model/calls.txt", import.meta.url), "utf8");
const lines = table.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
const snapshot = new Snapshot({ ir_version: "1.0", manifest: { compiler: "none" } });

assert.ok(lines.length > 100);
for (const line of lines) {
  await test(line, () => {
    const [, call, as, args = "", expected = ""] = /^(\w+)(?::(\w+))? (.*) -> (.*)$/.exec(line) ?? [];
    const expr = { call, as, args: (JSON.parse(args) as unknown[]).map((literal) => ({ literal })) } as Call;
    if (expected === "fault") assert.throws(() => snapshot.evaluate(expr), Fault);
    else assert.equal(canonical(snapshot.evaluate(expr)), canonical(JSON.parse(expected)));
  });
}
