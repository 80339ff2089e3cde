/** The extension's own reading of a page, for a browser that has no extension. Frames are not looked into. */
import { keepScan, lastSeen, screenOf } from "../../extension/src/background/pages";
import { subjectOf } from "../../extension/src/content/actions/subjects";
import { boxOf } from "../../extension/src/content/page/boxes";
import { Changes } from "../../extension/src/content/page/changes";
import { readPage } from "../../extension/src/content/page/reading";
import { controlFor } from "../../extension/src/content/page/roles";
import type { Survey } from "../../extension/src/content/page/scan";
import { targetOf } from "../../extension/src/content/page/target";
import { elementAt, holds, lineageOf } from "../../extension/src/content/page/tree";
import { applyRules } from "../../extension/src/content/privacy/rules";
import { centre, contains, rectOf } from "../../extension/src/shared/geometry";
import type { Element as Facts } from "../../extension/src/shared/protocol";

const TAB = 0;

// Only an extension can see into a closed shadow root.
Object.assign(globalThis, { chrome: { ...globalThis.chrome, dom: { openOrClosedShadowRoot: () => null } } });
applyRules({ labelsOnly: false, contacts: true, selectors: [], parameters: [], secrets: [] });

/** Of the screen that was given out last. */
let scanned: Survey;

function read(sought: Facts[] = []) {
  const stopping = new AbortController();
  const { survey, layout } = readPage(new Changes(() => {}, stopping.signal), sought, false);
  stopping.abort();
  const elements = Array.from(survey.found.values(), (found) => found.facts);
  keepScan(TAB, 0, { layout, elements, secretFields: [] });
  const page = lastSeen(TAB);
  if (!page) throw new Error("Only a top document can be scanned.");
  return { survey, page };
}

export function screen(sought: Facts[]) {
  const { survey, page } = read(sought);
  scanned = survey;
  return screenOf(TAB, page);
}

/** What a click in the middle of the element would record. Whatever is scrolled for it is scrolled back. */
export function click(element: Element) {
  const scrolls = Array.from(lineageOf(element), (each) => [each, each.scrollLeft, each.scrollTop] as const);
  if (!aimAt(element)) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const aim = aimAt(element);
  if (!aim) throw new Error(`A click would not reach ${element.outerHTML.slice(0, 200)}`);
  const { survey, page } = read();
  const subject = subjectOf(aim.source, survey).element;
  const target = page.placeTarget(targetOf(survey.describe(subject), aim.point), page.top.document);
  for (const [each, left, top] of scrolls) each.scrollTo({ left, top, behavior: "instant" });
  return { subject, target };
}

function aimAt(element: Element) {
  const [line] = element.getClientRects();
  for (const point of [boxOf(element), ...(line ? [rectOf(line)] : [])].map(centre)) {
    const source = elementAt(...point);
    if (source && (holds(element, source) || controlFor(source) === element)) return { source, point };
  }
  return undefined;
}

/** Whether to click the one is to click the control: it is the control, a part of it, or a close wrapper. */
export function standsFor(one: Element, control: Element): boolean {
  const isOther = (each: Element) =>
    each !== control && scanned.found.get(each)?.isControl && scanned.found.get(each)?.facts.role;
  if (one === control || (control instanceof HTMLLabelElement && control.control === one)) return true;
  if (scanned.found.get(one)?.face === control) return true;
  if (holds(control, one)) return !isOther(one);
  if (!holds(one, control) || !contains(boxOf(control), centre(boxOf(one)))) return false;
  return ![...one.querySelectorAll("*")].some((each) => isOther(each) && !holds(control, each));
}

export function indicesOf(control: Element): number[] {
  return [...scanned.found.keys()].flatMap((each, index) => (standsFor(each, control) ? [index] : []));
}

export const xpathOf = (element: Element) => read().survey.describe(element).facts.xpath;
