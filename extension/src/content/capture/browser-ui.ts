/** Captures copying, native dialogs, and clicks into frames that may not be recorded. */
import { listenAcrossWorlds } from "../../shared/page-world";
import type { NativeDialog } from "../../shared/protocol";
import type { Template } from "../../shared/sentences";
import { maskedDialog } from "../privacy/dialogs";
import { documentIn } from "../scan/frames";
import { isTextField } from "../scan/roles";
import { focusedElement } from "../scan/tree";
import { intendedElement } from "./pointer-targets";
import type { Watcher } from "./watcher";

// An app may ask its server before it asks the person.
const DIALOG_FOLLOWS_MS = 2000;

export function watchCopying(watcher: Watcher): void {
  watcher.on("copy", ({ isTrusted }) => {
    const [field, selection] = [focusedElement(), getSelection()];
    const start = selection && !selection.isCollapsed ? selection.getRangeAt(0).startContainer : undefined;
    const text = start instanceof Element ? start : start?.parentElement;
    const source = field && isTextField(field) ? field : text && intendedElement(text, watcher.scan).element;
    // A copy that a page's button makes is recorded as the click on that button.
    if (!isTrusted || !source || (watcher.isReacting && watcher.last?.action.type === "click")) return;
    const snapshot = watcher.beginAction(source);
    // Plain text is named by its own words, which belong to this one record, so the name is dropped.
    if (snapshot.target?.dom && !snapshot.target.dom.role)
      Object.assign(snapshot.target.dom, { name: undefined, nearby: undefined });
    if (!(watcher.isReacting && watcher.last?.action.type === "key" && watcher.isRecording))
      watcher.report("copy", snapshot);
  });
}

/** Attach each native dialog, which the page-world script reports, to the action that opened it. */
export function watchNativeDialogs(watcher: Watcher): void {
  const { signal } = watcher;
  let cause: Watcher["last"];
  const onOpen = () => {
    // The dialog will swallow the button's release, and is enough to confirm a tentative click.
    for (const buffer of watcher.buffers) buffer.finish?.(true);
    cause = Date.now() - (watcher.last?.action.timestamp ?? 0) < DIALOG_FOLLOWS_MS ? watcher.last : undefined;
  };
  const onClose = (dialog: NativeDialog) => {
    if (!cause) return;
    const { id, type, snapshot, timestamp: _, ...details } = cause.action;
    // An alert that follows a confirmation does not replace it.
    if (dialog.kind === "alert" && details.native_dialog) return;
    watcher.report(type, snapshot, { ...details, native_dialog: maskedDialog(dialog), replaces: id });
  };
  listenAcrossWorlds("dialog-opens", onOpen, signal);
  listenAcrossWorlds("dialog-closed", onClose, signal);
}

export function watchUnrecordableFrames(watcher: Watcher): void {
  const onBlur = () => {
    const frame = focusedElement();
    if (!(frame instanceof HTMLIFrameElement) || documentIn(frame)) return;
    const value: Template = "This part of the page is in a frame that may not be recorded.";
    watcher.report("gap", watcher.beginAction(), { value });
  };
  addEventListener("blur", () => setTimeout(onBlur), { signal: watcher.signal });
}
