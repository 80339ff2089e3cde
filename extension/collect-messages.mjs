/** Collects the texts of the TypeScript and the manifest into each `djangojs.po` of a locale folder. */
import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { transform } from "esbuild";
import { catalogsIn, readManifest } from "./locales.mjs";

const SOURCES = ["extension/src", "static/src"];

const run = (command, input, ...paths) => {
  const [program, ...options] = `${command} --no-location --no-wrap`.split(" ");
  return execFileSync(program, [...options, ...paths], { input, encoding: "utf8" });
};

/** Return a file as plain JavaScript. xgettext reads no types, and loses its place in JSX and template literals. */
async function scriptOf(path) {
  const options = {
    loader: path.split(".").at(-1),
    charset: "utf8",
    supported: { "template-literal": false },
  };
  const { code } = await transform(await readFile(path), options);
  return /\btn?\(/.test(code) ? code : "";
}

const scripts = (await readManifest()).texts.map((text) => `t(${JSON.stringify(text)});`);
for (const folder of SOURCES) {
  const names = (await readdir(folder, { recursive: true })).filter((name) => /(?<!\.d)\.tsx?$/.test(name));
  for (const name of names.sort()) scripts.push(await scriptOf(join(folder, name)));
}
const template = run(
  "xgettext --language=JavaScript --from-code=UTF-8 --keyword= --keyword=t --keyword=tn:1,2 --output=- -",
  scripts.join("\n"),
).replace(/^"POT-Creation-Date: .*\n/m, "");
for (const path of Object.values(await catalogsIn(process.argv[2] ?? "locale"))) {
  const merged = run("msgmerge --quiet --no-fuzzy-matching", template, path, "-");
  run("msgattrib --no-obsolete --force-po", merged, "--output-file", path);
}
