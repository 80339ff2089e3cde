/**
 * Finds out which document is in which frame, by messages, the only way across origins.
 *
 * The page can read and forge these messages, so they hold nothing but ids and rectangles.
 */
import type { Rect } from "../../shared/geometry";
import { DOCUMENT_ID } from "./refs";

export const IS_TOP = window === top;

type FrameMessage =
  { kind: "who" } | { kind: "here"; document: string } | { kind: "positions"; positions: ControlPositions };

/** Where a highlighted control is, and the part of it that can be seen. */
export interface ControlPosition {
  ref: string;
  box: Rect;
  seen: Rect;
}

type ControlPositions = (ControlPosition | undefined)[];

const documents = new WeakMap<object, string>();
const asked = new WeakSet<object>();
const positions = new WeakMap<object, ControlPositions>();

export function listenToFrames(onNewFrame: () => void, signal: AbortSignal): void {
  const listen = (event: MessageEvent) => {
    const message: FrameMessage | undefined = event.data?.stepmarkFrame;
    if (!message || !event.source) return;
    event.stopImmediatePropagation();
    if (message.kind === "who") announceToParent();
    if (message.kind === "positions" && Array.isArray(message.positions))
      positions.set(event.source, message.positions);
    if (message.kind === "here" && documents.get(event.source) !== message.document) {
      documents.set(event.source, String(message.document));
      onNewFrame();
    }
  };
  addEventListener("message", listen, { capture: true, signal });
  announceToParent();
}

export function documentIn(frame: HTMLIFrameElement): string | undefined {
  const inner = frame.contentWindow;
  if (inner && !documents.has(inner) && !asked.has(inner)) {
    asked.add(inner);
    post(inner, { kind: "who" });
  }
  return inner ? documents.get(inner) : undefined;
}

/** Count the frames beside this one and beside its ancestors, whether or not they have loaded. */
export function countOtherFrames(): number {
  let count = 0;
  for (let inner: Window = window; inner !== top && inner.parent !== inner; inner = inner.parent)
    count += Math.max(framesIn(inner.parent) - 1, 0);
  return count;
}

/** Count a window's visible frames. In another origin all count, since hidden ones cannot be told apart. */
function framesIn(outer: Window): number {
  try {
    const isDrawn = (frame: Element) => frame.clientWidth > 1 && frame.clientHeight > 1;
    return [...outer.document.querySelectorAll("iframe, frame")].filter(isDrawn).length;
  } catch {
    return outer.length;
  }
}

export const positionsIn = (frame: HTMLIFrameElement): ControlPositions =>
  (frame.contentWindow && positions.get(frame.contentWindow)) || [];

export const sendPositionsToParent = (all: ControlPositions): void =>
  post(parent, { kind: "positions", positions: all });

function announceToParent(): void {
  if (!IS_TOP) post(parent, { kind: "here", document: DOCUMENT_ID });
}

function post(to: Window, message: FrameMessage): void {
  to.postMessage({ stepmarkFrame: message }, "*");
}
