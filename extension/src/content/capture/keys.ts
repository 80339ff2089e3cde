/** Captures Enter, shortcuts, and controls pressed by keyboard. */
import { editorAround } from "../scan/boxes";
import { controlFor, isTextField } from "../scan/roles";
import { OVERLAY_TAG, sourceOf } from "../scan/tree";
import { Autocomplete } from "./autocomplete";
import { reportsOwnChange } from "./pointer-targets";
import type { PageReaction, TentativeActions } from "./tentative";
import type { Watcher } from "./watcher";

const NEVER_A_STEP =
  /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Tab|Dead|Process|Unidentified|Arrow.*|Page.*|Home|End)$/;
const EDITING = /^([abciuvxyz]|Backspace|Delete|Insert)$/i;
// Letters that come faster than this are words, and may be a password in a control that we cannot recognise.
const LONE_KEY_MS = 1000;

export function watchKeys(watcher: Watcher, tentative: TentativeActions): void {
  /** True while a key is being handled, so that the browser's click for it is not a second step. */
  let handled = false;
  let lastLetter = 0;
  const autocomplete = new Autocomplete(watcher);

  watcher.on("keydown", (event) => {
    const source = sourceOf(event);
    handled = false;
    if (
      !event.isTrusted ||
      event.repeat ||
      event.isComposing ||
      !source ||
      NEVER_A_STEP.test(event.key ?? "Dead")
    )
      return;
    const control = controlFor(source.ariaActiveDescendantElement ?? source);
    const [name, isField] = [keyName(event), isTextField(source)];
    const suggestion = name === "Enter" && isField && autocomplete.chosenIn(source);
    if (suggestion) {
      // The step is the chosen item and not the keys, since the list may differ next time.
      handled = true;
      watcher.report("click", watcher.beginAction(suggestion));
    } else if (
      name === "Enter" &&
      source instanceof HTMLInputElement &&
      (isField || reportsOwnChange(source))
    ) {
      handled = true;
      watcher.report("key", watcher.beginAction(source), { value: name });
    } else if (isField) {
      if (event.key === "Enter") onEnterInEditor(event, source);
      else if (!isTyping(event))
        onShortcut(event, undefined, ({ hasChanged }) => event.defaultPrevented || hasChanged);
    } else if (control && (name === "Enter" || name === "Space")) {
      // A `div` with a role gets no click from the browser. Its script acts on the key itself.
      handled = !reportsOwnChange(control) && !control.matches("a[href], button, input, summary");
      if (handled) watcher.report("click", watcher.beginAction(control));
    } else if (event.key.length > 1 || event.ctrlKey || event.metaKey || event.altKey) {
      onShortcut(event, undefined, ({ hasChanged }) => event.defaultPrevented || hasChanged);
    } else if (!(control && reportsOwnChange(control))) {
      const [isFirst, at] = [event.timeStamp - lastLetter > LONE_KEY_MS, event.timeStamp];
      lastLetter = at;
      if (isFirst) onShortcut(event, undefined, ({ hasNewControls }) => hasNewControls && lastLetter === at);
    }
  });
  watcher.on("keyup", () => {
    setTimeout(() => {
      handled = false;
    });
  });

  watcher.on("click", (event) => {
    // Only a click with no pointer counts here: one by a key or a screen reader.
    if (!event.isTrusted || (event as PointerEvent).pointerType) return;
    const source = sourceOf(event);
    const control = source && source.localName !== OVERLAY_TAG && controlFor(source);
    if (!control || reportsOwnChange(control) || isTextField(control)) return;
    if (!(handled && watcher.isRecording))
      watcher.report("click", watcher.beginAction(control), { implied: handled });
  });

  /** Report Enter in a multi-line field if it sends, as in a chat, and not if it makes a new line. */
  function onEnterInEditor(event: KeyboardEvent, field: Element): void {
    const lines = () => {
      const text = field instanceof HTMLTextAreaElement ? field.value : "";
      return (
        text.split("\n").length +
        (editorAround(field) ?? field).querySelectorAll("br, div, li, p, pre").length
      );
    };
    const before = lines();
    let grew: boolean | undefined;
    setTimeout(() => {
      grew ??= lines() > before;
    }, 20);
    onShortcut(event, field, () => event.defaultPrevented && !(grew ?? lines() > before));
  }

  function onShortcut(
    event: KeyboardEvent,
    field: Element | undefined,
    isStep: (effect: PageReaction) => boolean,
  ): void {
    const details = { value: keyName(event) };
    if (watcher.isRecording) {
      const snapshot = watcher.beginAction(field);
      const before = tentative.before();
      tentative.hold({ type: "key", snapshot, details, before, isStep });
    } else if (
      event.key.length > 1 ||
      details.value.length > 1 ||
      watcher.view?.step?.key === details.value
    ) {
      watcher.report("key", watcher.beginAction(field), details);
    }
  }
}

function isTyping({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  // With Alt, as AltGr or Option, a key types another character.
  return EDITING.test(key) || ([...key].length === 1 && (altKey || !(ctrlKey || metaKey)));
}

function keyName({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // "?" is Shift and something else on most keyboards, but not the same on all.
  const isShifted = shiftKey && (key.length > 1 || key.toLowerCase() !== key.toUpperCase());
  const name = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key;
  return [ctrlKey && "Ctrl", metaKey && "Cmd", altKey && "Alt", isShifted && "Shift", name]
    .filter(Boolean)
    .join("+");
}
