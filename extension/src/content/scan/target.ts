/** Builds the target for a control that someone is about to use. */

import { isEmpty, type Point, type Rect, rectOf, translate } from "../../shared/geometry";
import { MASK } from "../../shared/private-text";
import type { Target } from "../../shared/protocol";
import { isMasked, rules } from "../privacy/rules";
import { mask } from "../privacy/secrets";
import { boxOf, isHiddenAway } from "./boxes";
import type { ScannedElement } from "./facts";
import { nameCellOf } from "./facts";
import { labelsOf } from "./labels";
import { cleanText } from "./names";
import { roleOf } from "./roles";
import { stateOf } from "./states";
import { nthOfType, selfAndAncestors } from "./tree";

const CAPTION_PX = 400;
const MAX_OPTIONS = 50;

export function targetOf({ element, rendered, facts }: ScannedElement, point?: Point): Target {
  if (element.localName === "canvas") return { strategy: "position", surface: "canvas", point };
  const rect_px = boxOf(rendered);
  const { role, name, landmark, dialog, row } = facts;
  const dom = { ...facts, ...locatorsOf(element), state: stateOf(element), occluded: undefined, rect_px };
  const a11y =
    role && name ? { role, name, landmark, dialog, row, path: pathOf(element), rect_px } : undefined;
  const [caption, options] = [captionBoxOf(element, rect_px), optionsOf(element, facts.state?.value)];
  return { strategy: "dom", dom, a11y, point, container: containerOf(element), caption, options };
}

/** Return the box of the label or of the row's name that a step may quote, from the control's corner. */
function captionBoxOf(element: Element, [x, y]: Rect): Rect | undefined {
  const caption = labelsOf(element).find((each) => !isHiddenAway(each)) ?? nameCellOf(element);
  if (!caption) return undefined;
  // A label may be as wide as its form, and its text much shorter.
  const text = document.createRange();
  text.selectNodeContents(caption);
  const box = rectOf(text.getBoundingClientRect());
  return isEmpty(box)
    ? undefined
    : translate([box[0], box[1], Math.min(box[2], CAPTION_PX), box[3]], [-x, -y]);
}

/** Return a drop-down's labels, unless its value is private or it has as many as a list of records has. */
function optionsOf(element: Element, value: string | undefined): string[] | undefined {
  if (!(element instanceof HTMLSelectElement) || value === undefined) return undefined;
  const offered = [...element.options].filter((each) => each.value && !each.disabled);
  const labels = offered.map(({ label }) => cleanText(label)).filter((each) => each && !each.includes(MASK));
  return offered.length <= MAX_OPTIONS ? [...new Set(labels)] : undefined;
}

/** Build a selector and XPath from the nearest ancestor with a stable-looking id, within the element's own tree. */
export function locatorsOf(element: Element, isPrivate = true): { selector: string; id_xpath?: string } {
  const [css, xpath]: [string[], string[]] = [[], []];
  for (let each: Element | null = element; each; each = each.parentElement) {
    const { id, localName: tag } = each;
    if (/^[a-z][\w-]*$/i.test(id) && !/\d{3}/.test(id) && !(isPrivate && isMasked(each)) && mask(id) === id) {
      return { selector: [`#${id}`, ...css].join(" > "), id_xpath: [`//*[@id="${id}"]`, ...xpath].join("/") };
    }
    css.unshift(`${CSS.escape(tag)}:nth-of-type(${nthOfType(each)})`);
    xpath.unshift(`${tag}[${nthOfType(each)}]`);
  }
  return { selector: css.join(" > ") };
}

function containerOf(element: Element): Target["container"] {
  const scrolled = [...selfAndAncestors(element)]
    .slice(1)
    .find((each) => each.scrollTop !== 0 || each.scrollLeft !== 0);
  return (
    scrolled && { selector: locatorsOf(scrolled).selector, scroll: [scrolled.scrollLeft, scrolled.scrollTop] }
  );
}

function pathOf(element: Element): string[] {
  const hasLabels = !rules.labelsOnly && !isMasked(element);
  return [...selfAndAncestors(element)]
    .slice(1)
    .reverse()
    .flatMap((each) => {
      const role = roleOf(each);
      return role ? [cleanText(`${role} ${(hasLabels && each.ariaLabel) || ""}`)] : [];
    });
}
