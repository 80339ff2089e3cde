/** Works out which element a person means by a click or a drop. */
import { contains, type Point, rectOf } from "../../shared/geometry";
import type { Action, ActionSnapshot } from "../../shared/messages";
import type { Target } from "../../shared/protocol";
import type { ElementScan } from "../scan/element-scan";
import { plainName } from "../scan/names";
import { controlFor, cursorKindOf, isToggle } from "../scan/roles";
import { targetOf } from "../scan/target";
import { containsDeep, OVERLAY_TAG, selfAndAncestors } from "../scan/tree";

// The share of the viewport up to which an element is a row or a card. Anything larger is layout.
const SMALL_SHARE = 0.1;

export function intendedElement(
  source: Element,
  scan?: ElementScan,
): { element: Element; isControl: boolean } {
  const ancestors = [...selfAndAncestors(source)];
  const control =
    controlFor(source) ?? ancestors.find((each) => scan?.elements.get(each)?.isControl && isSmall(each));
  if (source.localName === "canvas" && !(control && isSmall(control)))
    return { element: source, isControl: true };
  if (control) return { element: control, isControl: true };
  // An icon is identified by the words beside it.
  const named = ancestors.slice(0, 3).find((each) => isSmall(each) && plainName(each));
  return { element: named ?? source, isControl: false };
}

export function isSmall(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width * height < Math.max(SMALL_SHARE * innerWidth * innerHeight, 20_000);
}

/** Return the drop target at a point, looking beneath the dragged element and its moving copy. */
export function destinationAt(
  point: Point,
  dragged: Element,
  snapshot: ActionSnapshot,
  scan?: ElementScan,
): Target {
  const [, , width = 0, height = 0] = snapshot.target?.dom?.rect_px ?? [];
  const isCopy = (element: Element) => {
    const box = rectOf(element.getBoundingClientRect());
    const isAlike = Math.abs(box[2] - width) < width / 3 && Math.abs(box[3] - height) < height / 3;
    return (
      isAlike && !scan?.elements.has(element) && /absolute|fixed/.test(getComputedStyle(element).position)
    );
  };
  const isBeneath = (each: Element) =>
    each.localName === "canvas" ||
    (each.localName !== OVERLAY_TAG &&
      !containsDeep(dragged, each) &&
      ![...selfAndAncestors(each)].some(isCopy));
  const beneath = document.elementsFromPoint(...point).find(isBeneath);
  if (!beneath || !scan) return { strategy: "position", point };
  const place = controlFor(beneath) ?? enclosingDropZone(beneath);
  return targetOf(scan.describe(columnAround(place, dragged, snapshot.target?.point) ?? place), point);
}

/** Return the column around a drop. It is the stable target: an empty list has no name, and cards move. */
function columnAround(place: Element, dragged: Element, origin?: Point): Element | undefined {
  const isACard = (each: Element) =>
    each.localName === dragged.localName &&
    (each as HTMLElement).draggable === (dragged as HTMLElement).draggable &&
    cursorKindOf(each) === cursorKindOf(dragged) &&
    (cursorKindOf(each) !== undefined || each.classList[0] === dragged.classList[0]);
  if (place.localName === "canvas") return undefined;
  for (const each of selfAndAncestors(place)) {
    // A card that stays in its list is dropped on another to change their order.
    if (each === document.body || (origin && contains(rectOf(each.getBoundingClientRect()), origin))) break;
    const cards = [each, ...each.querySelectorAll(dragged.localName)].filter(isACard);
    const name = plainName(each);
    if (name && !cards.some((card) => plainName(card) === name)) return enclosingDropZone(each);
  }
  return undefined;
}

/** Return the outermost ancestor with the same name, such as the column around its heading. */
function enclosingDropZone(element: Element): Element {
  const [name, parent] = [plainName(element), element.parentElement];
  return name && parent && parent !== document.body && plainName(parent) === name
    ? enclosingDropZone(parent)
    : element;
}

export function isOnScrollbar(
  { offsetX, offsetY, clientX, clientY }: PointerEvent,
  source: Element,
): boolean {
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = source;
  if (source === document.documentElement)
    return clientX >= clientWidth || clientY >= (document.scrollingElement ?? source).clientHeight;
  const scrolls = clientWidth > 0 && (scrollHeight > clientHeight || scrollWidth > clientWidth);
  const isOutside = offsetX < 0 || offsetX >= clientWidth || offsetY >= clientHeight;
  return scrolls && isOutside && /auto|scroll/.test(getComputedStyle(source).overflow);
}

/** Whether using the element fires an `input` event that says more than the click does. */
export function reportsOwnChange(element: Element): boolean {
  return (
    element.matches("option, input[type=range], input[type=color]") || choiceTypeOf(element) !== undefined
  );
}

export function choiceTypeOf(field: Element): Action["type"] | undefined {
  if (field instanceof HTMLSelectElement) return "select";
  return isToggle(field) ? "check" : field.matches("input[type=file]") ? "upload" : undefined;
}
