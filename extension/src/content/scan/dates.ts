/** A date field holds 2026-03-04, and shows it in the order of the browser's language. People give either. */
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

/** Unchanged unless it is three numbers with a whole year, in the order that the field shows. */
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
