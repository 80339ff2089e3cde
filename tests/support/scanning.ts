/** The extension's own reading of a page, for a browser that has no extension. Frames are not looked into. */
import { lastScannedPage, screenOf, storeScan } from "../../extension/src/background/tabs/pages";
import { intendedElement } from "../../extension/src/content/capture/pointer-targets";
import { applyRules } from "../../extension/src/content/privacy/rules";
import { boxOf } from "../../extension/src/content/scan/boxes";
import { ChangeTracker } from "../../extension/src/content/scan/changes";
import type { ElementScan } from "../../extension/src/content/scan/element-scan";
import { readPage } from "../../extension/src/content/scan/page-state";
import { controlFor } from "../../extension/src/content/scan/roles";
import { targetOf } from "../../extension/src/content/scan/target";
import { containsDeep, elementAt, selfAndAncestors } from "../../extension/src/content/scan/tree";
import { centre, contains, rectOf } from "../../extension/src/shared/geometry";
import type { Element as Facts } from "../../extension/src/shared/protocol";

const TAB = 0;

// Only an extension can see into a closed shadow root.
Object.assign(globalThis, { chrome: { ...globalThis.chrome, dom: { openOrClosedShadowRoot: () => null } } });
applyRules({ labelsOnly: false, contacts: true, selectors: [], parameters: [], secrets: [] });

/** Of the screen that was given out last. */
let scanned: ElementScan;

function read(sought: Facts[] = []) {
  const controller = new AbortController();
  const { scan, layout } = readPage(new ChangeTracker(() => {}, controller.signal), sought, false);
  controller.abort();
  const elements = Array.from(scan.elements.values(), (found) => found.facts);
  storeScan(TAB, 0, { layout, elements, secretFields: [] });
  const page = lastScannedPage(TAB);
  if (!page) throw new Error("Only a top document can be scanned.");
  return { scan, page };
}

export function screen(sought: Facts[]) {
  const { scan, page } = read(sought);
  scanned = scan;
  return screenOf(TAB, page);
}

/** What a click in the middle of the element would record. Whatever is scrolled for it is scrolled back. */
export function click(element: Element) {
  const scrolls = Array.from(
    selfAndAncestors(element),
    (each) => [each, each.scrollLeft, each.scrollTop] as const,
  );
  if (!aimAt(element)) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const aim = aimAt(element);
  if (!aim) throw new Error(`A click would not reach ${element.outerHTML.slice(0, 200)}`);
  const { scan, page } = read();
  const subject = intendedElement(aim.source, scan).element;
  const target = page.toPageTarget(targetOf(scan.describe(subject), aim.point), page.top.document);
  for (const [each, left, top] of scrolls) each.scrollTo({ left, top, behavior: "instant" });
  return { subject, target };
}

function aimAt(element: Element) {
  const [line] = element.getClientRects();
  for (const point of [boxOf(element), ...(line ? [rectOf(line)] : [])].map(centre)) {
    const source = elementAt(...point);
    if (source && (containsDeep(element, source) || controlFor(source) === element)) return { source, point };
  }
  return undefined;
}

/** Whether to click the one is to click the control: it is the control, a part of it, or a close wrapper. */
export function standsFor(one: Element, control: Element): boolean {
  const isOther = (each: Element) =>
    each !== control && scanned.elements.get(each)?.isControl && scanned.elements.get(each)?.facts.role;
  if (one === control || (control instanceof HTMLLabelElement && control.control === one)) return true;
  if (scanned.elements.get(one)?.rendered === control) return true;
  if (containsDeep(control, one)) return !isOther(one);
  if (!containsDeep(one, control) || !contains(boxOf(control), centre(boxOf(one)))) return false;
  return ![...one.querySelectorAll("*")].some((each) => isOther(each) && !containsDeep(control, each));
}

export function indicesOf(control: Element): number[] {
  return [...scanned.elements.keys()].flatMap((each, index) => (standsFor(each, control) ? [index] : []));
}

export const xpathOf = (element: Element) => read().scan.describe(element).facts.xpath;
