/** Blurring by pointing. While it lasts, the page hears no click and nothing is recorded. */
import { isAlive, send } from "../link";
import { guardPointer, Host } from "../overlay/host";
import { part } from "../overlay/parts";
import { IS_TOP } from "../page/frames";
import { locatorsOf } from "../page/target";
import { sourceOf } from "../page/tree";
import { pointedAt, rules } from "./rules";

export function pickWhatToBlur(stopping: AbortController): void {
  const { signal } = stopping;
  const host = new Host(signal);
  const [marks, picked] = [part("div", ""), new Set<Element>()];
  let hovered: Element | null = null;
  host.stage.append(marks);
  if (IS_TOP) host.stage.append(part("p", "card banner", "Click what to blur in this recording. Esc ends."));

  const point = (event: PointerEvent) => {
    hovered = event.type === "pointermove" ? sourceOf(event) : null;
  };
  addEventListener("pointermove", point, { capture: true, signal });
  addEventListener("pointerout", point, { capture: true, signal });
  guardPointer((event) => {
    event.stopImmediatePropagation();
    if (event.type !== "pointerdown") event.preventDefault();
    const element = event.type === "pointerup" && event.isTrusted && sourceOf(event);
    if (!element) return;
    picked.add(element);
    const { selector } = locatorsOf(element, false);
    pointedAt.set(element, selector);
    void send({ kind: "blur", selector });
  }, signal);
  addEventListener("keydown", ({ key }) => key === "Escape" && send({ kind: "picked" }), {
    capture: true,
    signal,
  });

  const draw = () => {
    if (!isAlive()) stopping.abort();
    if (signal.aborted) return;
    requestAnimationFrame(draw);
    if (!document.body) return;
    host.raise([]);
    const blurred = new Set([
      ...picked,
      ...(rules.selector ? document.querySelectorAll(rules.selector) : []),
    ]);
    marks.replaceChildren(
      ...Array.from(blurred, (each) => markOver(each, "blurred")),
      hovered ? markOver(hovered, "ring drop") : "",
    );
  };
  draw();
}

function markOver(element: Element, look: string): HTMLElement {
  const [mark, { x, y, width, height }] = [part("div", look), element.getBoundingClientRect()];
  Object.assign(mark.style, {
    display: "block",
    left: `${x}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
  return mark;
}
