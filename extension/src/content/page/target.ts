/** The target bundle for a control that someone is about to use. */
import type { Point } from "../../shared/geometry";
import type { Target } from "../../shared/protocol";
import { mask } from "../privacy/secrets";
import { boxOf } from "./boxes";
import { tidy } from "./names";
import { roleOf } from "./roles";
import type { Found } from "./scan";
import { stateOf } from "./states";
import { lineageOf } from "./tree";

export function targetOf({ element, face, facts }: Found, point?: Point): Target {
  const rect_px = boxOf(face);
  const { role, name, landmark, dialog, row } = facts;
  const dom = { ...facts, ...locatorsOf(element), state: stateOf(element), occluded: undefined, rect_px };
  const a11y =
    role && name ? { role, name, landmark, dialog, row, path: pathOf(element), rect_px } : undefined;
  return { strategy: "dom", dom, a11y, point };
}

/** From the nearest ancestor with an id that looks hand-written, within the element's own tree. */
function locatorsOf(element: Element): { selector: string; id_xpath?: string } {
  const [css, xpath]: [string[], string[]] = [[], []];
  for (let each: Element | null = element; each; each = each.parentElement) {
    const { id, localName: tag } = each;
    if (/^[a-z][\w-]*$/i.test(id) && !/\d{3}/.test(id) && mask(id) === id) {
      return { selector: [`#${id}`, ...css].join(" > "), id_xpath: [`//*[@id="${id}"]`, ...xpath].join("/") };
    }
    let place = 1;
    for (let before = each.previousElementSibling; before; before = before.previousElementSibling) {
      if (before.localName === tag) place += 1;
    }
    css.unshift(`${CSS.escape(tag)}:nth-of-type(${place})`);
    xpath.unshift(`${tag}[${place}]`);
  }
  return { selector: css.join(" > ") };
}

function pathOf(element: Element): string[] {
  return [...lineageOf(element)]
    .slice(1)
    .reverse()
    .flatMap((each) => {
      const role = roleOf(each);
      return role ? [tidy(`${role} ${each.getAttribute("aria-label") ?? ""}`)] : [];
    });
}
