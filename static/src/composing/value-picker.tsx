/** Lists the template's available values, to insert as chips. */

import { useState } from "preact/hooks";
import { t } from "../i18n";

export interface TemplateValue {
  path: string;
  label: string;
  group: string;
}

export function ValuePicker({ data, onChoose }: { data: TemplateValue[]; onChoose: (path: string) => void }) {
  const [query, setQuery] = useState("");
  const found = data.filter(({ label, group }) =>
    `${group} ${label}`.toLowerCase().includes(query.toLowerCase()),
  );
  return (
    <section class="stack" aria-label={t("Values")}>
      <h2>{t("Insert a value")}</h2>
      <input
        type="search"
        aria-label={t("Find a value")}
        placeholder={t("Find a value")}
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          if (found[0]) onChoose(found[0].path);
        }}
      />
      <div class="data stack">
        {[...new Set(found.map(({ group }) => group))].map((group) => (
          <div key={group}>
            <small>{group}</small>
            {found
              .filter((each) => each.group === group)
              .map(({ path, label }) => (
                <button key={path} type="button" class="quiet" title={path} onClick={() => onChoose(path)}>
                  {label}
                </button>
              ))}
          </div>
        ))}
        {found.length === 0 && <small>{t("No value has that name.")}</small>}
      </div>
    </section>
  );
}
