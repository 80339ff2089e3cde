/** Enter in a field, and controls pressed by keyboard. */
import { controlFor, isTextField } from "../page/roles";
import { OVERLAY_TAG, sourceOf } from "../page/tree";
import type { Watcher } from "../watcher";
import { speaksForItself } from "./choices";

export function watchKeys(watcher: Watcher): void {
  /** The key whose press is being handled. A click that comes of it is the browser's doing. */
  let handled = false;

  watcher.on("keydown", (event) => {
    const source = sourceOf(event);
    handled = false;
    if (!event.isTrusted || event.repeat || event.isComposing || !source) return;
    const control = controlFor(source);
    if (!control || (event.key !== "Enter" && event.key !== " ")) return;
    if (source instanceof HTMLInputElement && (isTextField(source) || speaksForItself(source))) {
      handled = event.key === "Enter";
      if (handled) watcher.report("key", watcher.prepare(source), { value: "Enter" });
    } else if (!isTextField(control) && !speaksForItself(control) && !isNative(control)) {
      // A `div` with a role gets no click from the browser. Its script acts on the key itself.
      handled = true;
      watcher.report("click", watcher.prepare(control));
    }
  });
  watcher.on("keyup", () => {
    setTimeout(() => {
      handled = false;
    });
  });

  watcher.on("click", (event) => {
    // With no pointer behind it: a key, or a screen reader.
    if (!event.isTrusted || (event as PointerEvent).pointerType) return;
    const source = sourceOf(event);
    const control = source && source.localName !== OVERLAY_TAG && controlFor(source);
    if (!control || speaksForItself(control) || isTextField(control)) return;
    if (!(handled && watcher.isRecording))
      watcher.report("click", watcher.prepare(control), { implied: handled });
  });
}

const isNative = (control: Element) => control.matches("a[href], button, input, summary");
