/** Keeps the translations for the person's language, which content scripts cannot fetch for themselves. */
import { LANGUAGE_KEY } from "../../shared/locale-names";
import { loadLanguage, type Translations } from "../../shared/locales";
import type { PageConfig } from "../../shared/messages";

let translations: Translations | undefined;

export async function setLanguage(language: string | undefined): Promise<void> {
  translations = await loadLanguage(language);
}

/** Add the language to the config of a page that shows text, and its translations unless the page has them. */
export function withLanguage(config: PageConfig, known: string | undefined): PageConfig {
  const { view, help, watch, pickingBlur, pickingTarget, pinning } = config;
  const showsText = view || help || watch === "suggestions" || pickingBlur || pickingTarget || pinning;
  if (!showsText) return config;
  const language = translations?.[LANGUAGE_KEY] ?? "";
  return { ...config, language, translations: language === known ? undefined : translations };
}
