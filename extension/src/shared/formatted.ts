/** Builds the elements of a formatted instruction. The server names each tag, and all text stays text. */
import type { Formatted } from "./protocol";

export function createFormatted({ tag, children = [], href, start, numbering }: Formatted): HTMLElement {
  const element = document.createElement(tag);
  if (href) Object.assign(element, { href, target: "_blank", rel: "noreferrer" });
  if (typeof start === "number") Object.assign(element, { start });
  if (numbering) element.setAttribute("type", numbering);
  if (["p", "ul", "ol", "table"].includes(tag)) element.dir = "auto";
  element.append(...children.map((each) => (typeof each === "string" ? each : createFormatted(each))));
  return element;
}
