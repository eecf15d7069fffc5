// Awkward names in all three formats, for nodes, a group and a policy.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { BLANK, drawn, heading, here, scarpia, service, visit } from "./support.js";

const NAMES = ["</script><img src=x onerror=alert(1)>", '"]; a -> b; \\N &lt; \\', "`**x**` %%{init}%% #35; fa:fa-car", "direction TB $$x^2$$ a\\nb", "__proto__", "- é 名 _a_ [b](c) a&b+c 100%"];
const [GROUP, POLICY] = ['"]] <img src=x>', '"}} <img src=x>'];
const awkward = service(
  "awkward",
  Object.fromEntries(NAMES.map((name, at) => [name, { type: "Part", description: name, properties: { note: name }, ...(at && { requirements: [{ use: NAMES[at - 1] }] }) }])),
  { groups: { [GROUP]: { type: "Set", members: [NAMES[0]] } }, policies: [{ [POLICY]: { type: "Rule", targets: [GROUP] } }] },
);
const ir = JSON.parse(scarpia("compile", awkward));
const entities = [...ir.nodes, ...ir.groups, ...ir.policies];

test("names stay text in the page and in its address", () =>
  visit(drawn(awkward), async (page) => {
    for (const [at, { id, name }] of entities.entries()) {
      await page.locator(".heading").nth(at).dispatchEvent("click");
      assert.equal(await heading(page), name ?? id);
      if (at < NAMES.length) assert.equal(await page.locator("#panel .value").first().textContent(), NAMES[at]);
      assert.equal(await page.locator("img").count(), 0);
    }
    for (const { id, name } of entities.slice(0, -1).reverse()) {
      await page.goBack();
      assert.equal(await heading(page), name ?? id);
    }
  }));

test("names stay text in Graphviz", () => {
  const { objects, edges } = JSON.parse(execFileSync("dot", ["-Tjson"], { input: scarpia("graph", awkward, "--format", "dot") }));
  assert.deepEqual(objects.map((node) => node._ldraw_.find((step) => step.op === "T").text), entities.map((it) => it.id));
  assert.equal(edges.length, entities.length - 1);
});

test("names stay text in Mermaid", () =>
  visit(BLANK, async (page) => {
    await page.addScriptTag({ path: here("../node_modules/@mermaid-js/tiny/dist/mermaid.tiny.js") });
    const labels = await page.evaluate(async (text) => {
      document.body.innerHTML = (await mermaid.render("picture", text)).svg;
      return [...document.querySelectorAll(".node .nodeLabel")].map((label) => label.textContent);
    }, scarpia("graph", awkward, "--format", "mermaid"));
    assert.deepEqual(labels.sort(), entities.map((it) => it.id + it.type).sort());
  }));
