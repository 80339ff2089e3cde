/**
 * Accessible names and visible text, after https://www.w3.org/TR/accname-1.2/.
 *
 * The specification reads the values of fields into the names around them. That would leak secrets,
 * and the name would change with every record, so this leaves them out.
 */
import { mask } from "../privacy/secrets";
import { isEditor } from "./roles";
import { drawnChildren, isInline, isRendered } from "./tree";

const NAME_CHARS = 200;
// Text is masked before it is shortened, so that no secret is cut into something unrecognisable.
const READ_CHARS = 1000;
const FIELDS = new Set(["input", "select", "textarea"]);
const NAMED_BY_CONTENT =
  /^(button|checkbox|heading|link|menuitem.*|option|radio|switch|tab|treeitem|alert|status)$/;

/** `input.labels` searches the whole document for each field. */
export class Labels {
  private readonly byRoot = new Map<Node, Map<Element, HTMLLabelElement[]>>();

  of(field: Element): HTMLLabelElement[] {
    const root = field.getRootNode() as Document | ShadowRoot;
    let found = this.byRoot.get(root);
    if (!found) {
      found = new Map();
      for (const label of root.querySelectorAll("label")) {
        if (label.control) found.set(label.control, [...(found.get(label.control) ?? []), label]);
      }
      this.byRoot.set(root, found);
    }
    return found.get(field) ?? [];
  }
}

export function nameOf(element: Element, role: string | undefined, labels: Labels): string {
  const isField = FIELDS.has(element.localName);
  return tidy(
    givenName(element) ||
      (isField && labels.of(element).map(read).join(" ").trim()) ||
      (element instanceof HTMLInputElement && captionOf(element)) ||
      (element instanceof HTMLOptionElement && element.label) ||
      (!isField && (!role || NAMED_BY_CONTENT.test(role)) && read(element).trim()) ||
      element.getAttribute("alt") ||
      element.getAttribute("title") ||
      element.getAttribute("placeholder") ||
      "",
  );
}

export function dialogName(dialog: Element): string {
  const heading = dialog.querySelector("h1, h2, h3, h4, h5, h6, [role=heading], [class*=title]");
  return tidy(givenName(dialog) || (heading ? read(heading) : ""));
}

export const textOf = (element: Element): string => tidy(read(element));

export function tidy(text: string, length = NAME_CHARS): string {
  return text && mask(text.replace(/\s+/g, " ").trim()).slice(0, length);
}

function givenName(element: Element): string {
  const ids = element.getAttribute("aria-labelledby");
  const root = element.getRootNode() as Document | ShadowRoot;
  const parts = ids?.split(/\s+/).map((id) => {
    const part = root.getElementById(id);
    if (!part || FIELDS.has(part.localName) || isEditor(part)) return "";
    // A field's title often has its help in it, which nobody would call the field by.
    const title = part.querySelector(":scope > label") ?? part;
    return part.getAttribute("aria-label") || (title.checkVisibility() ? read(title) : title.textContent);
  });
  return parts?.join(" ").trim() || element.getAttribute("aria-label")?.trim() || "";
}

function captionOf(input: HTMLInputElement): string {
  if (input.type === "submit") return input.value || "Submit";
  if (input.type === "reset") return input.value || "Reset";
  return input.type === "button" ? input.value : "";
}

function read(element: Element): string {
  let text = "";
  for (const node of drawnChildren(element)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element) text += readPart(node);
    if (text.length > READ_CHARS) break;
  }
  return text;
}

function readPart(part: Element): string {
  const tag = part.localName;
  if (tag === "title") return ` ${part.textContent} `;
  if (FIELDS.has(tag) || isEditor(part) || part.ariaHidden === "true" || !isRendered(part, tag)) return "";
  const given = part.getAttribute("aria-label") || part.getAttribute("alt");
  return given || !isInline(part) ? ` ${given || read(part)} ` : read(part);
}
