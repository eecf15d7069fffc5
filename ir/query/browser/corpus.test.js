// Opens services of the public corpus, which lies in ../shared beside the checkout. See page.test.js for the settings.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertEdgesAreThoseOfDot, assertTextIsClear } from "./tests/drawing.js";
import { box, drawn, find, here, matches, scarpia, section, visit } from "./tests/support.js";

const shared = (path) => here(`../../../../../shared/${path}`);

test("the ETSI flavour shows its group and its 11 policies, with their targets and values", () => {
  const path = shared("corpus/etsi-nfv/scale_ng/Definitions/v2_sample1_df_simple.yaml");
  const { policies } = JSON.parse(scarpia("compile", path));
  return visit(drawn(path), async (page) => {
    assert.equal(await page.textContent("#counts"), "19 nodes, 1 group, 11 policies");
    await assertEdgesAreThoseOfDot(page, path);
    await assertTextIsClear(page);
    await page.locator(".box.group .name").click();
    assert.deepEqual(await section(page, "Members"), ["nodes | VDU1[0] VDU2[0]"]);
    for (const { name, targets = [], properties } of policies) {
      assert.equal(await find(page, name), name);
      const shown = [...(await section(page, "Targets")), ...(await section(page, "Properties"))].join("\n");
      assert.ok([...targets, ...Object.keys(properties)].every((it) => shown.includes(it)), shown);
    }
    assert.equal(await find(page, "number_of_instances=3"), "VDU1_instantiation_levels");
    assert.ok((await section(page, "Properties")).includes("levels.instantiation_level_2.number_of_instances | 3 | configurable"));
  });
});

test("in galaxy_elastic_cluster every edge has its own label", () => {
  const map = `https://raw.githubusercontent.com/indigo-dc/tosca-types/master/=${shared("corpus/indigo")}`;
  const words = [shared("corpus/indigo/examples/galaxy_elastic_cluster.yaml"), "--map", map];
  return visit(drawn(...words), async (page) => {
    await assertEdgesAreThoseOfDot(page, ...words);
    await assertTextIsClear(page);
  });
});

test("in Online Boutique port=80 finds the one node that has it, and none with 8080", () =>
  visit(drawn(shared("corpus/oasis/examples/online_boutique/main.yaml"), "--profile-path", shared("corpus/oasis/profiles")), async (page) => {
    assert.deepEqual(await matches(page, "port=80"), ["frontend[0]"]);
    assert.deepEqual(await matches(page, "port=8080"), ["recommend[0]"]);
  }));

test("odd names stay within their boxes and apart", () =>
  visit(drawn(shared("faults/messages/page/odd.yaml")), async (page) => {
    await box(page, "payments_eu_west_worker_pool").locator(".count").click();
    await assertTextIsClear(page);
    assert.deepEqual(await matches(page, "port=80"), ["web[0]"]);
  }));
