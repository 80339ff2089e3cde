/**
 * Builds the portal's bundles into static/dist and the extension into extension/dist.
 *
 * `--locale FOLDER` takes the translations from another folder. `--extension FOLDER` builds only the extension, there.
 */
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { mo, po } from "gettext-parser";
import { readManifest, writeLocales } from "./extension/locales.mjs";

const { values: folders } = parseArgs({
  options: { locale: { type: "string", default: "locale" }, extension: { type: "string" } },
});
const read = (path) => readFile(path, "utf8");
const options = { bundle: true, target: "chrome128", logLevel: "warning", legalComments: "eof" };

async function portal(out) {
  const entryPoints = ["portal", "api", "admin"].flatMap((name) => [
    `static/src/${name}.ts`,
    `static/src/${name}.css`,
  ]);
  const target = ["chrome123", "firefox128", "safari17.5"];
  entryPoints.push({ in: "static/src/composing/main.tsx", out: "composing" });
  entryPoints.push({ in: "static/src/rich-text/field.tsx", out: "rich-text" });
  // htmx holds an eval, which portal.ts switches off.
  await build({ ...options, entryPoints, target, outdir: out, minify: true, logLevel: "error" });
  await copyFile("static/src/logo.svg", join(out, "logo.svg"));
  await writeFile(join(out, "icons.svg"), await iconSprite());
  await fonts(join(out, "fonts"));
}

/** Copy the Noto fonts that PDFs and videos are set in. */
async function fonts(out) {
  const { dependencies } = JSON.parse(await read("package.json"));
  await mkdir(out);
  for (const name of Object.keys(dependencies).filter((each) => each.includes("fonts/noto-"))) {
    // Each weight of these takes several megabytes, so their bold is drawn with an outline.
    const isLarge = /-(sc|jp|kr|emoji)$/.test(name);
    const wanted = isLarge ? /_400Regular\.ttf$/ : /_(400Regular|700Bold)(_Italic)?\.ttf$/;
    const files = await readdir(`node_modules/${name}`, { recursive: true });
    for (const file of files.filter((each) => wanted.test(each)))
      await copyFile(`node_modules/${name}/${file}`, join(out, basename(file)));
    await copyFile(`node_modules/${name}/LICENSE_FONT`, join(out, `${basename(name)}.licence.txt`));
  }
}

/** Return an SVG sprite of the Lucide icons that the templates name. */
async function iconSprite() {
  const files = (await readdir("templates", { recursive: true })).filter((name) => name.endsWith(".html"));
  const html = (await Promise.all(files.map((name) => read(join("templates", name))))).join("");
  const names = new Set(Array.from(html.matchAll(/\{% icon "([\w-]+)"/g), (found) => found[1]));
  const symbols = [...names].sort().map(async (name) => {
    const [, shapes] = (await read(`node_modules/lucide-static/icons/${name}.svg`)).match(
      /<svg.*?>(.*)<\/svg>/s,
    );
    return `<symbol id="${name}" viewBox="0 0 24 24">${shapes.replace(/\s+/g, " ")}</symbol>`;
  });
  const credit = "<!-- Lucide icons, ISC licence -->";
  return `<svg xmlns="http://www.w3.org/2000/svg">${credit}${(await Promise.all(symbols)).join("")}</svg>`;
}

/** Build the extension. It is not minified, so that people who install it can read what it does. */
async function extension(out) {
  const source = (path) => `extension/src/${path}`;
  const inPages = {
    content: source("content/main.ts"),
    bridge: source("content/bridge.ts"),
    "page-world": source("content/page-world/main.ts"),
  };
  const own = { background: source("background/main.ts"), panel: source("panel/main.tsx") };
  await build({ ...options, entryPoints: inPages, outdir: out, loader: { ".css": "text" } });
  await build({ ...options, entryPoints: own, outdir: out });
  await copyFile(source("panel/panel.html"), join(out, "panel.html"));
  for (const name of ["icon.png", "policy-schema.json"]) await copyFile(`extension/${name}`, join(out, name));
  const [, version] = (await read("pyproject.toml")).match(/^version = "([\d.]+)/m);
  const manifest = { ...(await readManifest()).manifest, version };
  await writeFile(join(out, "manifest.json"), JSON.stringify(manifest, null, 2));
  await writeLocales(folders.locale, join(out, "_locales"));
}

/** Compile each translation, for Django and the desktop client. */
async function translations(folder) {
  for (const name of (await readdir(folder, { recursive: true })).filter((each) => each.endsWith(".po"))) {
    const path = join(folder, name);
    await writeFile(path.replace(/po$/, "mo"), mo.compile(po.parse(await readFile(path))));
  }
}

await translations(folders.locale);
if (folders.extension) await extension(folders.extension);
else {
  for (const [make, out] of [
    [portal, "static/dist"],
    [extension, "extension/dist"],
  ]) {
    await rm(out, { recursive: true, force: true });
    await make(out);
  }
}
