/** Return a URL's origin, or "" for anything but http and https. */
export function originOf(url: string | undefined): string {
  const origin = URL.parse(url ?? "")?.origin ?? "";
  return /^https?:/.test(origin) ? origin : "";
}

/** Whether a URL matches one of the origins. As on the server, a star is one label of the host, or the port. */
export function matchesOrigin(origins: string[], url: string | undefined): boolean {
  const origin = originOf(url);
  return origins.some((pattern) => {
    const escaped = pattern.replace(/[.[\]]/g, "\\$&");
    return new RegExp(`^${escaped.replace(/:\*$/, "(:\\d+)?").replaceAll("*", "[\\w-]+")}$`).test(origin);
  });
}

/** Return Chrome's match pattern for an origin. It may be wider: it has no port, and only a leading star. */
export function matchPatternOf(origin: string): string {
  const [scheme, host = ""] = origin.replace(/:(\d+|\*)$/, "").split("://");
  return `${scheme}://${host.replace(/^.*\*[^.]*/, "*")}/*`;
}
