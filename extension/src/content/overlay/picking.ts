/** Has the person point at something. While that lasts, the page hears no click. */
import { isAlive, send } from "../link";
import { IS_TOP } from "../page/frames";
import { sourceOf } from "../page/tree";
import { guardPointer, Host } from "./host";
import { part } from "./parts";

interface Picking {
  banner: HTMLElement;
  /** What is meant by pointing there. */
  subjectOf(source: Element): Element | undefined;
  onPick(subject: Element, host: Host): void;
  marks?(): HTMLElement[];
}

export function pick({ banner, subjectOf, onPick, marks }: Picking, stopping: AbortController): void {
  const { signal } = stopping;
  const [host, drawn, options] = [new Host(signal), part("div", ""), { capture: true, signal }];
  const subjectAt = (event: Event) => {
    const source = sourceOf(event);
    return source ? subjectOf(source) : undefined;
  };
  let hovered: Element | undefined;
  host.stage.append(drawn, ...(IS_TOP ? [banner] : []));

  const point = (event: PointerEvent) => {
    hovered = event.type === "pointermove" ? subjectAt(event) : undefined;
  };
  addEventListener("pointermove", point, options);
  addEventListener("pointerout", point, options);
  guardPointer((event) => {
    event.stopImmediatePropagation();
    if (event.type !== "pointerdown") event.preventDefault();
    const subject = event.type === "pointerup" && event.isTrusted && subjectAt(event);
    if (subject) onPick(subject, host);
  }, signal);
  addEventListener("keydown", ({ key }) => key === "Escape" && send({ kind: "picked" }), options);

  const draw = () => {
    if (!isAlive()) stopping.abort();
    if (signal.aborted) return;
    requestAnimationFrame(draw);
    if (!document.body) return;
    host.raise([]);
    drawn.replaceChildren(...(marks?.() ?? []), hovered ? markOver(hovered, "ring drop") : "");
  };
  draw();
}

export function markOver(element: Element, look: string): HTMLElement {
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
