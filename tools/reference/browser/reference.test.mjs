// Drives the pages of `scarpia doc` in Chromium, from file:// and with no network.
// SCARPIA names the binary, and CHROMIUM the browser. The packages are those of the graph page's test.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const { chromium } = createRequire(new URL("../../../ir/query/browser/", import.meta.url))("playwright-core");
const folder = mkdtempSync(join(tmpdir(), "scarpia-reference-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Writes the pages of a profile, and gives the URL of their folder. */
function site(name, profile) {
  execFileSync(process.env.SCARPIA, ["doc", profile, "-o", join(folder, name), "--offline"]);
  return `${pathToFileURL(join(folder, name)).href}/`;
}

/** Runs `check` on the index, which must load nothing from elsewhere and raise no error. */
async function visit(url, width, check) {
  const page = await browser.newPage({ viewport: { width, height: 720 }, offline: true });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => !request.url().startsWith(url) && faults.push(request.url()));
  await page.goto(`${url}index.html`);
  await check(page);
  await page.close();
  assert.deepEqual(faults, []);
}

async function find(page, words, ending) {
  await page.fill("#search", words);
  await page.press("#search", "Enter");
  await page.waitForURL((url) => url.href.endsWith(ending));
}

const simple = site("simple", "tosca_simple_yaml_1_3");

test("the search leads to a type and to a member, also on the page that is open", () =>
  visit(simple, 1280, async (page) => {
    await find(page, "webserver", "node-tosca.nodes.webserver.html");
    assert.equal(await page.textContent("h1"), "tosca.nodes.WebServer");
    await find(page, "nodes.compute private_address", "#attributes.private_address");
    await find(page, "local_storage", "#requirements.local_storage");
    const top = await page.locator(":target").evaluate((member) => member.getBoundingClientRect().top);
    assert.ok(top > 52 && top < 720, `the member is at ${top}`);
  }));

test("an inherited member links to the type that declares it", () =>
  visit(simple, 1280, async (page) => {
    await page.getByRole("link", { name: "tosca.nodes.Compute", exact: true }).click();
    await page.click('[id="attributes.state"] .origin a');
    assert.equal(await page.textContent("h1"), "tosca.nodes.Root");
  }));

test("the keyboard opens and closes the search", () =>
  visit(simple, 1280, async (page) => {
    await page.keyboard.type("/zzzz");
    assert.equal(await page.textContent("#results"), "No results");
    assert.equal(await page.isVisible("h1"), false);
    await page.keyboard.press("Escape");
    assert.equal(await page.isVisible("h1"), true);
  }));

test("no page is wider than a phone", () =>
  visit(simple, 360, async (page) => {
    for (const name of ["index", "node-tosca.nodes.compute", "capability-tosca.capabilities.endpoint"]) {
      await page.goto(`${simple}${name}.html`);
      await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
    }
  }));

test("what an author wrote stays text", () => {
  const odd = `</script></title><img src=x>"'&amp;`;
  const node = { description: odd, properties: { [odd]: { type: "string", default: odd, description: odd, status: odd } } };
  const file = join(folder, "odd.yaml");
  writeFileSync(file, JSON.stringify({ tosca_definitions_version: "tosca_2_0", profile: odd, description: odd, node_types: { [odd]: node } }));
  return visit(site("odd", file), 1280, async (page) => {
    assert.equal(await page.title(), odd);
    await page.fill("#search", "<img");
    assert.deepEqual(await page.locator("#results .name").allTextContents(), [odd, odd]);
    assert.equal(await page.locator("img").count(), 0);
    await page.locator("#results a").last().click();
    assert.equal(await page.textContent(":target .name"), odd);
    assert.equal(await page.textContent("h1"), odd);
    assert.equal(await page.locator("img").count(), 0);
  });
});
