/** Finds the form that a control submits, with its method and action. */
import { maskUrl } from "../privacy/secrets";

/** The method `script` is a form with no method and no action, whose script may do anything. */
type FormAttributes = { "form-method": "post" | "get" | "script"; "form-action"?: string };

/** Return the form attributes of a submit button, a field in which Enter submits, or a Rails or Turbo link. */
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
