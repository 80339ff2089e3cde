/** The procedure editor: reordering steps, undo keys, restoring the focus, and keeping unsaved changes. */
import htmx from "htmx.org";
import Sortable from "sortablejs";
import { onClick } from "./clicks";
import { onHtmx } from "./forms";
import { setUpNextStep } from "./next-step";
import { setUpPictures } from "./pictures";
import { queueRequests } from "./request-queue";
import { isRedrawn, trackUnsavedChanges } from "./unsaved";

const FIELDS = "input:not([type=file]), textarea, [contenteditable]";
const MOVE_KEYS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

export function setUpEditor(editor: HTMLElement): void {
  let focusAfter: string | undefined;
  /** The arrow keys that were pressed while a move was being saved. */
  let moving: { offset: number } | undefined;
  const moveBy = (grip: Element | null, offset: number) => {
    const step = grip?.closest("li");
    moving = step && offset ? { offset: 0 } : undefined;
    if (step && offset) void move(step, [...(step.parentElement?.children ?? [])].indexOf(step) + offset);
  };
  onHtmx("beforeSend", ({ elt, xhr }) => {
    focusAfter = elt.dataset.then ?? elt.querySelector(":focus")?.id ?? elt.id;
    xhr.addEventListener("loadend", () => {
      if (xhr.status !== 200) moving = undefined;
    });
  });
  onHtmx("beforeSwap", () => {
    // Someone who has begun to type meanwhile keeps the focus, which htmx restores.
    if (document.activeElement?.matches(FIELDS)) focusAfter = undefined;
  });
  onHtmx("afterSwap", ({ elt }) => elt.id === "moves" && arrangeSteps(editor, elt));
  onHtmx("afterSettle", ({ elt }) => {
    if (!isRedrawn(elt)) return;
    if (elt.id === "draft") allowDragging(editor);
    const next = document.getElementById(focusAfter ?? "");
    next?.focus();
    if (next instanceof HTMLInputElement) next.select();
    moveBy(next, moving?.offset ?? 0);
  });
  allowDragging(editor);
  queueRequests(editor);
  trackUnsavedChanges(editor);
  onClick("[data-quote]", (button) => {
    const field = button.closest("form")?.querySelector("rich-text");
    button.closest<HTMLElement>("[popover]")?.hidePopover();
    field?.dispatchEvent(new CustomEvent("insert", { detail: button.dataset.quote }));
  });
  editor.querySelectorAll<HTMLFormElement>(".next-step").forEach(setUpNextStep);
  setUpPictures(editor);

  document.addEventListener("keydown", (event) => {
    const { target, key, ctrlKey, metaKey, shiftKey } = event;
    if (!(target instanceof HTMLElement) || target.matches(FIELDS)) return;
    const direction = target.matches(".grip") && MOVE_KEYS[key];
    if (direction) {
      event.preventDefault();
      if (moving) moving.offset += direction;
      else moveBy(target, direction);
    } else if ((ctrlKey || metaKey) && key.toLowerCase() === "z") {
      event.preventDefault();
      const shortcut = shiftKey ? "Control+Shift+Z" : "Control+Z";
      editor.querySelector<HTMLElement>(`[aria-keyshortcuts="${shortcut}"]`)?.click();
    }
  });
}

/** Put the steps in the order that the server's answer gives, and renumber them. */
function arrangeSteps(editor: HTMLElement, moves: Element): void {
  const list = editor.querySelector("[data-sortable]");
  if (!list) return;
  for (const { dataset } of moves.querySelectorAll("span")) {
    const [step, after] = [dataset.step, dataset.after].map((id) => document.getElementById(id ?? ""));
    if (step) list.insertBefore(step, after ? after.nextSibling : list.firstChild);
  }
  for (const [index, step] of [...list.children].entries()) {
    for (const each of step.querySelectorAll("[data-numbered]"))
      each.ariaLabel = (each.ariaLabel ?? "").replace(/\d+/, String(index + 1));
    for (const button of step.querySelectorAll<HTMLButtonElement>("[data-neighbour]")) {
      button.value = String(index + Number(button.dataset.neighbour));
      button.hidden = !list.children[Number(button.value)];
    }
  }
  list.querySelector<HTMLElement>(":popover-open")?.hidePopover();
}

function allowDragging(editor: HTMLElement): void {
  const list = editor.querySelector<HTMLElement>("[data-sortable]");
  if (!list) return;
  Sortable.create(list, {
    handle: ".grip",
    animation: 150,
    // Firefox does not let a button begin a native drag.
    forceFallback: true,
    onEnd: async ({ item, oldIndex = 0, newIndex = 0 }) => {
      if (oldIndex === newIndex) return;
      const seen = () => document.querySelector<HTMLInputElement>("#seen")?.value;
      const before = seen();
      await move(item, newIndex).catch(() => {});
      // The server refused the move, or was not reached.
      if (item.isConnected && seen() === before)
        list.insertBefore(item, [...list.children].filter((each) => each !== item)[oldIndex] ?? null);
    },
  });
}

function move(step: HTMLElement, to: number): Promise<void> {
  const source = step.querySelector(".grip") ?? step;
  return htmx.ajax("post", step.dataset.move ?? "", { source, values: { to }, swap: "none" });
}
