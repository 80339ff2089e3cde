/** Which fields are secret, and masking that knows the page's private values wherever they turn up. */
import {
  ANNOUNCING,
  announcedSecrets,
  type Masking,
  maskAddress,
  maskText,
  privateSpans,
  type Span,
} from "../../shared/private-text";
import { labelsOf } from "../page/labels";
import { rules } from "./rules";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|secret|(api|access|private) ?key|token|card ?(number|num|no)|(credit|debit|payment) card|\| card:? \||(security|verification|recovery|backup|authentication|one time|sms) ?code|\b(pwd|pin|t?otp|[2m]fa|cv[vc]2?|csc|ssn|cc ?num(ber)?)\b/i;
// Not a word, a number, a path or a record's UUID, which hidden fields also hold and pages also show.
const HIDDEN_KEY = /^(?![\da-f]{8}-[\da-f]{4}-)(?=.*\d)(?=.*[a-z])[\w+=.:-][\w+/=.:-]{11,}$/i;
// Shorter values turn up in ordinary text by chance, and masking them there would tell what they are.
const ECHO_CHARS = 6;
const SELECTED_ECHO_CHARS = 5;
const CAPTION_CHARS = 60;
const MOST_ECHOES = 100;

const secretFields = new WeakSet<Element>();
/** Kept when its field has gone, as the page that follows a form may repeat it. */
const typed = new Map<Element, string>();
let masking: Masking = { ...rules, secrets: [] };

export function noteRevealed(field: Element): void {
  secretFields.add(field);
}

/** Call before reading a page's text. */
export function gatherSecrets(): void {
  const { body } = document;
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps a heading apart from the next line
  const found = body && ANNOUNCING.test(body.textContent) ? announcedSecrets(body.innerText) : [];
  for (const field of document.querySelectorAll<HTMLInputElement>("input, textarea")) {
    if (field.type === "hidden" && HIDDEN_KEY.test(field.value)) found.push(field.value);
    else if (field.value.length >= ECHO_CHARS) isSecret(field);
  }
  for (const part of rules.selector ? document.querySelectorAll<HTMLInputElement>(rules.selector) : []) {
    const text = String(part.value ?? part.textContent)
      .replace(/\s+/g, " ")
      .trim();
    if (text.length >= SELECTED_ECHO_CHARS && text.length <= 100) found.push(text);
  }
  masking = { ...rules, secrets: [...new Set([...typed.values(), ...found.slice(0, MOST_ECHOES)])] };
}

/** Once secret, always secret: "Show password" only changes the field's type. */
export function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  if (!secretFields.has(field) && !looksSecret(field)) return false;
  secretFields.add(field);
  if (field.value.length >= ECHO_CHARS && typed.get(field) !== field.value) {
    typed.set(field, field.value);
    masking.secrets.push(field.value);
  }
  return true;
}

/** Of forms that put their fields into the address. */
export function secretFieldNames(): string[] {
  const fields = [...document.forms]
    .filter((form) => form.getAttribute("method")?.toLowerCase() !== "post")
    .flatMap((form) => [...form.querySelectorAll("input")]);
  return fields
    .filter(
      (field) => field.name && (field.type === "hidden" ? HIDDEN_KEY.test(field.value) : isSecret(field)),
    )
    .map(({ name }) => name);
}

/** Whatever is in it is private, whether or not it is whole and well formed. */
export function holdsContact(field: Element): boolean {
  return (
    rules.contacts &&
    field.matches("input:is([type=email], [type=tel], [autocomplete~=email], [autocomplete*=tel])")
  );
}

export const mask = (text: string): string => maskText(text, masking);
export const maskUrl = (address: string): string => maskAddress(address, masking);
export const spansIn = (text: string): Span[] => privateSpans(text, masking);

function looksSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.type === "password" || SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? ""))
    return true;
  if (!/^(text|textarea|tel|number|search)$/.test(field.type)) return false;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security")))
    return true;
  // A code is often asked for in a row of boxes, one digit each.
  if (field.maxLength === 1) return true;
  const clues = ["", field.name, field.id, field.placeholder, ...captionsOf(field), ""].join(" | ");
  return SECRET_WORDS.test(clues.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " "));
}

/** Many forms only put a field's label beside it. */
function captionsOf(field: Element): string[] {
  const given = [...labelsOf(field), ...(field.ariaLabelledByElements ?? [])].map((label) =>
    label.textContent.trim(),
  );
  const legend = field.closest("fieldset")?.querySelector("legend")?.textContent ?? "";
  if (field.ariaLabel) given.push(field.ariaLabel);
  if (given.length > 0) return [...given, /card number/i.test(legend) ? legend : ""];
  for (let part: Element | null = field, level = 0; part && level < 3; part = part.parentElement, level++) {
    for (let before = part.previousSibling; before; before = before.previousSibling) {
      const words = before.textContent?.trim();
      if (words) return [legend, words.length <= CAPTION_CHARS ? words : ""];
    }
  }
  return [legend];
}
