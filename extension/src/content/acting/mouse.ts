/** The events that a real pointer would cause, in their order. */
import type { Point } from "../../shared/geometry";
import { lineageOf } from "../page/tree";
import { type Aim, beneathOverlay, nextFrame } from "./readiness";

const DRAG_STEPS = 6;
const FOCUSABLE = "a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]";
const EVENT = { bubbles: true, cancelable: true, composed: true };

/** What the pointer is over, innermost first. */
let hovered: Element[] = [];

export async function hover({ hit, point }: Aim, buttons = 0): Promise<void> {
  const [before, now] = [hovered, [...lineageOf(hit)]];
  hovered = now;
  if (before[0] !== hit) {
    if (before[0]) await fire(before[0], "out", point, { relatedTarget: hit, buttons });
    for (const each of before.filter((each) => !now.includes(each)))
      await fire(each, "leave", point, { bubbles: false, relatedTarget: hit, buttons });
    await fire(hit, "over", point, { relatedTarget: before[0], buttons });
    for (const each of now.filter((each) => !before.includes(each)).reverse())
      await fire(each, "enter", point, { bubbles: false, relatedTarget: before[0], buttons });
  }
  await fire(hit, "move", point, { buttons });
}

/** Answers with the address of a link that wants a new tab, which Chrome opens only for a person. */
export async function click(aim: Aim, detail = 1): Promise<string | undefined> {
  await press(aim, { detail });
  const hit = await release(aim, { detail });
  const link = hit && [...lineageOf(hit)].find((each) => each instanceof HTMLAnchorElement);
  let opens: string | undefined;
  const takeOver = (event: Event) => {
    if (event.defaultPrevented || link?.target !== "_blank" || link.hasAttribute("download")) return;
    event.preventDefault();
    opens = link.href;
  };
  addEventListener("click", takeOver);
  hit?.dispatchEvent(new PointerEvent("click", initOf(aim.point, { detail })));
  removeEventListener("click", takeOver);
  return opens;
}

/** `hasSent` says that the first click has sent data, which a second would send again. */
export async function doubleClick(aim: Aim, hasSent: () => boolean): Promise<void> {
  await click(aim);
  const again = !hasSent() && stillThere(aim);
  if (!again) return;
  await click({ ...aim, hit: again }, 2);
  stillThere(aim)?.dispatchEvent(new MouseEvent("dblclick", initOf(aim.point, { detail: 2 })));
}

export async function rightClick(aim: Aim): Promise<void> {
  await press(aim, { button: 2, buttons: 2 });
  aim.hit.dispatchEvent(new PointerEvent("contextmenu", initOf(aim.point, { button: 2, buttons: 2 })));
  await release(aim, { button: 2 });
}

export async function drag(aim: Aim, to: Point): Promise<void> {
  await press(aim, { detail: 1 });
  const carried = [...lineageOf(aim.hit)].find((each) => each instanceof HTMLElement && each.draggable);
  const dataTransfer = new DataTransfer();
  const native = (on: Element | undefined, type: string, point: Point) =>
    on?.dispatchEvent(new DragEvent(type, { ...initOf(point, { buttons: 1 }), dataTransfer }));
  const isNative = native(carried, "dragstart", aim.point);
  let hit = aim.hit;
  // The last step is made twice, as some pages look where the pointer was before.
  for (const share of [...Array(DRAG_STEPS + 1).keys()].map((step) => Math.min((step + 1) / DRAG_STEPS, 1))) {
    await nextFrame();
    const [[x, y], before] = [aim.point, hit];
    const point: Point = [x + (to[0] - x) * share, y + (to[1] - y) * share];
    hit = beneathOverlay(point) ?? hit;
    if (!isNative) await hover({ hit, point }, 1);
    else
      for (const type of hit === before ? ["dragover"] : ["dragenter", "dragover"]) native(hit, type, point);
  }
  if (!isNative) return void (await release({ hit, point: to }, {}));
  native(hit, "drop", to);
  native(carried, "dragend", to);
}

/** A window that is not in front fires no focus events by itself. */
export function focus(element: Element | undefined): void {
  const before = document.activeElement;
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  else if (before instanceof HTMLElement) before.blur();
  if (document.hasFocus() || before === document.activeElement) return;
  for (const [on, type, bubbling] of [
    [before, "blur", "focusout"],
    [element, "focus", "focusin"],
  ] as const) {
    on?.dispatchEvent(new FocusEvent(type, { composed: true }));
    on?.dispatchEvent(new FocusEvent(bubbling, { composed: true, bubbles: true }));
  }
}

async function press(aim: Aim, init: MouseEventInit): Promise<void> {
  await hover(aim);
  const takesFocus = await fire(aim.hit, "down", aim.point, { buttons: 1, ...init });
  if (takesFocus) focus([...lineageOf(aim.hit)].find((each) => each.matches(FOCUSABLE)));
}

async function release(aim: Aim, init: MouseEventInit): Promise<Element | undefined> {
  await fire(stillThere(aim) ?? document.documentElement, "up", aim.point, init);
  return stillThere(aim);
}

/** An icon may be drawn anew as the button goes down. What has come in its control's place is not pressed. */
function stillThere({ hit }: Aim): Element | undefined {
  if (hit.isConnected) return hit;
  const [, parent] = hovered;
  return parent?.isConnected && parent.matches("a, button, [role=button]") ? parent : undefined;
}

/** Answers whether the page left the default to the browser. */
async function fire(on: Element, type: string, point: Point, init: MouseEventInit): Promise<boolean> {
  const isWanted = on.dispatchEvent(new PointerEvent(`pointer${type}`, initOf(point, init)));
  const isLeft =
    !(isWanted || type !== "down") || on.dispatchEvent(new MouseEvent(`mouse${type}`, initOf(point, init)));
  // React and Vue draw in a microtask, which follows each real event.
  await Promise.resolve();
  return isLeft;
}

function initOf([clientX, clientY]: Point, init: MouseEventInit): PointerEventInit {
  const place = { clientX, clientY, screenX: screenX + clientX, screenY: screenY + clientY };
  return { ...EVENT, ...place, view: window, pointerId: 1, pointerType: "mouse", isPrimary: true, ...init };
}
