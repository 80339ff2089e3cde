/** Moving steps, the keys for undo, where the focus goes, and not leaving with something unsaved. */
import htmx from "htmx.org";
import Sortable from "sortablejs";
import { onClick } from "./clicks";
import { onExchange } from "./forms";

const TURNS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function improveEditor(editor: HTMLElement): void {
  let focusAfter: string | undefined;
  onExchange("beforeSend", ({ elt }) => {
    focusAfter = elt.dataset.then ?? elt.querySelector(":focus")?.id ?? elt.id;
  });
  onExchange("afterSettle", ({ elt }) => {
    if (elt.id !== "draft") return;
    allowDragging(editor);
    const next = document.getElementById(focusAfter ?? "");
    next?.focus();
    if (next instanceof HTMLInputElement) next.select();
  });
  allowDragging(editor);
  guardUnsaved(editor);

  document.addEventListener("keydown", (event) => {
    const { target, key, ctrlKey, metaKey, shiftKey } = event;
    if (!(target instanceof HTMLElement) || target.matches("input, textarea")) return;
    const [step, turn] = [target.matches(".grip") && target.closest("li"), TURNS[key]];
    if (step && turn) {
      event.preventDefault();
      move(step, [...(step.parentElement?.children ?? [])].indexOf(step) + turn);
    } else if ((ctrlKey || metaKey) && key.toLowerCase() === "z") {
      event.preventDefault();
      editor.querySelector<HTMLElement>(`[aria-label=${shiftKey ? "Redo" : "Undo"}]`)?.click();
    }
  });
}

function allowDragging(editor: HTMLElement): void {
  const list = editor.querySelector<HTMLElement>("[data-sortable]");
  if (!list) return;
  Sortable.create(list, {
    handle: ".grip",
    animation: 150,
    // Firefox does not let a button begin a native drag.
    forceFallback: true,
    onEnd: ({ item, oldIndex, newIndex = 0 }) => oldIndex !== newIndex && move(item, newIndex),
  });
}

function move(step: HTMLElement, to: number): void {
  const source = step.querySelector(".grip") ?? step;
  void htmx.ajax("post", step.dataset.move ?? "", { source, values: { to }, swap: "none" });
}

function guardUnsaved(editor: HTMLElement): void {
  /** With the number of the last change to each. */
  const unsaved = new Map<Element, number>();
  let changes = 0;
  editor.addEventListener("input", ({ target }) => {
    const form = target instanceof Element && target.closest("[data-autosaved]");
    if (form) unsaved.set(form, ++changes);
  });
  onExchange("beforeSend", ({ elt, xhr }) => {
    const [form, sent] = [elt.closest("[data-autosaved]"), changes];
    xhr.addEventListener("load", () => {
      if (form && xhr.status === 200 && (unsaved.get(form) ?? 0) <= sent) unsaved.delete(form);
    });
  });
  onClick("[data-discards]", () => unsaved.clear());
  addEventListener("beforeunload", (event) => {
    if ([...unsaved.keys()].some((form) => form.isConnected)) event.preventDefault();
  });
}
