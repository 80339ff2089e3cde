/** Builds the portal's bundles into static/dist and the extension into extension/dist. */
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const read = (path) => readFile(path, "utf8");
const options = { bundle: true, target: "chrome128", logLevel: "warning", legalComments: "eof" };

async function portal(out) {
  const entryPoints = ["portal", "api", "admin"].flatMap((name) => [
    `static/src/${name}.ts`,
    `static/src/${name}.css`,
  ]);
  const target = ["chrome123", "firefox128", "safari17.5"];
  entryPoints.push({ in: "static/src/composing/main.tsx", out: "composing" });
  // htmx holds an eval, which portal.ts switches off.
  await build({ ...options, entryPoints, target, outdir: out, minify: true, logLevel: "error" });
  await copyFile("static/src/logo.svg", join(out, "logo.svg"));
  await writeFile(join(out, "icons.svg"), await iconSprite());
  await fonts(join(out, "fonts"));
}

/** Copy the fonts that PDF exports embed. */
async function fonts(out) {
  // For each family, its subsets by the names that procedures/exports/fonts.py has for them.
  const same = (...names) => Object.fromEntries(names.map((name) => [name, name]));
  const subsets = {
    "noto-sans": same("latin", "latin-ext", "vietnamese", "cyrillic", "greek"),
    "noto-sans-arabic": same("arabic"),
    "noto-sans-hebrew": same("hebrew"),
    "noto-sans-thai": same("thai"),
    "noto-sans-devanagari": same("devanagari"),
    "noto-sans-sc": same("chinese-simplified"),
    "noto-sans-kr": same("korean"),
    "noto-sans-symbols": same("symbols"),
    "noto-sans-symbols-2": { "symbols-2": "symbols" },
    "noto-sans-math": { math: "latin" },
    "noto-emoji": same("emoji"),
  };
  await mkdir(out);
  for (const [family, names] of Object.entries(subsets)) {
    const folder = `node_modules/@fontsource/${family}`;
    await copyFile(`${folder}/LICENSE`, join(out, `${family}.licence.txt`));
    for (const [name, subset] of Object.entries(names))
      await copyFile(`${folder}/files/${family}-${subset}-400-normal.woff`, join(out, `${name}.woff`));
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
  const manifest = { ...JSON.parse(await read("extension/manifest.json")), version };
  await writeFile(join(out, "manifest.json"), JSON.stringify(manifest, null, 2));
}

for (const [make, out] of [
  [portal, "static/dist"],
  [extension, "extension/dist"],
]) {
  await rm(out, { recursive: true, force: true });
  await make(out);
}
