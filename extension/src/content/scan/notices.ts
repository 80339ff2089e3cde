/** Detects the app's success and error messages. Few apps give them a role, but nearly all give them a class. */
const NOTICE =
  /(?:^|[\s_-])(?:alert|error(?:s|note|list)?|flash|invalid-feedback|notice|notification|snackbar|success|toast|warning)(?:$|[\s_-])/i;
const FAILURE = /error|danger|invalid|fail|critical/i;
// Not Angular's `ng-invalid`, which an untouched field has, nor Tailwind's `invalid:` variants.
const FAILED_FIELD = /(?:^|[\s_-])(?:errors?|(?<!ng-)invalid)(?:$|\s)/i;

export function isNotice(element: Element, role: string | undefined, inRow: boolean): boolean {
  if (role === "alert" || role === "status") return true;
  if (role || inRow || !NOTICE.test(element.getAttribute("class") ?? "")) return false;
  // A form's row takes the class too when its field is wrong.
  return !element.querySelector("input:not([type=hidden]), select, textarea, table, nav");
}

export function reportsFailure(notice: Element): boolean {
  return [notice, notice.parentElement].some((each) => FAILURE.test(each?.getAttribute("class") ?? ""));
}

/** Whether the browser's validation, or the style of the field or of what wraps it alone, marks it as wrong. */
export function isFlagged(field: Element): boolean {
  const wrappers = [field.parentElement, field.parentElement?.parentElement];
  const hasFailed = (each: Element) => FAILED_FIELD.test(each.getAttribute("class") ?? "");
  const wrapsItAlone = (each: Element) =>
    each.querySelectorAll("input:not([type=hidden]), select, textarea").length < 2;
  return (
    field.matches(":user-invalid") ||
    hasFailed(field) ||
    wrappers.some((each) => each && hasFailed(each) && wrapsItAlone(each))
  );
}
