// What the search finds, and what it must not.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SAMPLE, drawn, example, heading, isReadable, matches, visit } from "./support.js";

const SECRET = "hunter2";

test("name=value matches whole names and values at any depth, and words match types and descriptions", () => {
  const url = drawn(SAMPLE, "--input", `password=${SECRET}`);
  assert.ok(!readFileSync(new URL(url), "utf8").includes(SECRET));
  const expected = {
    "port=80": ["web[0]"],
    "admin_port=80": ["admin[0]"],
    "port=8": [],
    "ort=80": [],
    "port=80 admin": ["web[0]"],
    "port=80 rows": [],
    "admin_port=": ["admin[0]"],
    "FORMAT=XFS": ["db[0]"],
    "boot.format=ext4": ["db[0]"],
    "boot.format=xfs": [],
    "aliases=shop": ["web[0]"],
    "size=20 GB": ["db[0]"],
    "size=20GB": ["db[0]"],
    "size=20": [],
    "size=20000 MB": ["db[0]"],
    "size=1.5GB": ["db[0]"],
    "size=20 MB": [],
    "grace=1.5 h": ["db[0]"],
    "weight=1.0": ["admin[0]"],
    "release=1.10": ["admin[0]"],
    "release=1.1": [],
    "endpoint.port=80": ["web[0]"],
    "port = 80": ["web[0]"],
    'owner="team blue"': ["web[0]"],
    "zone=north": ["front"],
    "memory=4 GB": ["cap"],
    quota: ["cap", "unaimed"],
    "software format=xfs": ["db[0]"],
    "greets customers": ["web[0]"],
    "keeps rows": ["db[0]"],
    nightly: ["db[0]"],
    [SECRET]: [],
    [`password=${SECRET}`]: [],
    "password=sensitive": [],
  };
  return visit(url, async (page) => {
    const found = {};
    for (const words of Object.keys(expected)) found[words] = await matches(page, words);
    assert.deepEqual(found, expected);
  });
});

test("Enter steps through the twelve workers with max_pods=250", () =>
  visit(drawn(example("cluster")), async (page) => {
    const workers = Array.from({ length: 12 }, (_, at) => `worker[${at}]`);
    assert.deepEqual(await matches(page, "max_pods=250"), workers);
    for (const worker of [...workers, workers[0]]) {
      await page.keyboard.press("Enter");
      assert.equal(await heading(page), worker);
    }
    await page.keyboard.press("Shift+Enter");
    assert.deepEqual([await heading(page), await page.textContent("#matches")], ["worker[11]", "12 of 12"]);
    assert.ok(await isReadable(page.locator(".row.selected")));
    assert.deepEqual(await page.locator("#panel .hit .key").allTextContents(), ["max_pods"]);
    await page.keyboard.press("Escape");
    assert.deepEqual([await page.locator(".found").count(), await heading(page)], [0, "worker[11]"]);
  }));
