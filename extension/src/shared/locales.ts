/** Reads translations from `_locales`: through `chrome.i18n`, or from the file if the person reads another language. */
import { setCatalog } from "./i18n";
import { folderOf, keyOf, LANGUAGE_KEY } from "./locale-names";

/** One file's messages, by key. */
export type Translations = Record<string, string>;

/** Use these translations, or else those for the browser's language. Nothing is read until a text is needed. */
export function applyTranslations(translations: Translations | undefined): void {
  const read = (key: string) => (translations ? translations[key] : chrome.i18n.getMessage(key));
  let language: string | undefined;
  setCatalog({
    get language() {
      language ??= read(LANGUAGE_KEY) || "en";
      return language;
    },
    find(text, count) {
      const form = count === undefined ? undefined : new Intl.PluralRules(this.language).select(count);
      return read(keyOf(text, form));
    },
  });
}

/** Use a language's file, and return it. Returns undefined if it is the browser's language, or has no file. */
export async function loadLanguage(language: string | undefined): Promise<Translations | undefined> {
  const isOther = language && language !== chrome.i18n.getMessage(LANGUAGE_KEY);
  const translations = isOther ? await fetchTranslations(language).catch(() => undefined) : undefined;
  applyTranslations(translations);
  return translations;
}

async function fetchTranslations(language: string): Promise<Translations> {
  const response = await fetch(chrome.runtime.getURL(`_locales/${folderOf(language)}/messages.json`));
  const file: Record<string, { message: string }> = await response.json();
  return Object.fromEntries(
    Object.entries(file).map(([key, { message }]) => [key, message.replaceAll("$$", "$")]),
  );
}
