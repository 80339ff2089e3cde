/** Gives a long list of checkboxes a search field, so that one of a thousand people can be found. */
import { t } from "./i18n";

const MOST_WITHOUT_SEARCH = 12;

export function setUpLongChoices(field: HTMLElement): void {
  const labels = [...field.querySelectorAll<HTMLElement>("label:has([type=checkbox])")];
  if (labels.length <= MOST_WITHOUT_SEARCH) return;
  const name = t("Filter this list");
  const search = Object.assign(document.createElement("input"), {
    type: "search",
    placeholder: name,
    ariaLabel: name,
  });
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLocaleLowerCase();
    for (const label of labels)
      (label.parentElement ?? label).hidden = !label.textContent?.toLocaleLowerCase().includes(wanted);
  });
  field.querySelector("legend")?.after(search);
}
