/** Gives `t` and `tn` the catalog of Django's JavaScriptCatalog view, whose script runs before the others. */
import { setCatalog } from "../../extension/src/shared/i18n";

export { t, tn, withElements } from "../../extension/src/shared/i18n";

declare global {
  var django: { catalog?: Record<string, string | string[]>; pluralidx(count: number): number } | undefined;
}

setCatalog({
  language: globalThis.document?.documentElement.lang || "en",
  find(text, count = 1) {
    const found = globalThis.django?.catalog?.[text];
    return Array.isArray(found) ? found[globalThis.django?.pluralidx(count) ?? 0] : found;
  },
});
