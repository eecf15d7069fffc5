// Bundles the extension, and gathers the licences of all that the bundle holds.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});

function notice(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice|third-?party)/i.test(file));
  if (files.length === 0) {
    throw new Error(`${name} is bundled, but has no licence file`);
  }
  const texts = files.sort().map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  return [`== ${name} ${version} ==`, ...texts].join("\n\n");
}

const packageOf = (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [];
// A package may have its own dependencies compiled in, where esbuild does not see them.
const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const needed = Object.keys(packages).filter((folder) => !packages[folder].dev);
const folders = [...new Set([...Object.keys(metafile.inputs), ...needed].flatMap(packageOf))].sort();
const notices = ["dist/extension.js holds these packages, each under its own licence.", ...folders.map(notice)];
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${notices.join("\n\n\n")}\n`);

const licences = ["MIT", "APACHE"].map((name) => readFileSync(`../../../LICENSE-${name}`, "utf8"));
writeFileSync("LICENSE.txt", ["Scarpia is under either of these licences, as you choose.\n", ...licences].join("\n\n"));
