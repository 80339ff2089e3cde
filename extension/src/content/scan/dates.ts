/** Reads dates as people and pickers write them, and converts a date field's ISO value to and from that. */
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

export interface Day {
  /** Months since the year 0, so that two can be subtracted. */
  month: number;
  day: number;
}

/** The text that each field was asked to hold, where a calendar then wrote that day in its own format. */
export const pickedDates = new WeakMap<Element, { held: string; given: string }>();

/** Return the days that a text may mean, the likeliest first. “03/04/2031” may mean two. */
export function readDays(text: string, languages: string[]): Day[] {
  const named = findMonthName(text, languages);
  const numbers = (named ? text.replace(named.name, " ") : text).match(/\d+/g) ?? [];
  const at = numbers.findIndex((each) => each.length === 4);
  const [year, [one, other]] = [Number(numbers[at]), numbers.toSpliced(at, 1).map(Number)];
  if (at < 0 || one === undefined || numbers.length !== (named ? 2 : 3)) return [];
  const dayFirst: [number, number] = [other ?? 0, one];
  const monthFirst: [number, number] = named ? [named.month, one] : [one, other ?? 0];
  const [leading] = new Intl.DateTimeFormat(languages[0]).formatToParts();
  const orders = leading?.type === "month" ? [monthFirst, dayFirst] : [dayFirst, monthFirst];
  return (named || at === 0 || one === other ? [monthFirst] : orders)
    .filter(([month, day]) => month >= 1 && month <= 12 && new Date(year, month - 1, day).getDate() === day)
    .map(([month, day]) => ({ month: year * 12 + month - 1, day }));
}

/** Return the month that a calendar's heading names, in months since the year 0. */
export function readMonth(heading: string, languages: string[]): number | undefined {
  const year = heading.match(/(?<!\d)\d{4}(?!\d)/)?.[0];
  const inDigits = heading.match(/\d{4} ?[-./] ?(\d\d?)(?!\d)|(?<!\d)(\d\d?) ?[-./] ?\d{4}/);
  const month = findMonthName(heading, languages)?.month ?? Number(inDigits?.[1] ?? inDigits?.[2]);
  return year && month ? Number(year) * 12 + month - 1 : undefined;
}

/** Return the languages in which a field's dates may be written, the likeliest first. */
export function languagesOf(field: Element): string[] {
  const declared = field.closest("[lang]")?.getAttribute("lang")?.replaceAll("_", "-") ?? "";
  return [declared, navigator.language, "en"].filter((each) => /^[a-z]{2,3}(-[a-z]{2})?$/i.test(each));
}

/** Find the first month's name in a text. A short name counts only where there is no long one. */
function findMonthName(text: string, languages: string[]): { month: number; name: string } | undefined {
  for (const style of ["long", "short"] as const) {
    const found = languages
      .flatMap((language) => monthNames(language, style))
      .flatMap(({ month, name }) => {
        // Chinese, Japanese and Korean number their months, and put no space around them.
        const word = /\d/.test(name)
          ? `(?<!\\d)${name}`
          : `(?<!\\p{L})${name.replaceAll(".", "\\.?")}(?!\\p{L})`;
        const hit = new RegExp(word, "iu").exec(text);
        return hit ? [{ month, name: hit[0], at: hit.index }] : [];
      });
    if (found.length > 0) return found.sort((a, b) => a.at - b.at)[0];
  }
  return undefined;
}

/** Return each month's name, both on its own and as it is written after a day. */
function monthNames(language: string, style: "long" | "short"): { month: number; name: string }[] {
  const [alone, withDay] = [undefined, "numeric" as const].map(
    (day) => new Intl.DateTimeFormat(language, { month: style, day, calendar: "gregory" }),
  );
  return [...Array(12).keys()].flatMap((index) => {
    const date = new Date(2000, index, 15);
    const names = [
      alone?.format(date),
      withDay?.formatToParts(date).find(({ type }) => type === "month")?.value,
    ];
    return names.flatMap((name) => (name && /\p{L}/u.test(name) ? [{ month: index + 1, name }] : []));
  });
}
