// Boxes, edges and labels, on a desk and on a phone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertEdgesAreThoseOfDot, assertTextIsClear, overlaps } from "./drawing.js";
import { PHONE, SAMPLE, box, drawn, example, find, heading, isReadable, service, visit } from "./support.js";

test("the cluster folds and unfolds", () =>
  visit(drawn(example("cluster")), async (page) => {
    assert.deepEqual([await page.locator(".box").count(), await page.locator(".row").count()], [3, 0]);
    await box(page, "control_plane").locator(".count").click();
    assert.equal(await page.locator(".row").count(), 3);
    await page.locator(".row", { hasText: "control_plane[1]" }).click();
    assert.equal(await heading(page), "control_plane[1]");
    await page.click("#fold");
    assert.equal(await page.locator(".row").count(), 0);
    await page.click("#fold");
    assert.equal(await page.locator(".row").count(), 18);
    assert.equal(await overlaps(page), 0);
  }));

test("dragging pans and the wheel zooms", () =>
  visit(drawn(example("cluster")), async (page) => {
    const bounds = () => page.locator(".card").first().boundingBox();
    const start = await bounds();
    await page.mouse.move(start.x + 30, start.y + 20);
    await page.mouse.down();
    await page.mouse.move(start.x + 130, start.y + 20, { steps: 3 });
    await page.mouse.up();
    assert.ok(Math.abs((await bounds()).x - start.x - 100) < 2);
    assert.equal(await page.locator(".selected").count(), 0);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction((width) => document.querySelector(".card").getBoundingClientRect().width > width * 1.1, start.width);
  }));

/** With edges that run back, and edges within one template. */
const tangle = service("tangle", {
  a: { type: "Part", count: 3, requirements: [{ use: "c" }, { use: { node: ["a", 0] } }] },
  b: { type: "Part", requirements: [{ use: "a" }] },
  c: { type: "Part", requirements: [{ use: "b" }, { use: "d" }] },
  d: { type: "Part", requirements: [{ use: "c" }] },
});

for (const [name, path] of Object.entries({ sample: SAMPLE, replicated: example("replicated"), tangle })) {
  test(`in the ${name} service each label leads to its own targets, and no text is crossed, overruns or repeats`, () =>
    visit(drawn(path), async (page) => {
      for (const step of ["#fit", "#fold"]) {
        await page.click(step);
        await assertEdgesAreThoseOfDot(page, path);
        await assertTextIsClear(page);
        assert.equal(await overlaps(page), 0);
      }
    }));
}

test("a phone shows readable boxes, and the panel below them", () =>
  visit(
    drawn(example("cluster")),
    async (page) => {
      assert.ok(await isReadable(box(page, "control_plane").locator(".card")));
      await box(page, "control_plane").locator(".name").tap();
      assert.equal(await heading(page), "control_plane[0]");
      assert.equal(await find(page, "worker[11]"), "worker[11]");
      assert.ok(await isReadable(page.locator(".row.selected")));
      const [stage, panel] = [await page.locator("#stage").boundingBox(), await page.locator("#panel").boundingBox()];
      assert.ok(stage.height > 280 && panel.height > 280 && panel.y >= stage.y + stage.height - 1);
      const widths = await page.evaluate(() => [document.documentElement, document.getElementById("panel")].map((it) => it.scrollWidth));
      assert.ok(widths.every((width) => width <= PHONE.viewport.width), String(widths));
    },
    PHONE,
  ));

if (process.env.SCREENSHOT) {
  test("the manual's picture", () =>
    visit(drawn(example("cluster")), async (page) => {
      await box(page, "control_plane").locator(".count").click();
      await box(page, "worker").locator(".name").click();
      await page.click("#fit");
      await page.mouse.move(0, 0);
      await page.screenshot({ path: process.env.SCREENSHOT });
    }));
}
