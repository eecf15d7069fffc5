// What the panel says of nodes, groups and policies.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SAMPLE, box, drawn, example, find, folder, heading, here, scarpia, section, visit } from "./support.js";

test("groups and policies show with their targets and values", () =>
  visit(drawn(SAMPLE), async (page) => {
    assert.deepEqual(await page.locator(".box.group .name, .box.policy .name").allTextContents(), ["front", "cap", "unaimed"]);
    await box(page, "cap").locator(".name").click();
    assert.deepEqual(await section(page, "Targets"), ["nodes | db[0]", "groups | front", "their members | admin[0] web[0]"]);
    assert.ok((await section(page, "Properties")).includes("limits.memory | 4 GB | configurable"));
    await page.locator("#panel .link", { hasText: "front" }).click();
    assert.deepEqual(await section(page, "Members"), ["nodes | admin[0] web[0]"]);
    assert.deepEqual(await section(page, "Properties"), ["zone | north | configurable"]);
    await page.locator("#panel .link", { hasText: "web[0]" }).click();
    assert.equal(await heading(page), "web[0]");
    assert.deepEqual(await section(page, "Groups and policies"), ["groups | front", "policies | cap"]);
  }));

test("a value is a tree with quantities, and a node has its operations and timers", () =>
  visit(`${drawn(SAMPLE)}#db[0]`, async (page) => {
    const storage = (await section(page, "Properties")).filter((line) => line.startsWith("storage"));
    assert.deepEqual(storage, [
      "storage | 3 fields | configurable",
      "storage.boot | 2 fields | immutable",
      "storage.boot.format | ext4 | immutable",
      "storage.boot.size | 20 GB | immutable",
      "storage.grace | 90 m | configurable",
      "storage.spare | 1 item | configurable",
      "storage.spare.0 | 2 fields | configurable",
      "storage.spare.0.format | xfs | immutable",
      "storage.spare.0.size | 1500 MB | configurable",
    ]);
    assert.deepEqual(await section(page, "Attributes"), ["health | 2 fields | immutable", "health.load | 1 | mutable", "health.since | May | immutable"]);
    assert.ok((await section(page, "Needed by")).includes("the_store_that_holds_every_order_ever_placed | web[0] | Uses"));
    await page.locator("summary", { hasText: "storage" }).click();
    assert.ok(await page.getByText("ext4").isHidden());
    await page.locator("summary", { hasText: "Care.back_up" }).click();
    assert.deepEqual(await section(page, "Operations"), [
      "Care.back_up | sample.yaml",
      "Care.back_up.keep | 7",
      "Care.back_up.login | sensitive",
      "Care | restore | no implementation",
    ]);
    assert.deepEqual(await section(page, "Timers"), ["nightly | on every: 1 d | call Care.back_up"]);
  }));

test("units and ranges read as they were written, and a policy has its own triggers", () =>
  visit(`${drawn(here("simple.yaml"))}#east[0]`, async (page) => {
    assert.deepEqual(await section(page, "Properties"), ["delay | 700 ms | configurable", "ports | [1024, UNBOUNDED] | configurable", "rate | 8 Mbps | configurable"]);
    await find(page, "policy:heal");
    const [trigger, ...others] = await section(page, "Triggers");
    assert.match(trigger, /^on.loss \| on loss \| watch from 2030-01-01.*, until 2031-01-01.*, period: 60 s, evaluations: 2, method: average \| if self.state == "error" \| call Standard.start$/);
    assert.deepEqual(others, []);
    await find(page, "heal.fast");
    assert.deepEqual(await section(page, "Triggers"), ["jitter | on jitter | call Standard.stop"]);
  }));

test("a field shows as immutable exactly if a plan replaces the node when it changes", () =>
  visit(`${drawn(SAMPLE)}#db[0]`, async (page) => {
    const lines = await section(page, "Properties");
    const [before, after] = ["before.json", "sample.yaml"].map((name) => join(folder, name));
    copyFileSync(SAMPLE, after);
    scarpia("compile", after, "-o", before);
    for (const [old, changed] of [["ext4", "zfs"], ["20 GB", "30 GB"], ["90 m", "80 m"], ["xfs", "zfs"], ["1500 MB", "2 GB"]]) {
      writeFileSync(after, readFileSync(SAMPLE, "utf8").replace(old, changed));
      const plan = scarpia("plan", after, "--from", before);
      assert.match(plan, /db\[0\] +(replace|update)/);
      assert.equal(/db\[0\] +replace/.test(plan), lines.some((line) => line.endsWith(`| ${old} | immutable`)), plan);
    }
  }));

test("the cluster's nodes have their values, rollout and handlers", () =>
  visit(`${drawn(example("cluster"))}#worker[1]`, async (page) => {
    const properties = await section(page, "Properties");
    assert.ok(properties.includes("kubelet.cgroup_driver | systemd | immutable"));
    assert.ok(properties.includes("kubelet.max_pods | 250 | configurable"));
    assert.deepEqual(await section(page, "Rollout"), ["batch | 3", "pause | 2 m", "max_failures | 1"]);

    const node = JSON.parse(scarpia("query", example("cluster"), "--format", "json")).find((it) => it.template === "control_plane");
    assert.equal(await find(page, node.id), node.id);
    const lines = [...(await section(page, "Properties")), ...(await section(page, "Handlers"))];
    for (const [name, slot] of Object.entries(node.properties)) assert.ok(lines.includes(`${name} | ${slot.value} | ${slot.mutability}`), name);
    for (const [name, { event }] of Object.entries(node.handlers)) assert.ok(lines.some((it) => it.startsWith(name) && it.includes(event)), name);
  }));
