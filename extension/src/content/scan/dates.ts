/** Converts between a date field's ISO value and the order in which the browser's language shows it. */
const LOCAL_FORMAT = new Intl.DateTimeFormat(undefined, {
  year: "numeric",
  month: "2-digit",
  day: "2-digit",
  timeZone: "UTC",
  calendar: "gregory",
  numberingSystem: "latn",
});

export function toLocalDate(iso: string): string | undefined {
  const date = new Date(iso);
  return Number.isNaN(date.getTime()) ? undefined : LOCAL_FORMAT.format(date);
}

/** Convert three numbers in the local order, with a full year, to an ISO date. Other text is returned unchanged. */
export function toIsoDate(given: string): string {
  const numbers =
    given
      .trim()
      .match(/^(\d+)[./-] ?(\d+)[./-] ?(\d+)\.?$/)
      ?.slice(1) ?? [];
  const order = LOCAL_FORMAT.formatToParts().flatMap(({ type }) => (type === "literal" ? [] : [type]));
  const [year, month, day] = (["year", "month", "day"] as const).map((part) => numbers[order.indexOf(part)]);
  return year?.length === 4 && month && day
    ? `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`
    : given;
}
