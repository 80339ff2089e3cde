/** Submits the form only once the server has validated it, so that a failure leaves the page as it is. */
import { t } from "../i18n";
import { notify } from "../notices";

/** Post the form for a preview. It rejects with a message for the person. */
export async function fetchPreview<Answer>(
  form: HTMLFormElement,
  address: string,
  signal?: AbortSignal,
): Promise<Answer> {
  // Signing in again changes the CSRF token.
  const [token, field] = [
    document.cookie.match(/stepmark_csrf=(\w+)/)?.[1],
    form.querySelector<HTMLInputElement>("[name=csrfmiddlewaretoken]"),
  ];
  if (token && field) field.value = token;
  const response = await fetch(address, { method: "POST", body: new FormData(form), signal }).catch(
    () => undefined,
  );
  if (response?.redirected || response?.status === 403)
    throw new Error(t("You have been signed out. Sign in again in another tab, and then save here."));
  if (!response?.ok) throw new Error(t("The server did not answer. Check your connection and try again."));
  return response.json();
}

export function validateBeforeSubmit(form: HTMLFormElement, address: string): void {
  const unstored = ["run", "csrfmiddlewaretoken"];
  const content = () => JSON.stringify([...new FormData(form)].filter(([name]) => !unstored.includes(name)));
  let saved = form.querySelector(".error, .callout.bad") ? "" : content();
  let isChecked = false;
  form.addEventListener("submit", async (event) => {
    if (isChecked || event.submitter?.hasAttribute("formnovalidate")) {
      [saved, isChecked] = [content(), false];
      return;
    }
    event.preventDefault();
    const { problem } = await fetchPreview<{ problem?: string }>(form, address).catch((error) => ({
      problem: error.message,
    }));
    if (problem) return notify(t("Not saved. {problem}", { problem }), "failure");
    isChecked = true;
    form.requestSubmit(event.submitter);
  });
  addEventListener("beforeunload", (event) => content() !== saved && event.preventDefault());
}
