/** Dispatches keys and performs their default actions, which the browser skips for a scripted key. */

const KEY_CODES: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Escape: 27,
  Space: 32,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};
const IS_A_MAC = /Mac/.test(navigator.platform);

export function pressKey(element: Element, name: string): void {
  const form = name === "Enter" && element instanceof HTMLInputElement ? element.form : null;
  const isDefaultAllowed =
    dispatchKey(element, "keydown", name) && (name !== "Enter" || dispatchKey(element, "keypress", name));
  if (isDefaultAllowed && form) submitImplicitly(form);
  if (isDefaultAllowed && name === "Escape") closeDialog();
  dispatchKey(element, "keyup", name);
}

/** Dispatch a key event, and return false if the page cancelled it. `name` is as recorded, like Ctrl+Shift+S. */
export function dispatchKey(element: Element, type: "keydown" | "keypress" | "keyup", name: string): boolean {
  const [, held = "", last = name] = name.match(/^((?:\w+\+)*)(.+)$/su) ?? [];
  const [isCommand, shiftKey] = [/Ctrl|Cmd/.test(held), held.includes("Shift")];
  const isLetter = /^[a-z]$/i.test(last);
  const key = last === "Space" ? " " : isLetter && held && !shiftKey ? last.toLowerCase() : last;
  const ofFunctionKey = /^F\d+$/.test(last) ? 111 + Number(last.slice(1)) : 0;
  // Older libraries know a key by its number alone.
  const keyCode = KEY_CODES[last] ?? (/^\w$/.test(last) ? last.toUpperCase().charCodeAt(0) : ofFunctionKey);
  const code = isLetter ? `Key${last.toUpperCase()}` : /^\d$/.test(last) ? `Digit${last}` : last;
  const modifiers = {
    ctrlKey: isCommand && !IS_A_MAC,
    metaKey: isCommand && IS_A_MAC,
    altKey: held.includes("Alt"),
    shiftKey,
  };
  const numbers = { keyCode, which: keyCode, charCode: type === "keypress" ? keyCode : 0 };
  const init = { key, code, ...modifiers, ...numbers, bubbles: true, cancelable: true, composed: true };
  return element.dispatchEvent(new KeyboardEvent(type, { ...init, view: window }));
}

/** Submit a form as Enter would: https://html.spec.whatwg.org/#implicit-submission */
function submitImplicitly(form: HTMLFormElement): void {
  const fields = [...document.querySelectorAll<HTMLButtonElement>("button, input")].filter(
    (each) => each.form === form,
  );
  const button = fields.find(({ type }) => /^(submit|image)$/.test(type));
  const typed = fields.filter(({ type }) => !/^(hidden|checkbox|radio|button|reset|file)$/.test(type));
  if (button) button.click();
  else if (typed.length <= 1) HTMLFormElement.prototype.requestSubmit.call(form);
}

function closeDialog(): void {
  const dialog = [...document.querySelectorAll<HTMLDialogElement>("dialog:modal")].at(-1);
  if (dialog?.dispatchEvent(new Event("cancel", { cancelable: true }))) dialog.close();
}
