/** Blurring by pointing. While it lasts, nothing is recorded. */
import { rectOf } from "../../shared/geometry";
import type { BlurUpload } from "../../shared/protocol";
import { send } from "../link";
import { part } from "../overlay/parts";
import { markOver, pick } from "../overlay/picking";
import { IS_TOP } from "../page/frames";
import { rawValueOf } from "../page/states";
import { locatorsOf } from "../page/target";
import { lineageOf } from "../page/tree";
import { pointedAt, rules } from "./rules";
import { maskUrl } from "./secrets";

export function pickWhatToBlur(stopping: AbortController): void {
  const picked = new Set<Element>();
  const banner = part(
    "p",
    "card banner",
    "Click what to blur in this recording, its earlier steps too. Esc ends.",
  );
  const onPick = (element: Element) => {
    picked.add(element);
    const { selector } = locatorsOf(element, false);
    pointedAt.set(element, selector);
    void send({
      kind: "blur",
      part: { selector, url: maskUrl(location.href), ...placeOf(element) },
      lines: linesIn(element),
    });
  };
  const marks = () => {
    const blurred = new Set([
      ...picked,
      ...(rules.selector ? document.querySelectorAll(rules.selector) : []),
    ]);
    return Array.from(blurred, (each) => markOver(each, "blurred"));
  };
  pick({ banner, subjectOf: (source) => source, onPick, marks }, stopping);
}

function placeOf(element: Element): Pick<BlurUpload, "rect" | "is_fixed"> {
  const is_fixed = [...lineageOf(element)].some((each) => getComputedStyle(each).position === "fixed");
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
