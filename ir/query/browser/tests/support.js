// What the tests share: the program, one browser tab, and ways to ask a page what it shows.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const example = (name) => here(`../../../../examples/${name}/service.yaml`);
export const SAMPLE = here("sample.yaml");
export const TOKEN = "correct-horse-battery";
/** An empty page that is a file too, so that the tab keeps its process. */
export const BLANK = new URL("blank.html", import.meta.url).href;
export const PHONE = { viewport: { width: 390, height: 760 }, isMobile: true, hasTouch: true };

export const folder = mkdtempSync(join(tmpdir(), "scarpia-page-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const scarpia = (...words) => execFileSync(process.env.SCARPIA, [...words, "--offline"], { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });

/** Writes a service whose nodes have a `note` and may `use` each other. */
export function service(name, templates, more = {}) {
  const Part = {
    properties: { note: { type: "string", required: false } },
    capabilities: { part: "Usable" },
    requirements: [{ use: { capability: "Usable", relationship: "Uses" } }],
  };
  const file = join(folder, `${name}.yaml`);
  const types = { capability_types: { Usable: {} }, relationship_types: { Uses: {} }, node_types: { Part }, group_types: { Set: {} }, policy_types: { Rule: {} } };
  writeFileSync(file, JSON.stringify({ tosca_definitions_version: "tosca_2_0", ...types, service_template: { node_templates: templates, ...more } }, null, 1));
  return file;
}

const pages = new Map();

/** The address of the page that `scarpia graph` writes for these arguments. */
export function drawn(...words) {
  const key = words.join(" ");
  if (!pages.has(key)) {
    const file = join(folder, `page-${pages.size}.html`);
    scarpia("graph", ...words, "-o", file);
    pages.set(key, pathToFileURL(file).href);
  }
  return pages.get(key);
}

// A new window costs more than most tests do, so they take turns in one tab. Only other options need another.
const openTab = (options) => browser.newPage({ viewport: { width: 1360, height: 720 }, ...options });
const sharedTab = await openTab({ httpCredentials: { username: "me", password: TOKEN } });

/** Runs `check` on a page, which must raise no error. A file loads nothing else, and a served page only its status. */
export async function visit(url, check, options) {
  const isServed = url.startsWith("http:");
  const page = options ? await openTab(options) : sharedTab;
  const allowed = [url.split("#")[0], ...(isServed ? [new URL("v1/status", url).href] : [])];
  const faults = [];
  const listeners = Object.entries({
    pageerror: (error) => faults.push(error.message),
    console: (message) => message.type() === "error" && !message.text().includes("net::ERR_") && faults.push(message.text()),
    request: (request) => allowed.includes(request.url().split("#")[0]) || faults.push(request.url()),
  });
  listeners.forEach(([event, listener]) => page.on(event, listener));
  try {
    await page.context().setOffline(!isServed);
    await page.goto(url);
    await check(page);
  } finally {
    listeners.forEach(([event, listener]) => page.off(event, listener));
    await (options ? page.close() : page.goto(BLANK));
  }
  assert.deepEqual(faults, []);
}

export const box = (page, name) => page.locator(".box").filter({ has: page.locator(".name").getByText(name, { exact: true }) });
export const heading = (page) => page.textContent("#panel h2");

/** Goes to the first match, and gives its name. */
export async function find(page, words) {
  await page.fill("#search", words);
  await page.press("#search", "Enter");
  return heading(page);
}

/** The names of all that a search lists. */
export async function matches(page, words) {
  await page.fill("#search", words);
  return page.locator("#panel .result .link").allTextContents();
}

/** A section of the panel, as lines such as `kubelet.max_pods | 250 | configurable`. */
export const section = (page, title) =>
  page.evaluate((title) => {
    const found = [...document.querySelectorAll("#panel section")].find((it) => it.firstChild.textContent === title);
    return [...(found?.querySelectorAll(".entry") ?? [])].map((entry) => {
      const [name, ...rest] = [...entry.children].map((cell) => [...cell.childNodes].map((it) => it.textContent).join(cell.matches(".wide") ? " " : ""));
      const path = [name];
      for (let branch = entry.closest("details"); branch; branch = branch.parentElement.closest("details")) {
        if (branch.firstChild !== entry) path.unshift(branch.querySelector(".key").textContent);
      }
      return [path.join("."), ...rest].join(" | ");
    });
  }, title);

/** Whether all of an element is on the stage, at a size that can be read. */
export const isReadable = (locator) =>
  locator.evaluate((element) => {
    const [own, stage] = [element, document.getElementById("stage")].map((it) => it.getBoundingClientRect());
    const isInside = own.left >= stage.left && own.right <= stage.right && own.top >= stage.top && own.bottom <= stage.bottom;
    return isInside && element.getScreenCTM().a >= 0.7;
  });
