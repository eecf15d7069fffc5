// The page as `scarpia serve` gives it, while its file is edited.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { example, find, folder, heading, section, visit } from "./support.js";

const TOKEN = "correct-horse-battery";

test("the page follows edits in its place, and tells of a broken one and of a server that has gone", async () => {
  const file = join(folder, "served.yaml");
  const text = readFileSync(example("cluster"), "utf8");
  writeFileSync(file, text);
  const options = { stdio: ["ignore", "pipe", "ignore"], env: { ...process.env, SCARPIA_TOKEN: TOKEN } };
  const server = spawn(process.env.SCARPIA, ["serve", file, "--listen", "127.0.0.1:0", "--offline"], options);

  const check = async (page) => {
    const place = async () => ({
      heading: await heading(page),
      row: Object.values(await page.locator(".row.selected").boundingBox()).map(Math.round),
      search: await page.inputValue("#search"),
      scroll: await page.locator("#panel").evaluate((it) => it.scrollTop),
      focus: await page.locator(":focus").getAttribute("id"),
    });
    await find(page, "worker[5]");
    await page.locator("#panel").focus();
    await page.keyboard.press("-");
    await page.locator("#panel").evaluate((it) => (it.scrollTop = 120));
    const before = await place();

    // The new group stands before the workers, so they move to another column.
    const group = "group_types: { Pool: {} }\nservice_template:\n  groups: { pool: { type: Pool, members: [ worker ] } }\n";
    const edited = text.replace("max_pods: 250", "max_pods: 251").replace("service_template:\n", group);
    writeFileSync(file, edited);
    await page.locator("#panel .value", { hasText: "251" }).waitFor();
    assert.equal(await page.locator(".box").count(), 4);
    assert.deepEqual(await place(), before);

    writeFileSync(file, edited.replace("type: Worker", "type: hunter2"));
    await page.locator("#trouble").waitFor();
    const line = edited.split("\n").indexOf("      type: Worker") + 1;
    assert.match(await page.textContent("#trouble"), new RegExp(`last good graph.*served.yaml:${line}:13: No type .*unknown-type`));
    assert.ok(!(await page.content()).includes("hunter2"));
    assert.ok((await section(page, "Properties")).includes("kubelet.max_pods | 251 | configurable"));
    assert.deepEqual(await place(), before);

    writeFileSync(file, text.replace("count: $(inputs.workers)", "count: 2"));
    await page.getByText("This graph has nothing of that name").waitFor();
    assert.ok(await page.locator("#trouble").isHidden());

    server.kill();
    await page.locator("#trouble", { hasText: "The server does not answer" }).waitFor();
  };
  try {
    const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    await visit(String(line).trim().split(" ").pop(), check, { httpCredentials: { username: "me", password: TOKEN } });
  } finally {
    server.kill();
  }
});
