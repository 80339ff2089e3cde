/** Recognises a time such as “5 minutes ago”, by the browser's own phrases for the page's language. */
const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
// One for each plural form that a language may have.
const AMOUNTS = [1, 2, 5, 21].flatMap((each) => [each, -each]);
const MAX_CHARS = 40;

const patterns = new Map<string, RegExp>();

export function isRelativeTime(text: string): boolean {
  if (text.length > MAX_CHARS) return false;
  const language = document.documentElement.lang;
  const pattern = patterns.get(language) ?? patternFor(language);
  patterns.set(language, pattern);
  return pattern.test(text);
}

function patternFor(language: string): RegExp {
  const phrases = formatsFor(language).flatMap((format) => [
    // An app may write an amount in words, as in “about an hour ago”, and may say “just now”.
    ...UNITS.flatMap((unit) =>
      AMOUNTS.map((amount) => escaped(format.format(amount, unit)).replace(/\d+/, ".{1,15}")),
    ),
    `(\\S+ )?${escaped(format.format(0, "second"))}`,
    escaped(format.format(0, "day")),
  ]);
  return new RegExp(`^(${[...new Set(phrases)].join("|")})$`, "i");
}

/** Return the formats of the page's language and of English, which many apps leave untranslated. */
function formatsFor(language: string): Intl.RelativeTimeFormat[] {
  return [language, "en"].flatMap((each) => {
    try {
      return (["auto", "always"] as const).map((numeric) => new Intl.RelativeTimeFormat(each, { numeric }));
    } catch {
      return []; // The page names no valid language.
    }
  });
}

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s/g, " ");
