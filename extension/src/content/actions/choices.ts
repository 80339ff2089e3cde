/** Selects, checkboxes and files: whatever it took to operate one, its new value is the step. */
import type { Action } from "../../shared/messages";
import { MASK } from "../../shared/private-text";
import { isToggle } from "../page/roles";
import { contentOf } from "../page/states";
import { sourceOf } from "../page/tree";
import { mask } from "../privacy/secrets";
import type { Details, Watcher } from "../watcher";
import type { Pointer } from "./pointer";

/** Whether using it fires an `input` event that tells more than the click does. */
export function speaksForItself(element: Element): boolean {
  return element.matches("option, input[type=range], input[type=color]") || kindOf(element) !== undefined;
}

export function watchChoices(watcher: Watcher, pointer: Pointer): void {
  let scripted: Element | null = null;

  // `checkbox.click()` in the page's script fires an `input` event that passes for a person's.
  watcher.on("click", (event) => {
    const field = sourceOf(event);
    scripted = event.isTrusted ? null : field;
    if (!event.isTrusted || !field || !isToggle(field)) return;
    // A page that cancels the click, to set the box itself later, causes no `input` event.
    const press = pointer.latest;
    const moment = press?.element === field && watcher.moment === press.moment ? press.moment : undefined;
    // It may also have set the box as the button went down, which this click has then undone for a moment.
    const wasTicked = field.matches("[type=checkbox]") ? moment?.target?.dom?.state?.checked : undefined;
    const details = wasTicked === undefined ? choiceIn(field) : { value: String(!wasTicked) };
    setTimeout(
      () =>
        event.defaultPrevented &&
        watcher.report("check", moment ?? watcher.prepare(field, undefined, true), details),
    );
  });
  watcher.on("input", (event) => {
    const field = sourceOf(event);
    const type = field && kindOf(field);
    if (!field || !type) return;
    if (type === "upload" && !field.checkVisibility({ opacityProperty: true }) && uploadByProxy(field))
      return;
    if (type !== "upload" && field === scripted) return;
    // Password managers and assistive tools choose by script, but not in answer to another action.
    if (!event.isTrusted && (type === "check" || watcher.isReacting || !field.checkVisibility())) return;

    const { last } = watcher;
    const adjusts = type !== "check" && last?.element === field && last.action.type === type;
    const press = pointer.latest;
    const isPressed =
      press?.element === field && last?.action.moment !== press.moment && watcher.moment === press.moment;
    const moment = adjusts
      ? last.action.moment
      : isPressed
        ? press.moment
        : watcher.prepare(field, undefined, true);
    watcher.report(type, moment, { ...choiceIn(field), replaces: adjusts ? last.action.id : undefined });
  });

  /** A button that opens the file chooser of a hidden input is the control, and the file its value. */
  function uploadByProxy(field: Element): boolean {
    const opener = watcher.last?.action;
    if (opener?.type !== "click") return false;
    watcher.report("upload", opener.moment, { ...choiceIn(field), replaces: opener.id });
    return true;
  }
}

function kindOf(field: Element): Action["type"] | undefined {
  if (field instanceof HTMLSelectElement) return "select";
  return isToggle(field) ? "check" : field.matches("input[type=file]") ? "upload" : undefined;
}

function choiceIn(field: Element): Details {
  if (isToggle(field)) return { value: String(field.checked) };
  const value = contentOf(field)?.value;
  if (value === undefined || value === MASK) return {};
  return { value, option: field instanceof HTMLSelectElement ? mask(field.value).slice(0, 200) : undefined };
}
