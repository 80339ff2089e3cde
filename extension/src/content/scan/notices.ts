/** Detects the app's success and error messages. Few apps give them a role, but nearly all give them a class. */
const NOTICE =
  /(?:^|[\s_-])(?:alert|error(?:s|note|list)?|flash|invalid-feedback|notice|notification|snackbar|success|toast|warning)(?:$|[\s_-])/i;
const FAILURE = /error|danger|invalid|fail|critical/i;

export function isNotice(element: Element, role: string | undefined, inRow: boolean): boolean {
  if (role === "alert" || role === "status") return true;
  if (role || inRow || !NOTICE.test(element.getAttribute("class") ?? "")) return false;
  // A form's row takes the class too when its field is wrong.
  return !element.querySelector("input:not([type=hidden]), select, textarea, table, nav");
}

export function reportsFailure(notice: Element): boolean {
  return [notice, notice.parentElement].some((each) => FAILURE.test(each?.getAttribute("class") ?? ""));
}
