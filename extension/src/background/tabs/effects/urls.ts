/** Derives what may be reported of a request's URL: its masked path, and whether it has a token. */
import { getDomain } from "tldts";
import { MASK, maskAddress } from "../../../shared/private-text";

const MASKING = { secrets: [], parameters: [], contacts: true, labelsOnly: false };
// Hex digits and letters mixed, as in a nonce. A UUID does not match, since it has hyphens.
const NONCE = /^(?=.*\d)(?=.*[a-f])[0-9a-f]{10,}$/;

export const maskedPath = (url: string): string => maskAddress(URL.parse(url)?.pathname ?? "/", MASKING);

/** Whether a URL's query has a one-time token. One that the page's own URL has too is the session's. */
export function hasToken(url: string, page = ""): boolean {
  const parameters = [...(URL.parse(url)?.searchParams ?? [])];
  return parameters.some(([name, value]) => {
    const pair = `?${name}=${encodeURIComponent(value)}`;
    const isSecret = maskAddress(pair, { ...MASKING, contacts: false }).includes(MASK) && value.length >= 6;
    return (isSecret || NONCE.test(value)) && !page.includes(value);
  });
}

/** Whether two URLs have the same registrable domain. A private suffix such as github.io separates sites too. */
export const isSameSite = (url: string, page: string | undefined): boolean => siteOf(url) === siteOf(page);

function siteOf(url: string | undefined): string | undefined {
  const host = URL.parse(url ?? "")?.hostname;
  // An IP address or a name like localhost has no registrable domain.
  return host && (getDomain(host, { allowPrivateDomains: true }) ?? host);
}
