/** The elements that the overlay is built from. */
import { partsOf } from "../../shared/wording";

export function part<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), { className });
  if (tag === "p") element.dir = "auto";
  element.append(...children);
  return element;
}

/** It takes no focus, since a page closes its menus when they lose that. The panel has the same buttons. */
export function button(className: string, value: string, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(part("button", className, ...children), { type: "button", value, tabIndex: -1 });
}

/** Unchanged text is left alone, or a screen reader would say it again. A quotation keeps its own direction. */
export function write(element: HTMLElement, text: string | undefined): void {
  element.hidden = !text;
  if (element.textContent === (text ?? "")) return;
  const parts = partsOf(text ?? "");
  element.replaceChildren(
    ...parts.flatMap((each, at) => (at % 2 ? ["“", part("bdi", "", each), "”"] : each)),
  );
}
