/** Which fields are secret, and masking that knows what has been typed into them. */
import { maskAddress, maskText, privateSpans, type Span } from "../../shared/private-text";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|secret|(api|access|private) ?key|token|card ?(number|num|no)|(security|verification|recovery|backup|authentication|one time|sms) ?code|\b(pwd|pin|t?otp|[2m]fa|cv[vc]2?|csc|ssn|cc ?num(ber)?)\b/i;
// Shorter values turn up in ordinary text by chance, and masking them there would tell what they are.
const ECHO_CHARS = 6;

const secretFields = new WeakSet<Element>();
const typed = new Map<Element, string>();

export function noteRevealed(field: Element): void {
  secretFields.add(field);
}

/** Once secret, always secret: "Show password" only changes the field's type. */
export function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  if (!secretFields.has(field) && !looksSecret(field)) return false;
  secretFields.add(field);
  if (field.value.length >= ECHO_CHARS) typed.set(field, field.value);
  return true;
}

export const mask = (text: string): string => maskText(text, typed.values());
export const maskUrl = (address: string): string => maskAddress(address, [...typed.values()]);
export const spansIn = (text: string): Span[] => privateSpans(text, typed.values());

function looksSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.type === "password" || SECRET_AUTOCOMPLETE.test(field.autocomplete)) return true;
  if (!/^(text|textarea|tel|number|search)$/.test(field.type)) return false;
  if (getComputedStyle(field).getPropertyValue("-webkit-text-security") !== "none") return true;
  // A code is often asked for in a row of boxes, one digit each.
  if (field.maxLength === 1) return true;
  const labels = Array.from(field.labels ?? [], (label) => label.textContent);
  const clues = [field.name, field.id, field.placeholder, field.ariaLabel, ...labels].join(" | ");
  return SECRET_WORDS.test(clues.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[_-]/g, " "));
}
