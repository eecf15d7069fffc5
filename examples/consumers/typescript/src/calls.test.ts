// Holds the evaluator to the table that Scarpia's own is tested with, and to expressions that it has no room for.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import type { Call, Expr, Ir } from "./ir-types.js";
import { Snapshot, outcome } from "./snapshot.js";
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

const sample = JSON.parse(readFileSync(new URL("../../expressions.json", import.meta.url), "utf8")) as {
  snapshot: Ir;
  cases: { name: string; expr: Expr; gives: unknown }[];
};
assert.ok(sample.cases.length > 10);
for (const { name, expr, gives } of sample.cases) {
  await test(name, () => {
    const given = outcome(() => new Snapshot(sample.snapshot).evaluate(expr));
    assert.equal(canonical(given), canonical(gives));
  });
}
