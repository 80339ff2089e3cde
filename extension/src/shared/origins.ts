/** Empty for anything but a web address. */
export function originOf(url: string | undefined): string {
  const origin = URL.parse(url ?? "")?.origin ?? "";
  return /^https?:/.test(origin) ? origin : "";
}

/** As on the server: a star is one label of the host, or the port. */
export function matchesOrigin(origins: string[], url: string | undefined): boolean {
  const origin = originOf(url);
  return origins.some((pattern) => {
    const escaped = pattern.replace(/[.[\]]/g, "\\$&");
    return new RegExp(`^${escaped.replace(/:\*$/, "(:\\d+)?").replaceAll("*", "[\\w-]+")}$`).test(origin);
  });
}

/** Chrome's pattern for it, which may be wider: it has no ports, and a star only at the start of a host. */
export function matchPatternOf(origin: string): string {
  const [scheme, host = ""] = origin.replace(/:(\d+|\*)$/, "").split("://");
  return `${scheme}://${host.replace(/^.*\*[^.]*/, "*")}/*`;
}
