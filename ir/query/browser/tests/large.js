// Graphs of 1,000 templates, in several shapes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertEdgesAreThoseOfDot, overlaps } from "./drawing.js";
import { drawn, find, heading, isReadable, service, visit } from "./support.js";

/** A service in which each part uses those that `uses` gives for its number. */
function thousand(name, uses) {
  const template = (at) => {
    const requirements = [...new Set(at ? uses(at) : [])].filter((other) => other >= 0).map((other) => ({ use: `part${other}` }));
    return { type: "Part", properties: { note: `serial-${at}.` }, ...(requirements.length && { requirements }) };
  };
  return service(name, Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`part${at}`, template(at)])));
}

/** Where each box is on the screen, in the order of the parts. */
const cards = (page) =>
  page.evaluate(() => {
    const all = [...document.querySelectorAll(".box")].map((box) => [box.querySelector(".name").textContent.slice(4), box.querySelector(".card")]);
    return all.sort((a, b) => a[0] - b[0]).map(([, card]) => card.getBoundingClientRect().toJSON());
  });

// In the first two, of every three parts the last alone needs the second, which alone needs the first.
const SHAPES = {
  chain: (at) => [[], [at - 1], [at - 1, at - 3]][at % 3],
  star: (at) => [[], [at - 1], at > 2 ? [at - 1, 2] : [1]][at % 3],
  mesh: (at) => [((at * 7919) % 1009) % at, Math.floor(at / 3)],
};

for (const [name, uses] of Object.entries(SHAPES)) {
  test(`a ${name} of 1,000 templates can be surveyed, searched and read`, () => {
    const file = thousand(name, uses);
    return visit(drawn(file), async (page) => {
      assert.equal(await overlaps(page), 0);
      assert.ok(await page.locator("#minimap").isVisible());
      if (name === "chain") await assertEdgesAreThoseOfDot(page, file);

      await page.keyboard.press("0");
      const all = await cards(page);
      assert.equal(all.length, 1000);
      assert.ok(all.every((it) => it.width > 8 && it.left > 0 && it.right < 920 && it.top > 48 && it.bottom < 720));
      if (name !== "mesh") {
        const distances = all.flatMap((it, at) => (at % 3 ? [Math.hypot(it.x - all[at - 1].x, it.y - all[at - 1].y) / it.width] : []));
        assert.ok(Math.max(...distances) < 4, `a part is ${Math.max(...distances)} widths from what only it needs`);
      }
      const names = await page.locator(".landmark").allTextContents();
      assert.ok(names.length >= 15, String(names));
      await page.locator(".landmark").first().click();
      assert.equal(await heading(page), `${names[0]}[0]`);
      assert.ok(await isReadable(page.locator(".selected .card")));

      assert.equal(await find(page, "serial-777."), "part777[0]");
      assert.ok(await isReadable(page.locator(".selected .card")));
      assert.equal(await find(page, "part7"), "part7[0]");
    });
  });
}

test("typing only marks the boxes, the overview names the matches, and the map moves the view", () =>
  visit(drawn(thousand("dust", () => [])), async (page) => {
    await page.keyboard.press("0");
    await page.evaluate(() => {
      window.redrawn = 0;
      new MutationObserver((changes) => (window.redrawn += changes.length)).observe(document.getElementById("scene"), { childList: true, subtree: true });
    });
    await page.locator("#search").pressSequentially("l-432.");
    assert.equal(await page.evaluate(() => window.redrawn), 0);
    assert.deepEqual(await page.locator(".found .name, .landmark").allTextContents(), ["part432", "part432"]);

    await page.keyboard.press("Enter");
    await page.locator("#minimap").click({ position: { x: 100, y: 8 } });
    const top = Math.min(...(await cards(page)).map((it) => it.top));
    assert.ok(top > 48 && top < 720, String(top));
  }));

test("one of 5,000 instances can be found, and a long list goes on", () =>
  visit(drawn(service("many", { part: { type: "Part", count: 5000 } })), async (page) => {
    assert.equal(await find(page, "part[4321]"), "part[4321]");
    assert.equal(await page.textContent(".row.selected text"), "part[4321]");
    await page.getByText("5,000 instances").click();
    await page.getByText("and 4,800 more").click();
    assert.deepEqual([await page.textContent(":focus"), await page.locator("#panel .result").count()], ["part[200]", 400]);
  }));
