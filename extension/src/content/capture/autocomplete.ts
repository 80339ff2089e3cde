/** Finds the autocomplete item that Enter would choose in a field. */
import { controlFor, isTextField } from "../scan/roles";
import { sourceOf } from "../scan/tree";
import type { Watcher } from "./watcher";

// Long enough for a framework to move its highlight.
const REACTION_MS = 100;

export class Autocomplete {
  /** The field whose last key was an arrow, and the lists that changed in response. */
  private moved?: { field: Element; lists: Set<Element> };

  constructor(watcher: Watcher) {
    watcher.on("keydown", (event) => {
      const field = sourceOf(event);
      if (event.key !== "Enter" && !/^Arrow(Down|Up)$/.test(event.key)) this.moved = undefined;
      else if (event.key !== "Enter" && field && isTextField(field)) this.observeLists(field);
    });
  }

  chosenIn(field: Element): Element | undefined {
    const lists = this.moved?.field === field ? [...this.moved.lists] : [];
    this.moved = undefined;
    const active = field.ariaActiveDescendantElement;
    const item = [active, ...lists.map(highlightedIn)].find((each) => each?.checkVisibility());
    return item && !item.contains(field) ? (controlFor(item) ?? item) : undefined;
  }

  private observeLists(field: Element): void {
    // In a text of several lines, the arrows move the caret.
    if (!(field instanceof HTMLInputElement)) return;
    const lists = this.moved?.field === field ? this.moved.lists : new Set<Element>();
    this.moved = { field, lists };
    const observer = new MutationObserver((records) => {
      for (const { type, target } of records) {
        const list = type === "childList" ? target : target.parentElement;
        if (list instanceof Element && !list.contains(field) && !target.contains(field)) lists.add(list);
      }
    });
    const attributeFilter = ["class", "style", "aria-selected"];
    observer.observe(field.getRootNode(), { subtree: true, childList: true, attributeFilter });
    setTimeout(() => observer.disconnect(), REACTION_MS);
  }
}

/** Return a list's highlighted item. Without ARIA, that is the one with a class or style that the others lack. */
function highlightedIn(list: Element): Element | undefined {
  const weight = (item: Element) =>
    (item.ariaSelected === "true" ? 100 : 0) +
    item.classList.length +
    ((item as HTMLElement).style?.length ?? 0);
  const [first, second] = [...list.children].sort((a, b) => weight(b) - weight(a));
  const isMarked = first && weight(first) > (second ? weight(second) : 0);
  return isMarked && first.textContent.trim() && controlFor(first) ? first : undefined;
}
