/** Lets the person pick an element by clicking it. The page gets no click meanwhile. */
import { isAlive, send } from "../messaging";
import { IS_TOP } from "../scan/frames";
import { sourceOf } from "../scan/tree";
import { createElement } from "./elements";
import { interceptPointer, OverlayHost } from "./host";

interface PickerOptions {
  banner: HTMLElement;
  /** Return the element that pointing at `source` would pick. */
  intendedElement(source: Element): Element | undefined;
  onPick(element: Element, host: OverlayHost): void;
  marks?(): HTMLElement[];
}

export function startPicker(
  { banner, intendedElement, onPick, marks }: PickerOptions,
  controller: AbortController,
): void {
  const { signal } = controller;
  const [host, drawn, options] = [
    new OverlayHost(signal),
    createElement("div", ""),
    { capture: true, signal },
  ];
  const elementFor = (event: Event) => {
    const source = sourceOf(event);
    return source ? intendedElement(source) : undefined;
  };
  let hovered: Element | undefined;
  host.stage.append(drawn, ...(IS_TOP ? [banner] : []));

  const point = (event: PointerEvent) => {
    hovered = event.type === "pointermove" ? elementFor(event) : undefined;
  };
  addEventListener("pointermove", point, options);
  addEventListener("pointerout", point, options);
  interceptPointer((event) => {
    event.stopImmediatePropagation();
    if (event.type !== "pointerdown") event.preventDefault();
    const element = event.type === "pointerup" && event.isTrusted && elementFor(event);
    if (element) onPick(element, host);
  }, signal);
  addEventListener("keydown", ({ key }) => key === "Escape" && send({ kind: "picking-ended" }), options);

  const draw = () => {
    if (!isAlive()) controller.abort();
    if (signal.aborted) return;
    requestAnimationFrame(draw);
    if (!document.body) return;
    host.showOnTop([]);
    drawn.replaceChildren(...(marks?.() ?? []), hovered ? outlineOf(hovered, "ring drop") : "");
  };
  draw();
}

export function outlineOf(element: Element, className: string): HTMLElement {
  const [mark, { x, y, width, height }] = [createElement("div", className), element.getBoundingClientRect()];
  Object.assign(mark.style, {
    display: "block",
    left: `${x}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
  return mark;
}
