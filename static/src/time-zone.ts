import { setCookie } from "./cookies";

/** Tell the server the browser's time zone, in which it shows times unless the person has chosen another. */
export function reportTimeZone(): void {
  try {
    setCookie("stepmark_zone", Intl.DateTimeFormat().resolvedOptions().timeZone);
  } catch {
    // A public page may be in a sandboxed frame, which has no cookies.
  }
}
