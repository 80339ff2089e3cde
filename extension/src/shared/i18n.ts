/** Puts texts into the reader's language, for the extension and the portal's scripts. */

export interface Catalog {
  readonly language: string;
  /** Return a text's translation, in the form for `count` if that is given. */
  find(text: string, count?: number): string | undefined;
}

type Values = Record<string, string | number>;

const PLACEHOLDER = /\{(\w+)\}/g;
const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Nkoo", "Syrc", "Thaa"];

let catalog: Catalog = { language: "en", find: () => undefined };

export function setCatalog(chosen: Catalog): void {
  catalog = chosen;
}

export const currentLanguage = (): string => catalog.language;

/** Translate a text, which has to be a literal. Never call it at import time: the catalog comes later. */
export function t(text: string, values: Values = {}): string {
  return fill(catalog.find(text) || text, values);
}

/** Translate a text whose form depends on `{count}`. */
export function tn(singular: string, plural: string, count: number, values: Values = {}): string {
  return fill(catalog.find(singular, count) || (count === 1 ? singular : plural), { ...values, count });
}

/** Put elements in the places that `t` was given no value for. */
export function withElements<T>(text: string, elements: Record<string, T>): (string | T)[] {
  return text.split(PLACEHOLDER).map((part, at) => (at % 2 ? (elements[part] ?? `{${part}}`) : part));
}

/** Join items with the language's commas. */
export const series = (items: string[]): string =>
  items.length > 0 ? items.reduce((first, second) => t("{first}, {second}", { first, second })) : "";

export const formatNumber = (value: number): string => value.toLocaleString(catalog.language);

/** Set an element's `lang` and `dir` to the reader's. */
export function markLanguage(element: HTMLElement): void {
  const { language } = catalog;
  if (element.lang === language) return;
  const { script = "" } = new Intl.Locale(language).maximize();
  Object.assign(element, { lang: language, dir: RIGHT_TO_LEFT_SCRIPTS.includes(script) ? "rtl" : "ltr" });
}

export function fill(text: string, values: Values): string {
  return text.replace(PLACEHOLDER, (placeholder, name) => {
    const value = values[name] ?? placeholder;
    return typeof value === "number" ? formatNumber(value) : value;
  });
}
