/** Confirmations, copy buttons, and saving in the background without losing an edit. */
import { notify } from "./notices";

type Request = CustomEvent<{ xhr: XMLHttpRequest; headers: Record<string, string>; successful?: boolean }>;

// htmx starts a queued request just after the one before it has ended.
const QUEUE_GAP_MS = 30;

export const csrfToken = (): string =>
  document.querySelector<HTMLMetaElement>("meta[name=csrf-token]")?.content ?? "";

export function improveForms(): void {
  let saving = 0;
  let waiting: (() => void) | undefined;

  onRequest("htmx:configRequest", ({ detail }) => {
    detail.headers["X-CSRFToken"] = csrfToken();
  });
  onRequest("htmx:beforeSend", ({ detail: { xhr } }) => {
    saving += 1;
    document.querySelector(".notice.failure")?.remove();
    xhr.addEventListener("loadend", () => {
      if (xhr.status === 0 || xhr.status >= 400) {
        waiting = undefined;
        notify(causeOf(xhr), "failure");
      }
      setTimeout(() => --saving === 0 && waiting?.(), QUEUE_GAP_MS);
    });
  });

  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
    if (saving > 0) {
      // Clicking Publish is what ends the last edit, so that edit is still on its way.
      event.preventDefault();
      waiting = () => {
        waiting = undefined;
        form.requestSubmit(submitter);
      };
    } else if (submitter?.dataset.confirm && !confirm(submitter.dataset.confirm)) {
      event.preventDefault();
    }
  });

  for (const button of document.querySelectorAll("[data-copy]")) {
    button.addEventListener("click", () => {
      button.parentElement?.querySelector("input")?.select();
      // The Clipboard API is missing on plain HTTP, where many teams first try a server.
      if (document.execCommand("copy")) notify("Copied.");
    });
  }
}

function onRequest(name: string, handle: (event: Request) => void): void {
  document.addEventListener(name, (event) => handle(event as Request));
}

function causeOf(xhr: XMLHttpRequest): string {
  try {
    return JSON.parse(xhr.responseText).message;
  } catch {
    return "The server did not answer. Check your connection and try again.";
  }
}
