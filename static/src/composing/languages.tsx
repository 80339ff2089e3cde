/** Adds, shows and removes an output's translations. The default's language is the empty code. */

import { t } from "../i18n";

interface LanguagesProps {
  /** The name of each language that the server offers, by its code. */
  names: Record<string, string>;
  translated: string[];
  shown: string;
  onShow: (language: string) => void;
  onAdd: (language: string) => void;
  onRemove: () => void;
}

export function Languages({ names, translated, shown, onShow, onAdd, onRemove }: LanguagesProps) {
  const others = Object.keys(names).filter((each) => !translated.includes(each));
  const nameOf = (language: string) => (language ? (names[language] ?? language) : t("Default"));
  const remove = () =>
    confirm(t("Remove the text in {language}?", { language: nameOf(shown) })) && onRemove();
  return (
    <div class="actions languages">
      {translated.length > 0 &&
        ["", ...translated].map((each) => (
          <button
            key={each}
            type="button"
            class="quiet"
            lang={each || undefined}
            aria-pressed={each === shown}
            onClick={() => onShow(each)}
          >
            {nameOf(each)}
          </button>
        ))}
      {others.length > 0 && (
        <select
          aria-label={t("Add a language")}
          value=""
          onChange={({ currentTarget }) => onAdd(currentTarget.value)}
        >
          <option value="" hidden>
            {t("Add a language")}
          </option>
          {others.map((each) => (
            <option key={each} value={each} lang={each}>
              {nameOf(each)}
            </option>
          ))}
        </select>
      )}
      {shown && (
        <button type="button" class="quiet remove" onClick={remove}>
          {t("Remove this language")}
        </button>
      )}
    </div>
  );
}
