/** Keeps what is typed in the editor until the server has it, through a failed save or a redrawn page. */

import { onClick } from "./clicks";
import { onHtmx } from "./forms";
import { t } from "./i18n";

const RETRY_MS = 3000;

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Whether an answer that was swapped into this element has drawn steps again: all, or those that changed. */
export const isRedrawn = (target: Element) => target.id === "draft" || target.id === "moves";

export function trackUnsavedChanges(editor: HTMLElement): void {
  /** The unsaved forms, each with the number of its last change. */
  const unsaved = new Map<HTMLFormElement, number>();
  let changes = 0;
  const save = (form: HTMLFormElement) =>
    form.isConnected && unsaved.has(form) && form.dispatchEvent(new Event("change"));
  const showStatus = () => {
    const status = document.getElementById("editor-status");
    if (status && editor.querySelector("[data-has-failed]")) status.textContent = t("Not saved");
  };

  editor.addEventListener("input", ({ target }) => {
    const form = target instanceof Element && target.closest<HTMLFormElement>("[data-autosaved]");
    if (form) unsaved.set(form, ++changes);
  });
  onHtmx("beforeSend", ({ elt, xhr }) => {
    const [form, sent] = [elt.closest<HTMLFormElement>("[data-autosaved]"), changes];
    // Requests from the step's menu, which is in the form too, do not save it.
    if (!form || !(elt === form || elt.closest("[role=alert]"))) return;
    // This comes before the answer is swapped in. An answer that redraws the form must find it saved.
    xhr.addEventListener("readystatechange", () => {
      if (xhr.readyState === xhr.DONE && xhr.status === 200 && (unsaved.get(form) ?? 0) <= sent)
        unsaved.delete(form);
    });
    xhr.addEventListener("loadend", () => {
      form.toggleAttribute("data-has-failed", xhr.status !== 200);
      if (xhr.status === 0 || xhr.status >= 500) setTimeout(save, RETRY_MS, form);
      showStatus();
    });
  });
  onHtmx("afterSwap", ({ elt }) => {
    for (const old of isRedrawn(elt) ? [...unsaved.keys()] : []) {
      const form = old.isConnected ? undefined : copyIntoNewForm(old);
      if (!old.isConnected) unsaved.delete(old);
      if (form) unsaved.set(form, ++changes);
    }
  });
  onHtmx("afterSettle", ({ elt }) => {
    if (isRedrawn(elt)) [...unsaved.keys()].forEach(save);
    showStatus();
  });
  onClick("[data-discards]", () => unsaved.clear());
  addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
}

/** Copy an old form's fields into its redrawn one. `seen` goes too, so a colleague's change is still detected. */
function copyIntoNewForm(old: HTMLFormElement): HTMLFormElement | undefined {
  const form = document.getElementById(old.querySelector("[name=seen]")?.id ?? "")?.closest("form");
  for (const was of old.querySelectorAll<Field>("[name]:not(button, [name=is_optional][type=hidden])")) {
    const field = form?.querySelector<Field>(
      `[name=${was.name}]${was.type === "checkbox" ? "[type=checkbox]" : ""}`,
    );
    if (!field) continue;
    field.value = was.value;
    field.dispatchEvent(new Event("restore", { bubbles: true }));
    if ("checked" in field && "checked" in was) field.checked = was.checked;
    if ("setSelectionRange" in field && "selectionEnd" in was && was.selectionEnd !== null)
      field.setSelectionRange(was.selectionStart, was.selectionEnd);
  }
  return form ?? undefined;
}
