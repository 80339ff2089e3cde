/** The names of the folders and messages in `_locales`. The build runs this file too, so it imports nothing. */

/** The message that holds its file's language. */
export const LANGUAGE_KEY = "@language";

const CHROME_FOLDERS: Record<string, string> = { "zh-hans": "zh_CN", "zh-hant": "zh_TW" };

/** Return Chrome's folder for one of Django's language codes, such as `pt_BR` for `pt-br`. */
export const folderOf = (language: string): string =>
  CHROME_FOLDERS[language] ?? language.replace(/-(.+)/, (_, region) => `_${region.toUpperCase()}`);

/** Return a text's key. Chrome ignores a key's case, and allows only letters, digits, `_` and `@`. */
export function keyOf(text: string, form?: Intl.LDMLPluralRule): string {
  const escaped = text.replace(/[^a-z0-9]/g, (each) =>
    each === " " ? "_" : `@${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return form ? `${escaped}@${form}` : escaped;
}
