/** Builds the target for a control that someone is about to use. */
import type { Point } from "../../shared/geometry";
import type { Target } from "../../shared/protocol";
import { isMasked, rules } from "../privacy/rules";
import { mask } from "../privacy/secrets";
import { boxOf } from "./boxes";
import type { ScannedElement } from "./facts";
import { cleanText } from "./names";
import { roleOf } from "./roles";
import { stateOf } from "./states";
import { nthOfType, selfAndAncestors } from "./tree";

export function targetOf({ element, rendered, facts }: ScannedElement, point?: Point): Target {
  if (element.localName === "canvas") return { strategy: "position", surface: "canvas", point };
  const rect_px = boxOf(rendered);
  const { role, name, landmark, dialog, row } = facts;
  const dom = { ...facts, ...locatorsOf(element), state: stateOf(element), occluded: undefined, rect_px };
  const a11y =
    role && name ? { role, name, landmark, dialog, row, path: pathOf(element), rect_px } : undefined;
  return { strategy: "dom", dom, a11y, point, container: containerOf(element) };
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
