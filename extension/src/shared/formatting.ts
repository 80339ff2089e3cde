/**
 * Compares a value with what a field shows after formatting it.
 *
 * core/language/formatted_values.py does the same on the server, and both are tested with one table.
 */
const NUMBER = /^(\d+|[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)*\d{3})(?:([.,])(\d*))?$/;
const DATE_OR_TIME = /^\d+(?:[-/:]\d+)+$/;
const CURRENCY = /[\p{Sc}%]/gu;
const SEPARATORS = /[\s()/:-]/;
const DOT_BETWEEN_DIGITS = /(?<=\d)\.(?=\d)/g;

/** Whether a field still holds the value asked for. The page's decimal mark says which number "1.250" is. */
export function isSameValue(inField: string, asked: string, decimalMark: string): boolean {
  let [held, given] = [normalize(inField), normalize(asked)];
  // Case counts only if the given text has both cases.
  if (given === given.toLowerCase() || given === given.toUpperCase())
    [held, given] = [held.toLowerCase(), given.toLowerCase()];
  if (held === given || given.includes("@")) return held === given;
  const [heldAmount, givenAmount] = [parseAmount(held, decimalMark), parseAmount(given, decimalMark)];
  if (heldAmount && givenAmount) {
    const currencies = [held, given].map((each) => each.match(CURRENCY)?.join("")).filter(Boolean);
    return heldAmount === givenAmount && new Set(currencies).size < 2;
  }
  // An input mask shows its unfilled positions as underscores.
  const shown = given.includes("_") ? held : held.replace(/_[_\s()/:.-]*$/, "");
  return isRegrouped(groupsOf(shown), groupsOf(given), /\d/.test(given));
}

export function decimalMarkOf(language: string): string {
  try {
    return (1.5).toLocaleString(language || undefined).includes(",") ? "," : ".";
  } catch {
    return decimalMarkOf("");
  }
}

const normalize = (text: string) => text.normalize("NFKC").replaceAll("−", "-").replace(/\s+/g, " ").trim();

/** Return a number in canonical form, or undefined. A leading zero is kept, as it may be part of a postcode. */
function parseAmount(text: string, decimalMark: string): string | undefined {
  const bare = text.replace(CURRENCY, "").trim();
  const unsigned = bare.replace(/^- ?/, "");
  const amount = (whole: string, fraction = "") =>
    `${bare === unsigned ? "" : "-"}${whole.replace(/\D/g, "")}.${fraction.replace(/0+$/, "")}`;
  if (/^[1-9]\d{0,2}[.,]\d{3}$/.test(unsigned) && unsigned.at(-4) !== decimalMark) return amount(unsigned);
  const [, whole, group, mark, fraction] = unsigned.match(NUMBER) ?? [];
  return whole && !(group && group === mark) ? amount(whole, fraction) : undefined;
}

/** Split a text at its separators. A lone dot is a decimal point, and a leading dash is a sign. */
function groupsOf(text: string): string[] {
  const dotless = text.match(DOT_BETWEEN_DIGITS)?.[1] ? text.replace(DOT_BETWEEN_DIGITS, "/") : text;
  const padded = DATE_OR_TIME.test(dotless) ? dotless.replace(/\b\d\b/g, "0$&") : dotless;
  return padded.replace(/^-/, "−").split(SEPARATORS).filter(Boolean);
}

/** Whether separators were only added, or dropped from a text with digits. Moving one makes another date. */
function isRegrouped(held: string[], given: string[], hasDigits: boolean): boolean {
  const isWithin = (some: string[], all: string[]) => {
    const ends = new Set(groupEnds(all));
    return groupEnds(some).every((end) => ends.has(end));
  };
  return held.join("") === given.join("") && (isWithin(given, held) || (hasDigits && isWithin(held, given)));
}

function groupEnds(groups: string[]): number[] {
  const ends: number[] = [];
  for (const { length } of groups) ends.push((ends.at(-1) ?? 0) + length);
  return ends;
}
