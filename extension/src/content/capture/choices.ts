/** Captures selects, checkboxes and file inputs. The step is the new value, however the control was operated. */
import { MASK } from "../../shared/private-text";
import { mask } from "../privacy/secrets";
import { isHiddenAway } from "../scan/boxes";
import { isToggle } from "../scan/roles";
import { fieldContentOf } from "../scan/states";
import { sourceOf } from "../scan/tree";
import type { PointerCapture } from "./pointer";
import { choiceTypeOf } from "./pointer-targets";
import type { ActionDetails, Watcher } from "./watcher";

export function watchChoices(watcher: Watcher, pointer: PointerCapture): void {
  let scripted: Element | null = null;

  // `checkbox.click()` in the page's script fires an `input` event that looks like a person's.
  watcher.on("click", (event) => {
    const field = sourceOf(event);
    scripted = event.isTrusted ? null : field;
    if (!event.isTrusted || !field || !isToggle(field)) return;
    // A page that cancels the click, to set the box itself later, causes no `input` event.
    const press = pointer.latest;
    const snapshot =
      press?.element === field && watcher.snapshot === press.snapshot ? press.snapshot : undefined;
    // The page may also have set the box on pointerdown, which this click has then undone for a moment.
    const wasTicked = field.matches("[type=checkbox]") ? snapshot?.target?.dom?.state?.checked : undefined;
    const details = wasTicked === undefined ? choiceDetails(field) : { value: String(!wasTicked) };
    setTimeout(
      () =>
        event.defaultPrevented &&
        watcher.report("check", snapshot ?? watcher.beginAction(field, undefined, true), details),
    );
  });
  watcher.on("input", (event) => {
    const field = sourceOf(event);
    const type = field && choiceTypeOf(field);
    if (!field || !type) return;
    if (type === "upload" && pointer.latest?.element !== field && reportUploadViaButton(field)) return;
    if (type !== "upload" && field === scripted) return;
    // Password managers and assistive tools choose by script, but never in reaction to another action.
    if (!event.isTrusted && (type === "check" || watcher.isReacting || !field.checkVisibility())) return;

    const { last } = watcher;
    const adjusts = type !== "check" && last?.element === field && last.action.type === type;
    const press = pointer.latest;
    const isPressed =
      press?.element === field &&
      last?.action.snapshot !== press.snapshot &&
      watcher.snapshot === press.snapshot;
    const snapshot = adjusts
      ? last.action.snapshot
      : isPressed
        ? press.snapshot
        : watcher.beginAction(field, undefined, true);
    watcher.report(type, snapshot, {
      ...choiceDetails(field),
      replaces: adjusts ? last.action.id : undefined,
    });
  });

  /** Report an upload to a hidden input as a step on the button that opened the file chooser. */
  function reportUploadViaButton(field: Element): boolean {
    const opener = watcher.last?.action;
    const isVisible = field.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (opener?.type !== "click" || (isVisible && !isHiddenAway(field))) return false;
    watcher.report("upload", opener.snapshot, { ...choiceDetails(field), replaces: opener.id });
    return true;
  }
}

function choiceDetails(field: Element): ActionDetails {
  if (isToggle(field)) return { value: String(field.checked) };
  const value = fieldContentOf(field)?.value;
  if (value === undefined || value === MASK) return {};
  return { value, option: field instanceof HTMLSelectElement ? mask(field.value).slice(0, 200) : undefined };
}
