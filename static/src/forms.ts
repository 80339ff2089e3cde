/** Confirms submissions, and saves in the background without losing an edit. */

import { onClick } from "./clicks";
import { t } from "./i18n";
import { fadeNotices, notify } from "./notices";
import { pageHeaders } from "./team";

interface HtmxDetail {
  elt: HTMLElement;
  xhr: XMLHttpRequest;
  headers: Record<string, string>;
  shouldSwap: boolean;
}

// A queued request starts just after the one before it has ended.
const QUEUE_GAP_MS = 30;
// The status when a colleague's change came first. The response is swapped in, to show that change.
const OUTDATED = 412;

export function onHtmx(name: string, handle: (detail: HtmxDetail) => void): void {
  document.addEventListener(`htmx:${name}`, (event) => handle((event as CustomEvent<HtmxDetail>).detail));
}

export function setUpForms(): void {
  let saving = 0;
  let waiting: (() => void) | undefined;
  /** Defer a click or submit until saving ends. Clicking Publish or a link is what triggers the last save. */
  const afterSaving = (event: Event, work: () => void) => {
    event.preventDefault();
    waiting = () => {
      waiting = undefined;
      work();
    };
  };

  onHtmx("configRequest", ({ headers }) => {
    Object.assign(headers, pageHeaders());
  });
  onHtmx("beforeSwap", (detail) => {
    detail.shouldSwap ||= detail.xhr.status === OUTDATED;
  });
  onHtmx("afterSettle", fadeNotices);
  onHtmx("beforeSend", ({ elt, xhr }) => {
    if (elt.matches("[data-in-address]")) return copyFormToUrl(elt as HTMLFormElement, xhr);
    if (elt.hasAttribute("hx-get")) return;
    saving += 1;
    elt.querySelector(":scope > .refusal")?.remove();
    if (!elt.matches("[data-autosaved]")) document.querySelector(".notice.failure")?.remove();
    xhr.addEventListener("loadend", () => {
      if (xhr.status === 0 || xhr.status >= 400) {
        waiting = undefined;
        if (xhr.status !== OUTDATED) showFailure(elt, xhr);
      }
      setTimeout(() => --saving === 0 && waiting?.(), QUEUE_GAP_MS);
    });
  });

  onClick("a[href]:not([data-discards]), button[data-guide]", (element, event) => {
    if (saving === 0 || event.ctrlKey || event.metaKey) return;
    event.stopImmediatePropagation();
    afterSaving(event, () => element.click());
  });
  onClick("[data-choose-all]", (all) => {
    for (const box of document.querySelectorAll<HTMLInputElement>(
      `[type=checkbox][form=${all.closest("form")?.id}]`,
    ))
      box.checked = all.matches(":checked");
  });
  for (const form of document.querySelectorAll<HTMLFormElement>("form[data-unsaved]")) {
    form.addEventListener("input", () => (form.dataset.unsaved = "yes"));
    form.addEventListener("submit", () => (form.dataset.unsaved = ""));
    addEventListener("beforeunload", (event) => form.dataset.unsaved && event.preventDefault());
  }
  document.addEventListener("change", ({ target }) => {
    if (target instanceof Element) target.closest<HTMLFormElement>("[data-sent-on-change]")?.requestSubmit();
  });
  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
    if (saving > 0) afterSaving(event, () => form.requestSubmit(submitter));
    else if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) event.preventDefault();
    else if (form.enctype === "multipart/form-data" && submitter) showUpload(submitter);
  });
}

/** Show a mistake in its form, and any other failure as a notice. */
function showFailure(source: HTMLElement, xhr: XMLHttpRequest): void {
  const textContent = errorMessage(xhr);
  if (xhr.status === 400 && source instanceof HTMLFormElement && source.checkVisibility())
    source.append(
      Object.assign(document.createElement("p"), { className: "error refusal", role: "alert", textContent }),
    );
  else notify(textContent, "failure");
}

/** Replace an upload's button with a progress bar, so that nothing is imported twice. */
function showUpload(button: HTMLElement): void {
  const progress = Object.assign(document.createElement("progress"), { ariaLabel: t("Uploading") });
  setTimeout(() => button.replaceWith(progress));
  addEventListener("pageshow", () => progress.replaceWith(button), { once: true });
}

/** Put a form's values in the URL, so that a search can be reloaded, bookmarked and gone back to. */
function copyFormToUrl(form: HTMLFormElement, xhr: XMLHttpRequest): void {
  const filled = [...new FormData(form)].filter(([, value]) => value) as [string, string][];
  history.replaceState(null, "", `?${new URLSearchParams(filled)}`);
  xhr.addEventListener("load", () => xhr.status >= 400 && notify(errorMessage(xhr), "failure"));
  xhr.addEventListener("error", () => notify(errorMessage(xhr), "failure"));
}

function errorMessage(xhr: XMLHttpRequest): string {
  try {
    return JSON.parse(xhr.responseText).message;
  } catch {
    return t("The server did not answer. Check your connection and try again.");
  }
}
