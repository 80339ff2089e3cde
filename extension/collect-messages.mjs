/** Collects the texts of the TypeScript and the manifest into each `djangojs.po` of a locale folder. */
import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { transform } from "esbuild";
import { catalogsIn, readManifest } from "./locales.mjs";

const SOURCES = ["extension/src", "static/src"];
const CALL = /\btn?\((?:,?\s*(["'])(?:\\.|(?!\1).)*\1)+/g;

const run = (command, input, ...paths) => {
  const [program, ...options] = `${command} --no-location --no-wrap`.split(" ");
  return execFileSync(program, [...options, ...paths], { input, encoding: "utf8" });
};

/** Return a file's calls of `t` and `tn`, with only their texts. In whole scripts xgettext 0.21 loses its place. */
async function callsIn(path) {
  const { code } = await transform(await readFile(path), { loader: path.split(".").at(-1), charset: "utf8" });
  return (code.match(CALL) ?? []).map((call) => `${call});`);
}

const calls = (await readManifest()).texts.map((text) => `t(${JSON.stringify(text)});`);
for (const folder of SOURCES) {
  const names = (await readdir(folder, { recursive: true })).filter((name) => /(?<!\.d)\.tsx?$/.test(name));
  for (const name of names.sort()) calls.push(...(await callsIn(join(folder, name))));
}
const template = run(
  "xgettext --language=JavaScript --from-code=UTF-8 --keyword= --keyword=t --keyword=tn:1,2 --output=- -",
  calls.join("\n"),
).replace(/^"POT-Creation-Date: .*\n/m, "");
for (const path of Object.values(await catalogsIn(process.argv[2] ?? "locale"))) {
  const merged = run("msgmerge --quiet --no-fuzzy-matching", template, path, "-");
  run("msgattrib --no-obsolete --force-po", merged, "--output-file", path);
}
