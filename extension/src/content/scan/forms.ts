/** Which form a control sends, and how. */
import { maskUrl } from "../privacy/secrets";

/** `script` is a form with no method and no address, which leaves it to its script and may do anything. */
type FormAttributes = { "form-method": "post" | "get" | "script"; "form-action"?: string };

/** For a submit button, for a field in which Enter submits, and for a link that Rails or Turbo posts. */
export function formAttributesOf(control: Element): FormAttributes | undefined {
  if (control instanceof HTMLAnchorElement) {
    const method = control.getAttribute("data-method") ?? control.getAttribute("data-turbo-method");
    return method && method.toLowerCase() !== "get" ? { "form-method": "post" } : undefined;
  }
  if (!(control instanceof HTMLButtonElement || control instanceof HTMLInputElement)) return undefined;
  const { form, type } = control;
  if (!form || /^(button|reset|checkbox|radio|file)$/.test(type)) return undefined;
  const method = (control.getAttribute("formmethod") ?? form.getAttribute("method"))?.toLowerCase();
  const action = control.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const hasAddress = /^(?!#|javascript:)./.test(action);
  const isFetched = method === "get" || (!method && hasAddress);
  return {
    "form-method": method === "post" ? "post" : isFetched ? "get" : "script",
    ...(hasAddress &&
      /^(submit|image)$/.test(type) && { "form-action": maskUrl(action.replace(/[?#].*/s, "")) }),
  };
}
