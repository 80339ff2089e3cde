/** Keeps a page's requests with the team that it shows, whichever team another tab has switched to. */
import { setCookie } from "./cookies";

const PAGE = String(Math.random());

const meta = (name: string) => document.querySelector<HTMLMetaElement>(`meta[name=${name}]`)?.content ?? "";

/** Return the headers for every request that a script makes: its CSRF token, its team and its tab. */
export const pageHeaders = (): Record<string, string> => ({
  "X-CSRFToken": meta("csrf-token"),
  "X-Stepmark-Team": meta("stepmark-team"),
  "X-Stepmark-Page": PAGE,
});

/** Keep the team cookie on the team of the tab in use, since a link or a picture sends no header. */
export function syncTeamCookie(): void {
  const choose = () => {
    if (!document.hidden && meta("stepmark-team")) setCookie("stepmark_team", meta("stepmark-team"));
  };
  for (const name of ["pointerdown", "keydown"]) addEventListener(name, choose, true);
  addEventListener("focus", choose);
}
