// Drives what `scarpia graph` writes in the programs that read it: Chromium, Graphviz and Mermaid.
// SCARPIA names the binary, and CHROMIUM the browser. With SCREENSHOT=FILE, it also takes the manual's picture.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CLUSTER = here("../../../examples/cluster/service.yaml");
const folder = mkdtempSync(join(tmpdir(), "scarpia-page-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const scarpia = (...words) => execFileSync(process.env.SCARPIA, [...words, "--offline"], { encoding: "utf8", maxBuffer: 1 << 28 });

/** Writes a service whose nodes have a `note` and may `use` each other. */
function service(name, templates) {
  const Part = {
    properties: { note: { type: "string", required: false } },
    capabilities: { part: "Usable" },
    requirements: [{ use: { capability: "Usable", relationship: "Uses" } }],
  };
  const file = join(folder, `${name}.yaml`);
  const types = { capability_types: { Usable: {} }, relationship_types: { Uses: {} }, node_types: { Part } };
  writeFileSync(file, JSON.stringify({ tosca_definitions_version: "tosca_2_0", ...types, service_template: { node_templates: templates } }, null, 1));
  return file;
}

/** Runs `check` on a page, which must load nothing else and raise no error. */
async function visit(url, check) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 720 }, offline: url.startsWith("file:") });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  await page.goto(url);
  await check(page);
  await page.close();
  assert.deepEqual(faults, []);
}

function drawn(path) {
  const file = join(folder, "page.html");
  scarpia("graph", path, "-o", file);
  return pathToFileURL(file).href;
}

const box = (page, name) => page.locator(".box").filter({ has: page.locator(".name").getByText(name, { exact: true }) });

async function find(page, words) {
  await page.fill("#search", words);
  await page.press("#search", "Enter");
  return page.textContent("#panel h2");
}

const overlaps = (page) =>
  page.evaluate(() => {
    const all = [...document.querySelectorAll(".box > .card[x='0']")].map((it) => it.getBoundingClientRect());
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return all.filter((a, at) => all.slice(0, at).some((b) => meet(a, b))).length;
  });

test("the cluster folds, unfolds, and shows a node's values and handlers", () =>
  visit(drawn(CLUSTER), async (page) => {
    const nodes = JSON.parse(scarpia("query", CLUSTER, "--format", "json"));
    assert.equal(await page.locator(".box").count(), new Set(nodes.map((node) => node.template)).size);
    assert.equal(await page.locator(".row").count(), 0);

    const node = nodes.find((it) => it.index === 1 && it.template.includes("control"));
    await box(page, node.template).locator(".count").click();
    assert.equal(await page.locator(".row").count(), nodes.filter((it) => it.template === node.template).length);
    await page.locator(".row").getByText(node.id).click();
    const panel = await page.textContent("#panel");
    for (const [name, slot] of Object.entries(node.properties).filter(([, slot]) => typeof slot.value === "string")) {
      assert.ok(panel.includes(`${name}${slot.value}${slot.mutability}`), name);
    }
    if (process.env.SCREENSHOT) {
      await page.click("#fit");
      await page.mouse.move(0, 0);
      await page.screenshot({ path: process.env.SCREENSHOT });
    }

    const active = nodes.find((it) => it.handlers);
    assert.equal(await find(page, active.id), active.id);
    const handlers = await page.locator("#panel .handler").allTextContents();
    for (const [name, { event }] of Object.entries(active.handlers)) {
      assert.ok(handlers.some((text) => text.startsWith(name) && text.includes(event)), name);
    }

    await page.reload();
    assert.equal(await page.textContent("#panel h2"), active.id);
    await page.click("#fold");
    assert.equal(await page.locator(".row").count(), 0);
    await page.click("#fold");
    assert.ok((await page.locator(".row").count()) > 3);
    assert.equal(await overlaps(page), 0);
  }));

