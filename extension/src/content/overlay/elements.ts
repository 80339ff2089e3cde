/** Creates the overlay's DOM elements. */
import { splitInsideQuotes } from "../../shared/wording";

export function createElement<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), { className });
  if (tag === "p") element.dir = "auto";
  element.append(...children);
  return element;
}

/** Create a button that takes no focus, since a page closes its menus on blur. The panel has the same buttons. */
export function createButton(
  className: string,
  value: string,
  ...children: (Node | string)[]
): HTMLButtonElement {
  return Object.assign(createElement("button", className, ...children), {
    type: "button",
    value,
    tabIndex: -1,
  });
}

/** Set an element's text if it changed, or a screen reader would repeat it. Quotes keep their own direction. */
export function setText(element: HTMLElement, text: string | undefined): void {
  element.hidden = !text;
  if (element.textContent === (text ?? "")) return;
  const parts = splitInsideQuotes(text ?? "");
  element.replaceChildren(...parts.map((each, at) => (at % 2 ? createElement("bdi", "", each) : each)));
}
