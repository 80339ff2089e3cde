/** Empty for anything but a web address. */
export function originOf(url: string | undefined): string {
  const origin = URL.parse(url ?? "")?.origin ?? "";
  return /^https?:/.test(origin) ? origin : "";
}

/** As on the server: a star is one label of the host, or the port. */
export function isOn(origins: string[], url: string | undefined): boolean {
  const origin = originOf(url);
  return origins.some((pattern) => {
    const escaped = pattern.replace(/[.[\]]/g, "\\$&");
    return new RegExp(`^${escaped.replace(/:\*$/, "(:\\d+)?").replaceAll("*", "[\\w-]+")}$`).test(origin);
  });
}
