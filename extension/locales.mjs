/** Turns the `djangojs` catalogs into the extension's `_locales`, and marks the manifest's texts. */
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { transform } from "esbuild";
import { po } from "gettext-parser";

// Every plural category that whole numbers have occurs among these.
const SAMPLE_COUNTS = [...Array(200).keys(), 1_000_000];

const names = await transform(await readFile("extension/src/shared/locale-names.ts"), { loader: "ts" });
const { folderOf, keyOf, LANGUAGE_KEY } = await import(
  `data:text/javascript,${encodeURIComponent(names.code)}`
);

/** Read the manifest, with each of its texts replaced by a reference to its message. */
export async function readManifest() {
  const texts = [];
  const manifest = JSON.parse(await readFile("extension/manifest.json", "utf8"), (name, value) => {
    if (name !== "description") return value;
    texts.push(value);
    return `__MSG_${keyOf(value)}__`;
  });
  return { manifest, texts };
}

/** Return the path of each catalog in a locale folder, by Django's code for its language. */
export async function catalogsIn(folder) {
  const found = (await readdir(folder)).map((name) => [
    name.toLowerCase().replace("_", "-"),
    join(folder, name, "LC_MESSAGES/djangojs.po"),
  ]);
  return Object.fromEntries(found.filter(([, path]) => existsSync(path)));
}

export async function writeLocales(folder, out) {
  // English is in the scripts themselves, so its file needs only the manifest's texts.
  const { texts } = await readManifest();
  const english = texts.map((text) => [keyOf(text), text]);
  for (const [language, path] of Object.entries({ en: undefined, ...(await catalogsIn(folder)) })) {
    const translated = path ? messagesOf(po.parse(await readFile(path)), language) : [];
    const messages = [[LANGUAGE_KEY, language], ...(language === "en" ? english : []), ...translated].map(
      ([key, text]) => [key, { message: text.replaceAll("$", () => "$$") }],
    );
    const place = join(out, folderOf(language));
    await mkdir(place, { recursive: true });
    await writeFile(join(place, "messages.json"), JSON.stringify(Object.fromEntries(messages), null, 1));
  }
}

/** Return a catalog's finished translations as pairs of key and text, with one for each plural category. */
function messagesOf({ headers, translations }, language) {
  const forms = pluralForms(headers["Plural-Forms"] ?? "", language);
  return Object.values(translations[""] ?? {})
    .filter(({ msgid, comments }) => msgid && !comments?.flag?.includes("fuzzy"))
    .flatMap(({ msgid, msgid_plural, msgstr }) =>
      msgid_plural
        ? forms.map(([category, index]) => [keyOf(msgid, category), msgstr[index]])
        : [[keyOf(msgid), msgstr[0]]],
    )
    .filter(([, text]) => text);
}

/** Pair each of Intl's plural categories with the index of gettext's form for the same counts. */
function pluralForms(header, language) {
  const [, formula = "n != 1"] = header.match(/\bplural=([n\d\s()<>=!&|?:%+*/-]+)/) ?? [];
  const [indexOf, rules] = [new Function("n", `return Number(${formula})`), new Intl.PluralRules(language)];
  return [...new Map(SAMPLE_COUNTS.map((count) => [rules.select(count), indexOf(count)]))];
}
