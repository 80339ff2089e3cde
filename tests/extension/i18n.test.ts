import assert from "node:assert/strict";
import { test } from "node:test";
import { t, tn, withElements } from "../../extension/src/shared/i18n";
import { folderOf, keyOf, LANGUAGE_KEY } from "../../extension/src/shared/locale-names";
import { applyTranslations } from "../../extension/src/shared/locales";
import { splitInsideQuotes, splitQuotes } from "../../extension/src/shared/wording";

const rows = (count: number) => tn("{count} row", "{count} rows", count);

test("a text without a translation is English, and a value is never read as a placeholder", () => {
  applyTranslations({});
  assert.deepEqual([0, 1, 1200].map(rows), ["0 rows", "1 row", "1,200 rows"]);
  assert.equal(t("{a} and {b}", { a: "{b} $&", b: "x" }), "{b} $& and x");
  assert.deepEqual(withElements(t("Key {key}."), { key: 7 }), ["Key ", 7, "."]);
});

test("plurals and numbers follow the language", () => {
  applyTranslations({
    [LANGUAGE_KEY]: "fr",
    [keyOf("{count} row", "one")]: "{count} ligne",
    [keyOf("{count} row", "other")]: "{count} lignes",
  });
  assert.deepEqual([0, 2, 1200].map(rows), ["0 ligne", "2 lignes", "1\u202f200 lignes"]);
});

test("names are found within each language's quotation marks, which stay as they are", () => {
  applyTranslations({ [LANGUAGE_KEY]: "de" });
  assert.deepEqual(
    splitQuotes("„A“ oder „B“, « C » 「D」").filter((_, at) => at % 2),
    ["A", "B", "C", "D"],
  );
  assert.deepEqual(splitInsideQuotes("„A“ oder „B“."), ["„", "A", "“ oder „", "B", "“."]);
  applyTranslations({});
  assert.deepEqual(splitQuotes("Click “Next” by «x»"), ["Click ", "Next", " by «x»"]);
});

test("keys and folders are ones that Chrome takes", () => {
  assert.notEqual(keyOf("Yes").toLowerCase(), keyOf("yes").toLowerCase());
  assert.match(keyOf("“{title}” is done.", "one"), /^[a-z0-9_@]+$/);
  assert.deepEqual(["de", "pt-br", "zh-hans"].map(folderOf), ["de", "pt_BR", "zh_CN"]);
});
