/** Recognises controls that have no role and no pointer cursor of their own, from the markup around them. */

const ACTION_BAR = /(?:^|[\s_-])(?:actions|buttons|controls|toolbar|tools)(?:$|\s)/i;
const PICTURES = new Set(["img", "svg"]);
const NUMBER_FIELD = "input[type=number], input[role=spinbutton]";
const BUTTON = "button, [role=button]";
const STEPPER_LABEL = /^(?:[-+−–▲▼▴▾]?|(?:in|de)cre(?:ase|ment)\b.*)$/i;
const STEP_UP_LABEL = /^(?:[+▲▴]|in)/i;

/** Whether an element is an icon or a menu item among a record's actions. */
export function isInActionBar(element: Element): boolean {
  const tag = element.localName;
  if (tag === "li") return !element.firstElementChild && isActionBar(element.parentElement?.parentElement);
  const isEmpty = tag === "svg" || !element.firstChild;
  return isEmpty && isActionBar(element.parentElement) && isPicture(element);
}

/** Whether an element is one of several labelled icons under one pointer cursor, like Reply and Forward. */
export function isInButtonStrip(element: Element): boolean {
  return hasIconAndWords(element) && element.parentElement !== null && isButtonStrip(element.parentElement);
}

export function isButtonStrip(element: Element): boolean {
  const first = element.firstElementChild;
  if (!first?.nextElementSibling || !hasIconAndWords(first)) return false;
  const parentHasPointer =
    element.parentElement && getComputedStyle(element.parentElement).cursor === "pointer";
  const { top } = first.getBoundingClientRect();
  const isBeside = (each: Element) =>
    each.localName === first.localName && hasIconAndWords(each) && each.getBoundingClientRect().top === top;
  return !parentHasPointer && [...element.children].every(isBeside);
}

/** Return the number field whose up or down button this is. */
export function fieldSteppedBy(source: Element): Element | undefined {
  const button = source.closest(BUTTON);
  for (const box of [button?.parentElement, button?.parentElement?.parentElement]) {
    const [field, ...others] = box?.querySelectorAll("input:not([type=hidden])") ?? [];
    if (!box || !field) continue;
    const buttons = [...box.querySelectorAll(BUTTON)];
    const arePair =
      buttons.length === 2 &&
      buttons.every((each) => STEPPER_LABEL.test(each.ariaLabel ?? each.textContent.trim()));
    const areWordless = buttons.every((each) => !(each.ariaLabel ?? each.textContent.trim()));
    // Two bare icons beside a number may as well be Save and Cancel.
    const isMarked = !areWordless || /spin|stepper|number/i.test(box.className);
    return arePair && isMarked && others.length === 0 && field.matches(NUMBER_FIELD) ? field : undefined;
  }
  return undefined;
}

/** Return a number field's down and up buttons. Without labels, the upper or the later one counts up. */
export function steppersOf(field: Element): { down: Element; up: Element } | undefined {
  const near = field.parentElement?.parentElement?.querySelectorAll(BUTTON) ?? [];
  const [first, second] = [...near].filter((each) => fieldSteppedBy(each) === field);
  if (!(first && second)) return undefined;
  const words = first.ariaLabel ?? first.textContent.trim();
  const isAbove = first.getBoundingClientRect().top < second.getBoundingClientRect().top;
  return (words ? STEP_UP_LABEL.test(words) : isAbove)
    ? { down: second, up: first }
    : { down: first, up: second };
}

function isActionBar(element: Element | null | undefined): boolean {
  const bar = element?.hasAttributes() ? element : element?.parentElement;
  return Boolean(bar && bar.childElementCount > 1 && ACTION_BAR.test(bar.getAttribute("class") ?? ""));
}

function isPicture(element: Element): boolean {
  if (PICTURES.has(element.localName)) return true;
  const { content, backgroundImage, maskImage } = getComputedStyle(element);
  const isDrawn = [content, backgroundImage, maskImage].some((each) => each.startsWith("url("));
  return isDrawn || /^"[^\w\s|/·•]"$/u.test(getComputedStyle(element, "::before").content);
}

function hasIconAndWords(element: Element): boolean {
  const icon = element.firstElementChild;
  if (!icon || element.childElementCount > 2 || (icon.firstChild && icon.localName !== "svg")) return false;
  return element.textContent.trim() !== "" && isPicture(icon);
}
