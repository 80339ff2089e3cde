/** Walks the document as it is drawn, through open and closed shadow roots. */
export const OVERLAY_TAG = "stepmark-overlay";

// https://dom.spec.whatwg.org/#valid-shadow-host-name
const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);
const INLINE = new Set(
  "a abbr b bdi bdo code del em font i ins kbd mark s samp small span strong sub sup time tspan u wbr".split(
    " ",
  ),
);
const NEVER_DRAWN = new Set(["head", "noscript", "script", "style", "template", "defs", OVERLAY_TAG]);

export const isInline = (element: Element, tag = element.localName): boolean => INLINE.has(tag);

export function shadowOf(element: Element, tag = element.localName): ShadowRoot | null {
  if (!(HOSTS.has(tag) || tag.includes("-")) || tag === OVERLAY_TAG) return null;
  return (
    element.shadowRoot ?? (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null)
  );
}

export function parentOf(element: Element): Element | null {
  const parent = element.assignedSlot ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export function* selfAndAncestors(element: Element): Generator<Element> {
  for (let each: Element | null = element; each; each = parentOf(each)) yield each;
}

export function containsDeep(outer: Element, inner: Element): boolean {
  for (const each of selfAndAncestors(inner)) if (each === outer) return true;
  return false;
}

export function drawnChildren(element: Element, tag = element.localName): Node[] {
  const children = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length > 0) return children;
  // Several times as fast as iterating `childNodes`.
  for (let node = (shadowOf(element, tag) ?? element).firstChild; node; node = node.nextSibling)
    children.push(node);
  return children;
}

export const isNeverDrawn = (tag: string): boolean => NEVER_DRAWN.has(tag);

/** Whether the element, or anything in it, may be drawn. */
export function isRendered(element: Element, tag = element.localName): boolean {
  if (NEVER_DRAWN.has(tag)) return false;
  return element.checkVisibility() || getComputedStyle(element).display === "contents";
}

export function elementAt(x: number, y: number): Element | null {
  return descend(document.elementFromPoint(x, y), (root) => root.elementFromPoint(x, y));
}

/** Return an event's innermost element. Inside a closed shadow root, it is found by the pointer or the focus. */
export function sourceOf(event: Event): Element | null {
  const [first] = event.composedPath();
  const byPointer = event instanceof MouseEvent && (event.type !== "click" || event.detail > 0);
  return descend(first instanceof Element ? first : null, (root) =>
    byPointer ? root.elementFromPoint(event.clientX, event.clientY) : root.activeElement,
  );
}

export const focusedElement = (): Element | null =>
  descend(document.activeElement, (root) => root.activeElement);

function descend(start: Element | null, pick: (root: ShadowRoot) => Element | null): Element | null {
  const root = start && shadowOf(start);
  const inner = root && pick(root);
  return inner && inner.getRootNode() === root ? descend(inner, pick) : start;
}

/** Return an element's position among the siblings with its tag, from 1. */
export function nthOfType(element: Element): number {
  let place = 1;
  for (let before = element.previousElementSibling; before; before = before.previousElementSibling) {
    if (before.localName === element.localName) place += 1;
  }
  return place;
}
