// Reads a scene back as a person would, from its shapes alone, and holds it against the edges that DOT has.

import assert from "node:assert/strict";
import { scarpia } from "./support.js";

/** Runs in the page. It follows the line that starts at each label to the boxes at its arrows. */
function followLabels() {
  const next = new Map();
  const tips = new Set();
  const starts = [];
  for (const path of document.querySelectorAll("#edges path")) {
    const points = path.getAttribute("d").match(/[MLC][^MLC]+/g).map((step) => step.slice(1).split(" ").slice(-2).join(" "));
    points.slice(1).forEach((point, at) => next.set(points[at], [...(next.get(points[at]) ?? []), point]));
    starts.push(points[0]);
    if (path.matches(".arrives")) tips.add(points.at(-1));
  }
  const touches = (point, { x, y, width, height }, reach) => {
    const [left, top] = point.split(" ").map(Number);
    return left >= x - reach && left <= x + width + reach && top >= y && top <= y + height;
  };
  const nameOf = (box) => box.querySelector("title").textContent.split("\n")[0];
  const cards = [...document.querySelectorAll(".card")].map((card) => ({ name: nameOf(card.closest(".box")), bounds: card.getBBox() }));
  return [...document.querySelectorAll(".label")].flatMap((label) => {
    const bounds = label.getBBox();
    const reached = new Set(starts.filter((point) => touches(point, bounds, 7)));
    reached.forEach((point) => next.get(point)?.forEach((it) => reached.add(it)));
    const targets = [...reached].filter((point) => tips.has(point)).map((point) => cards.find((card) => touches(point, card.bounds, 0.5))?.name);
    const text = label.parentElement.querySelector("title")?.textContent ?? label.textContent;
    return targets.map((target) => `${nameOf(label.closest(".box"))} -${text}-> ${target}`);
  });
}

/** Runs in the page. It gives the texts that a line crosses, that meet another, or that overrun their box. */
function findClashes() {
  const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const dots = [...document.querySelectorAll("#edges path")].flatMap((path) =>
    Array.from({ length: path.getTotalLength() / 8 }, (_, at) => path.getPointAtLength(at * 8)).map(({ x, y }) => ({ x, y, width: 0, height: 0 })),
  );
  const texts = [...document.querySelectorAll("#boxes text")].map((text) => ({ text, bounds: text.getBBox() }));
  const clashes = texts.filter(({ text, bounds }) => {
    const card = text.closest(".box").querySelector(".card").getBBox();
    const overruns = !text.matches(".label") && (bounds.x < card.x || bounds.x + bounds.width > card.x + card.width);
    return overruns || dots.some((dot) => meet(dot, bounds)) || texts.some((other) => other.text !== text && meet(other.bounds, bounds));
  });
  return clashes.map(({ text }) => text.textContent);
}

/** `words` are the arguments that the page was drawn with. */
export async function assertEdgesAreThoseOfDot(page, ...words) {
  const name = (id) => id.replace(/^(group|policy):|\[\d+\]$/g, "");
  const lines = scarpia("graph", ...words, "--format", "dot").matchAll(/"(.*)" -> "(.*)" \[label="([^"]*)"/g);
  const expected = [...lines].map(([, from, to, label]) => `${name(from)} -${label}-> ${name(to)}`);
  assert.ok(expected.length);
  assert.deepEqual([...new Set(await page.evaluate(followLabels))].sort(), [...new Set(expected)].sort());
}

export async function assertTextIsClear(page) {
  assert.deepEqual(await page.evaluate(findClashes), []);
  for (const selector of [".name", ".row text"]) {
    const all = await page.locator(selector).allTextContents();
    assert.deepEqual(all, [...new Set(all)]);
  }
}

export const overlaps = (page) =>
  page.evaluate(() => {
    const all = [...document.querySelectorAll(".card")].map((it) => it.getBoundingClientRect());
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return all.filter((a, at) => all.slice(0, at).some((b) => meet(a, b))).length;
  });