test("dragging pans and the wheel zooms", () =>
  visit(drawn(service("one", { part: { type: "Part" } })), async (page) => {
    const bounds = () => page.locator(".box").first().boundingBox();
    const start = await bounds();
    await page.mouse.move(start.x + 30, start.y + 20);
    await page.mouse.down();
    await page.mouse.move(start.x + 130, start.y + 20, { steps: 3 });
    await page.mouse.up();
    assert.ok(Math.abs((await bounds()).x - start.x - 100) < 2);
    assert.equal(await page.locator(".selected").count(), 0);
    await page.mouse.wheel(0, -100);
    await page.waitForFunction((width) => document.querySelector(".box").getBoundingClientRect().width > width * 1.1, start.width);
  }));

const SHAPES = {
  chain: (at) => [at - 1],
  star: () => [0],
  mesh: (at) => [(at * 7919) % 1009 % at, Math.floor(at / 3)],
  dust: () => [],
};
for (const [name, uses] of Object.entries(SHAPES)) {
  test(`a ${name} of 1,000 templates can be searched and read`, () => {
    const requirements = (at) => [...new Set(at ? uses(at) : [])].map((other) => ({ use: `part${other}` }));
    const template = (at) => ({ type: "Part", properties: { note: `serial-${at}.` }, ...(requirements(at).length && { requirements: requirements(at) }) });
    const file = service(name, Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`part${at}`, template(at)])));
    return visit(drawn(file), async (page) => {
      assert.equal(await page.locator(".box").count(), 1000);
      assert.equal(await overlaps(page), 0);
      assert.equal(await find(page, "serial-777."), "part777[0]");
      const { x, y, width } = await page.locator(".box.selected").boundingBox();
      assert.ok(width > 90 && x > 0 && x < 1000 && y > 0 && y < 800, `${x} ${y} ${width}`);
      assert.equal(await find(page, "part7"), "part7[0]");
    });
  });
}

test("one of 5,000 instances can be found", () =>
  visit(drawn(service("many", { part: { type: "Part", count: 5000 } })), async (page) => {
    assert.equal(await find(page, "part[4321]"), "part[4321]");
    assert.equal(await page.textContent(".row.selected"), "part[4321]");
  }));

const NAMES = ["</script><img src=x onerror=alert(1)>", '"]; a -> b; \\N &lt; \\', "`**x**` %%{init}%% #35; fa:fa-car", "direction TB $$x^2$$ a\\nb", "__proto__", "- é 名 _a_ [b](c)"];
const awkward = service(
  "awkward",
  Object.fromEntries(NAMES.map((name, at) => [name, { type: "Part", description: name, properties: { note: name }, ...(at && { requirements: [{ use: NAMES[at - 1] }] }) }])),
);
const awkwardIds = JSON.parse(scarpia("query", awkward, "--format", "json")).map((node) => node.id);

test("names stay text in the page", () =>
  visit(drawn(awkward), async (page) => {
    for (const [at, name] of NAMES.entries()) {
      await page.locator(".box").nth(at).dispatchEvent("click");
      assert.equal(await page.textContent("#panel h2"), awkwardIds[at]);
      assert.equal(await page.locator("#panel .value").first().textContent(), name);
    }
    assert.equal(await page.locator("img").count(), 0);
  }));

test("names stay text in Graphviz", () => {
  const { objects, edges } = JSON.parse(execFileSync("dot", ["-Tjson"], { input: scarpia("graph", awkward, "--format", "dot") }));
  assert.deepEqual(objects.map((node) => node._ldraw_.find((step) => step.op === "T").text), awkwardIds);
  assert.equal(edges.length, NAMES.length - 1);
});

test("names stay text in Mermaid", async () => {
  const page = await browser.newPage({ offline: true });
  await page.addScriptTag({ path: here("node_modules/mermaid/dist/mermaid.min.js") });
  const labels = await page.evaluate(async (text) => {
    document.body.innerHTML = (await mermaid.render("picture", text)).svg;
    return [...document.querySelectorAll(".node .nodeLabel")].map((label) => label.textContent);
  }, scarpia("graph", awkward, "--format", "mermaid"));
  assert.deepEqual(labels.sort(), awkwardIds.map((id) => `${id}Part`).sort());
});

test("the page is also the server's front page", async () => {
  const server = spawn(process.env.SCARPIA, ["serve", awkward, "--listen", "127.0.0.1:0"], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    await visit(String(line).trim().split(" ").pop(), async (page) => assert.equal(await find(page, "proto"), "__proto__[0]"));
  } finally {
    server.kill();
  }
});
