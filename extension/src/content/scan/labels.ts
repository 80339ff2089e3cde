/** Looks up a field's labels from an index built once for each scan. `input.labels` searches on every call. */
let byRoot = new WeakMap<Node, Map<Element, HTMLLabelElement[]>>();

export function clearLabelCache(): void {
  byRoot = new WeakMap();
}

export function labelsOf(field: Element): HTMLLabelElement[] {
  const root = field.getRootNode() as Document | ShadowRoot;
  let found = byRoot.get(root);
  if (!found) {
    found = new Map();
    for (const label of root.querySelectorAll("label")) {
      if (label.control) found.set(label.control, [...(found.get(label.control) ?? []), label]);
    }
    byRoot.set(root, found);
  }
  return found.get(field) ?? [];
}
