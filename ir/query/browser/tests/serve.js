// The page as `scarpia serve` gives it, while its file is edited.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { TOKEN, example, find, folder, heading, section, visit } from "./support.js";

test("the page follows edits in its place, and tells of a broken one and of a server that has stopped or gone", async () => {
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

    rmSync(file);
    await page.locator("#trouble", { hasText: "The service cannot be opened" }).waitFor();

    // A list stays, and so does a focus that has moved on from the selection.
    await page.getByText("12 instances").click();
    for (const key of ["Shift+Tab", "ArrowDown"]) await page.keyboard.press(key);
    writeFileSync(file, text.replace("count: $(inputs.workers)", "count: 9"));
    await page.locator("#panel h3", { hasText: "9 nodes" }).waitFor();
    assert.deepEqual([await heading(page), await page.textContent(":focus text")], ["worker", "worker[6]"]);

    writeFileSync(file, text.replace("count: $(inputs.workers)", "count: 2"));
    await page.getByText("This graph has nothing of that name").waitFor();
    assert.ok(await page.locator("#trouble").isHidden());

    const silence = page.locator("#trouble", { hasText: "The server does not answer" });
    server.kill("SIGSTOP");
    await silence.waitFor();
    server.kill("SIGCONT");
    await silence.waitFor({ state: "hidden" });
    server.kill();
    await silence.waitFor();
  };
  try {
    const [line] = await once(server.stdout, "data", { signal: AbortSignal.timeout(60_000) });
    await visit(String(line).trim().split(" ").pop(), check);
  } finally {
    server.kill("SIGKILL");
  }
});
