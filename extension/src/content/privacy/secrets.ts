/** Which fields are secret, and masking that knows the page's private values wherever they turn up. */
import { type Masking, maskAddress, maskText, privateSpans, type Span } from "../../shared/private-text";
import { labelsOf } from "../page/labels";
import { rules } from "./rules";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|secret|(api|access|private) ?key|token|card ?(number|num|no)|(security|verification|recovery|backup|authentication|one time|sms) ?code|\b(pwd|pin|t?otp|[2m]fa|cv[vc]2?|csc|ssn|cc ?num(ber)?)\b/i;
// Not a word, a number, a path or a record's UUID, which hidden fields also hold and pages also show.
const HIDDEN_KEY = /^(?![\da-f]{8}-[\da-f]{4}-)(?=.*\d)(?=.*[a-z])[\w+=.:-][\w+/=.:-]{11,}$/i;
// Shorter values turn up in ordinary text by chance, and masking them there would tell what they are.
const ECHO_CHARS = 6;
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
  const found: string[] = [];
  for (const field of document.querySelectorAll<HTMLInputElement>("input, textarea")) {
    if (field.type === "hidden" && HIDDEN_KEY.test(field.value)) found.push(field.value);
    else if (field.value.length >= ECHO_CHARS) isSecret(field);
  }
  for (const part of rules.selector ? document.querySelectorAll<HTMLInputElement>(rules.selector) : []) {
    const text = String(part.value ?? part.textContent)
      .replace(/\s+/g, " ")
      .trim();
    if (text.length >= ECHO_CHARS && text.length <= 100) found.push(text);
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
  const labels = labelsOf(field).map((label) => label.textContent);
  const clues = [field.name, field.id, field.placeholder, field.ariaLabel, ...labels].join(" | ");
  return SECRET_WORDS.test(clues.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " "));
}
