/** The elements that the overlay is built from. */
import { splitQuotes } from "../../shared/wording";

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

/** It takes no focus, since a page closes its menus when they lose that. The panel has the same buttons. */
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

/** Unchanged text is left alone, or a screen reader would say it again. A quotation keeps its own direction. */
export function setText(element: HTMLElement, text: string | undefined): void {
  element.hidden = !text;
  if (element.textContent === (text ?? "")) return;
  const parts = splitQuotes(text ?? "");
  element.replaceChildren(
    ...parts.flatMap((each, at) => (at % 2 ? ["“", createElement("bdi", "", each), "”"] : each)),
  );
}
