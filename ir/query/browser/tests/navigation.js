// The keyboard, the address and the Back button.

import assert from "node:assert/strict";
import { test } from "node:test";
import { box, drawn, example, find, heading, isReadable, visit } from "./support.js";

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const focusedText = (page) => page.locator(":focus text").first().textContent();

test("from unit 150 of the fleet the panel is one key away, and the view follows the focus", () =>
  visit(drawn(example("fleet")), async (page) => {
    await press(page, "/");
    await page.keyboard.type("inference[150]");
    await press(page, "Enter", "Tab");
    assert.equal(await focusedText(page), "inference[150]");
    await press(page, "Tab");
    assert.equal(await page.locator(":focus").getAttribute("id"), "panel");

    await press(page, "Shift+Tab", ...Array(20).fill("ArrowDown"));
    assert.equal(await focusedText(page), "inference[170]");
    assert.ok(await isReadable(page.locator(":focus")));
    await press(page, "Enter");
    assert.equal(await heading(page), "inference[170]");
    await press(page, "ArrowRight");
    assert.equal(await focusedText(page), "postgresql");
    assert.ok(await isReadable(page.locator(":focus")));

    await press(page, "Tab", "Tab", "Enter");
    assert.equal(await heading(page), "inference");
    assert.equal(await page.locator(":focus").getAttribute("id"), "panel");
  }));

test("the keyboard unfolds a box, and keeps the focus", () =>
  visit(drawn(example("cluster")), async (page) => {
    await press(page, "/", "Tab", "ArrowDown", "Enter", "ArrowDown", "Enter");
    assert.equal(await heading(page), "etcd[0]");
    assert.equal(await page.locator(".row").count(), 3);
  }));

test("Back goes to the previous node, and a link to one that is gone says so", () =>
  visit(drawn(example("cluster")), async (page) => {
    await box(page, "etcd").locator(".name").click();
    await page.locator("#panel .link", { hasText: "control_plane[2]" }).click();
    await find(page, "worker[7]");
    for (const name of ["control_plane[2]", "etcd[0]"]) {
      await page.goBack();
      assert.equal(await heading(page), name);
    }
    await page.goForward();
    await page.reload();
    assert.equal(await page.textContent(".row.selected text"), "control_plane[2]");

    await page.goto(`${drawn(example("cluster"))}#etcd%5B9%5D`);
    assert.match(await page.textContent("#panel"), /^etcd\[9\]This graph has nothing of that name.*etcd\[2\]/);
    assert.equal(await page.locator(".selected").count(), 0);
  }));
