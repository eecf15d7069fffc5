// Runs after each packing: the extension must carry the licence of every package that it needs at run time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import vsce from "@vscode/vsce";

test("the package lists its own licence and the notices", async () => {
  const files = await vsce.listFiles({ packageManager: vsce.PackageManager.None });
  assert.ok(files.includes("LICENSE.txt") && files.includes("dist/THIRD-PARTY-NOTICES.txt"), files.join(", "));
});

test("the notices have a copyright line for each run-time package", () => {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const needed = Object.entries(packages).filter(([folder, { dev }]) => folder && !dev);
  const sections = readFileSync("dist/THIRD-PARTY-NOTICES.txt", "utf8").split(/^== /m).slice(1);
  assert.deepEqual(
    sections.map((section) => section.split(" ==")[0]).sort(),
    needed.map(([folder, { version }]) => `${folder.split("node_modules/").at(-1)} ${version}`).sort(),
  );
  sections.forEach((section) => assert.match(section, /copyright/i));
});
