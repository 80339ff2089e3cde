/** Dispatches the events that a real pointer would cause, in their order. */
import type { Point } from "../../shared/geometry";
import { selfAndAncestors } from "../scan/tree";
import { elementUnderOverlay, type HitTarget, nextFrame } from "./actionability";

const DRAG_STEPS = 6;
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const EVENT = { bubbles: true, cancelable: true, composed: true };

/** The elements under the pointer, innermost first. */
let hovered: Element[] = [];

export async function hover({ hit, point }: HitTarget, buttons = 0): Promise<void> {
  const [before, now] = [hovered, [...selfAndAncestors(hit)]];
  hovered = now;
  if (before[0] !== hit) {
    if (before[0]) await dispatchPointer(before[0], "out", point, { relatedTarget: hit, buttons });
    for (const each of before.filter((each) => !now.includes(each)))
      await dispatchPointer(each, "leave", point, { bubbles: false, relatedTarget: hit, buttons });
    await dispatchPointer(hit, "over", point, { relatedTarget: before[0], buttons });
    for (const each of now.filter((each) => !before.includes(each)).reverse())
      await dispatchPointer(each, "enter", point, { bubbles: false, relatedTarget: before[0], buttons });
  }
  await dispatchPointer(hit, "move", point, { buttons });
}

/** Click, and return the URL of a link that wants a new tab, which Chrome opens only for a person. */
export async function click(target: HitTarget, detail = 1): Promise<string | undefined> {
  await mouseDown(target, { detail });
  const hit = await mouseUp(target, { detail });
  const link = hit && [...selfAndAncestors(hit)].find((each) => each instanceof HTMLAnchorElement);
  let opens: string | undefined;
  const interceptNewTab = (event: Event) => {
    if (event.defaultPrevented || link?.target !== "_blank" || link.hasAttribute("download")) return;
    event.preventDefault();
    opens = link.href;
  };
  addEventListener("click", interceptNewTab);
  hit?.dispatchEvent(new PointerEvent("click", eventInit(target.point, { detail })));
  removeEventListener("click", interceptNewTab);
  return opens;
}

/** Double-click, unless `hasSent` says that the first click sent data, which a second would send again. */
export async function doubleClick(target: HitTarget, hasSent: () => boolean): Promise<void> {
  await click(target);
  const again = !hasSent() && connectedTarget(target);
  if (!again) return;
  await click({ ...target, hit: again }, 2);
  connectedTarget(target)?.dispatchEvent(new MouseEvent("dblclick", eventInit(target.point, { detail: 2 })));
}

export async function rightClick(target: HitTarget): Promise<void> {
  await mouseDown(target, { button: 2, buttons: 2 });
  target.hit.dispatchEvent(
    new PointerEvent("contextmenu", eventInit(target.point, { button: 2, buttons: 2 })),
  );
  await mouseUp(target, { button: 2 });
}

export async function drag(target: HitTarget, to: Point): Promise<void> {
  await mouseDown(target, { detail: 1 });
  const dragged = [...selfAndAncestors(target.hit)].find(
    (each) => each instanceof HTMLElement && each.draggable,
  );
  const dataTransfer = new DataTransfer();
  const native = (receiver: Element | undefined, type: string, point: Point) =>
    receiver?.dispatchEvent(new DragEvent(type, { ...eventInit(point, { buttons: 1 }), dataTransfer }));
  const isNative = native(dragged, "dragstart", target.point);
  let hit = target.hit;
  // The last step is made twice, as some pages look where the pointer was before.
  for (const share of [...Array(DRAG_STEPS + 1).keys()].map((step) => Math.min((step + 1) / DRAG_STEPS, 1))) {
    await nextFrame();
    const [[x, y], before] = [target.point, hit];
    const point: Point = [x + (to[0] - x) * share, y + (to[1] - y) * share];
    hit = elementUnderOverlay(point) ?? hit;
    if (!isNative) await hover({ hit, point }, 1);
    else
      for (const type of hit === before ? ["dragover"] : ["dragenter", "dragover"]) native(hit, type, point);
  }
  if (!isNative) return void (await mouseUp({ hit, point: to }, {}));
  native(hit, "drop", to);
  native(dragged, "dragend", to);
}

/** Focus an element, or with none blur. It fires the events itself in a background window, which fires none. */
export function focus(element: Element | undefined): void {
  const before = document.activeElement;
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  else if (before instanceof HTMLElement) before.blur();
  if (document.hasFocus() || before === document.activeElement) return;
  for (const [receiver, type, bubbling] of [
    [before, "blur", "focusout"],
    [element, "focus", "focusin"],
  ] as const) {
    receiver?.dispatchEvent(new FocusEvent(type, { composed: true }));
    receiver?.dispatchEvent(new FocusEvent(bubbling, { composed: true, bubbles: true }));
  }
}

async function mouseDown(target: HitTarget, init: MouseEventInit): Promise<void> {
  await hover(target);
  const takesFocus = await dispatchPointer(target.hit, "down", target.point, { buttons: 1, ...init });
  if (takesFocus) focus([...selfAndAncestors(target.hit)].find((each) => each.matches(FOCUSABLE)));
}

async function mouseUp(target: HitTarget, init: MouseEventInit): Promise<Element | undefined> {
  await dispatchPointer(connectedTarget(target) ?? document.documentElement, "up", target.point, init);
  return connectedTarget(target);
}

/** Return the pressed element, or its button if pressing redrew the icon. A replaced control is not pressed. */
function connectedTarget({ hit }: HitTarget): Element | undefined {
  if (hit.isConnected) return hit;
  const [, parent] = hovered;
  return parent?.isConnected && parent.matches("a, button, [role=button]") ? parent : undefined;
}

/** Dispatch a pointer event and its mouse event. Returns false if the page cancelled the mouse event. */
async function dispatchPointer(
  receiver: Element,
  type: string,
  point: Point,
  init: MouseEventInit,
): Promise<boolean> {
  const isWanted = receiver.dispatchEvent(new PointerEvent(`pointer${type}`, eventInit(point, init)));
  const isDefaultAllowed =
    !(isWanted || type !== "down") ||
    receiver.dispatchEvent(new MouseEvent(`mouse${type}`, eventInit(point, init)));
  // React and Vue draw in a microtask, which follows each real event.
  await Promise.resolve();
  return isDefaultAllowed;
}

function eventInit([clientX, clientY]: Point, init: MouseEventInit): PointerEventInit {
  const place = { clientX, clientY, screenX: screenX + clientX, screenY: screenY + clientY };
  return { ...EVENT, ...place, view: window, pointerId: 1, pointerType: "mouse", isPrimary: true, ...init };
}
