/** Matches URLs against the server's patterns in the browser, so that no URL has to leave it. */

import { safeDecode } from "./encoding";
import type { Page, ProcedureHelp } from "./protocol";

// Looser than the server's test, which has already told a pattern's ids from its words.
const ID_SEGMENT = /[\d@•]/;

export function matchesPattern(pattern: string, url: string | undefined): boolean {
  const address = URL.parse(url ?? "");
  if (!address) return false;
  const [path = "", query] = pattern.split("?");
  const [route = "", routeQuery] = address.hash.replace(/^#!*/, "").split("?");
  const whole = route.includes("/") && route !== "/" ? `${address.pathname}/#/${route}` : address.pathname;
  const [wanted, found] = [segmentsOf(path), segmentsOf(whole).map(decodeSegment)];
  const parameters = new URLSearchParams(`${address.search}&${routeQuery ?? ""}`);
  return (
    wanted.length === found.length &&
    wanted.every((part, index) => matchesSegment(part, found[index])) &&
    [...new URLSearchParams(query)].every(([name, value]) =>
      matchesSegment(value || "*", parameters.get(name)),
    )
  );
}

/** Return a URL's procedures: first those that can start here, and of them those with the fewest pages to go. */
export function proceduresFor(procedures: ProcedureHelp[], url: string | undefined): ProcedureHelp[] {
  const here = procedures.filter(({ pages }) => pages.some(({ pattern }) => matchesPattern(pattern, url)));
  const rank = (procedure: ProcedureHelp) => {
    const start = startPageAt(procedure, url);
    return start ? procedure.pages.length - procedure.pages.indexOf(start) : Number.MAX_SAFE_INTEGER;
  };
  return here.toSorted((a, b) => rank(a) - rank(b));
}

export function startPageAt({ pages }: ProcedureHelp, url: string | undefined): Page | undefined {
  return pages.find(({ pattern, is_a_start }) => is_a_start && matchesPattern(pattern, url));
}

const segmentsOf = (path: string) => path.split("/").filter(Boolean);

function matchesSegment(wanted: string, found: string | null | undefined): boolean {
  if (found === null || found === undefined) return false;
  if (wanted === "{id}") return ID_SEGMENT.test(found);
  const pieces = wanted
    .replace("{id}", "*")
    .split("*")
    .map((piece) => piece.replace(/[^\p{L}\p{N}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`));
  return new RegExp(`^${pieces.join(".*")}$`, "iu").test(found);
}

const decodeSegment = (segment: string) => safeDecode(segment).replace(/[/?]/g, "-");
