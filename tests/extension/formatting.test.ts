import assert from "node:assert/strict";
import { test } from "node:test";
import { decimalMarkOf, isSameValue } from "../../extension/src/shared/formatting";
import pairs from "../core/screen/formatted_values.json";

test("a field may add separators to a value, and change nothing else", () => {
  const isKept = ([given = "", held = ""]: string[]) => isSameValue(held, given, ".");
  assert.deepEqual(pairs.same.filter(isKept), pairs.same);
  assert.deepEqual(pairs.different.filter(isKept), []);
});

test("the page's language says which number three digits after a mark make", () => {
  const kept = ["de", "en"].map((language) => isSameValue("1.250", "1250", decimalMarkOf(language)));
  assert.deepEqual(kept, [true, false]);
  assert.equal(isSameValue("12,500", "12.500", "."), false);
  assert.match(decimalMarkOf("no_language"), /^[.,]$/);
});
