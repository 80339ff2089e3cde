/** Blurring by pointing. While it lasts, nothing is recorded. */
import { send } from "../link";
import { part } from "../overlay/parts";
import { markOver, pick } from "../overlay/picking";
import { locatorsOf } from "../page/target";
import { pointedAt, rules } from "./rules";

export function pickWhatToBlur(stopping: AbortController): void {
  const picked = new Set<Element>();
  const banner = part("p", "card banner", "Click what to blur in this recording. Esc ends.");
  const onPick = (element: Element) => {
    picked.add(element);
    const { selector } = locatorsOf(element, false);
    pointedAt.set(element, selector);
    void send({ kind: "blur", selector });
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
