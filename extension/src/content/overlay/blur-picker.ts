/** Lets the person click what to blur. Nothing is recorded meanwhile. */

import { rectOf } from "../../shared/geometry";
import { t } from "../../shared/i18n";
import type { BlurUpload } from "../../shared/protocol";
import { send } from "../messaging";
import { blurredElements, rules } from "../privacy/rules";
import { maskUrl } from "../privacy/secrets";
import { IS_TOP } from "../scan/frames";
import { rawValueOf } from "../scan/states";
import { locatorsOf } from "../scan/target";
import { selfAndAncestors } from "../scan/tree";
import { createElement } from "./elements";
import { outlineOf, startPicker } from "./picker";

export function pickWhatToBlur(controller: AbortController): void {
  const picked = new Set<Element>();
  const banner = createElement(
    "p",
    "card banner",
    t("Click what to blur, in earlier steps too. Press Esc to finish."),
  );
  const onPick = (element: Element) => {
    picked.add(element);
    const { selector } = locatorsOf(element, false);
    blurredElements.set(element, selector);
    void send({
      kind: "blur",
      part: { selector, url: maskUrl(location.href), ...regionOf(element) },
      lines: linesIn(element),
    });
  };
  const marks = () => {
    const blurred = new Set([
      ...picked,
      ...(rules.selector ? document.querySelectorAll(rules.selector) : []),
    ]);
    return Array.from(blurred, (each) => outlineOf(each, "blurred"));
  };
  startPicker({ banner, intendedElement: (source) => source, onPick, marks }, controller);
}

function regionOf(element: Element): Pick<BlurUpload, "rect" | "is_fixed"> {
  const is_fixed = [...selfAndAncestors(element)].some((each) => getComputedStyle(each).position === "fixed");
  const [x, y, width, height] = rectOf(element.getBoundingClientRect());
  return IS_TOP
    ? { is_fixed, rect: is_fixed ? [x, y, width, height] : [x + scrollX, y + scrollY, width, height] }
    : {};
}

function linesIn(element: Element): string[] {
  const fields = [element, ...element.querySelectorAll("input, select, textarea")].map(
    (each) => rawValueOf(each) ?? "",
  );
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText has the line breaks
  const text = (element as HTMLElement).innerText ?? element.textContent;
  return [text, ...fields].flatMap((each) => each.split(/[\n\t]/)).filter((each) => each.trim());
}
