/** Detects secret fields, and masks the page's private values wherever they appear. */
import {
  labelledSecretsIn,
  MASK,
  type MaskingOptions,
  maskAddress,
  maskText,
  privateSpans,
  SECRET_LABEL_HINT,
  type Span,
} from "../../shared/private-text";
import { namesASecret } from "../../shared/secret-words";
import { labelsOf } from "../scan/labels";
import { refOf } from "../scan/refs";
import { rules } from "./rules";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc|exp)/i;
// A token in a hidden field. Words, numbers, paths and UUIDs do not match, since pages also show those.
const HIDDEN_KEY = /^(?![\da-f]{8}-[\da-f]{4}-)(?=.*\d)(?=.*[a-z])[\w+=.:-][\w+/=.:-]{11,}$/i;
// Shorter values turn up in ordinary text by chance, and masking them there would tell what they are.
const MIN_SECRET_CHARS = 4;
const MIN_MASKED_TEXT_CHARS = 5;
const CAPTION_CHARS = 60;
const MAX_PAGE_SECRETS = 100;

// The start of a card number. Seven digits reveal more than the card's issuer.
const PARTIAL_CARD = /(?<![\d.,-])[2-6](?:\d{6,}|\d{3}(?:[ -]\d{4})+[ -]?\d{0,3}|\d{3}[ -]\d{3})$/;
const EMAIL_LOCAL_PART = /[\p{L}\d][._+][\p{L}\d._+-]*\p{L}[\p{L}\d._+-]*$/u;
const PARTIAL_EMAIL = /[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}.-]*/gu;

type Field = HTMLInputElement | HTMLTextAreaElement;

/** The secret fields, each with its caption and parent, to recognise a field that replaces it. */
const secretFields = new Map<Element, { caption: string; parent: Element | null } | undefined>();
let typing: { field: Element; isRecorded: boolean } | undefined;
/** Typed secrets. They are kept when their field has gone, as the page that follows a form may repeat them. */
const typedByField = new Map<Element, string>();
let masking: MaskingOptions = { ...rules, secrets: [] };

export function markSecret(field: Element): void {
  // A field that was never visible, such as a decoy for password managers, makes no successor secret.
  const place = field.checkVisibility()
    ? { caption: captionOf(field), parent: field.parentElement }
    : undefined;
  secretFields.set(field, secretFields.get(field) ?? place);
}

/** Set the field that is being typed in. With no field, the typing has ended. */
export function setTypingField(field?: Element, isRecorded = false): void {
  typing = field && { field, isRecorded };
}

/** Whether the text being typed may yet become a card number or e-mail address, and so must stay in the page. */
export function mayBecomePrivate(field: Element, value: string): boolean {
  if (typing?.field !== field) return false;
  // The e-mail test applies only to recordings, or a guided person would wait after every word with a dot.
  return (
    PARTIAL_CARD.test(mask(value)) || (typing.isRecorded && rules.contacts && EMAIL_LOCAL_PART.test(value))
  );
}

/** Mask a field's value, including a partial e-mail address. */
export const maskValue = (value: string): string =>
  rules.contacts ? mask(value).replace(PARTIAL_EMAIL, MASK) : mask(value);

/** Return the secrets typed here, for masking on the pages that follow. */
export const typedSecrets = (): string[] => [...typedByField.values()];

/** Collect the page's secrets for masking. Call it before reading the page's text. */
export function gatherSecrets(): void {
  const { body } = document;
  // biome-ignore lint/performance/useDomNodeTextContent: only innerText keeps a heading apart from the next line
  const found = body && SECRET_LABEL_HINT.test(body.textContent) ? labelledSecretsIn(body.innerText) : [];
  for (const field of document.querySelectorAll<HTMLInputElement>("input, textarea")) {
    if (field.type === "hidden" && HIDDEN_KEY.test(field.value)) found.push(field.value);
    else isSecret(field);
  }
  for (const part of rules.selector ? document.querySelectorAll<HTMLInputElement>(rules.selector) : []) {
    const text = String(part.value ?? part.textContent)
      .replace(/\s+/g, " ")
      .trim();
    if (text.length >= MIN_MASKED_TEXT_CHARS && text.length <= 100) found.push(text);
  }
  masking = {
    ...rules,
    secrets: [...new Set([...typedByField.values(), ...rules.secrets, ...found.slice(0, MAX_PAGE_SECRETS)])],
  };
}

/** Whether a field is secret. It stays so when "Show password" changes its type or replaces it. */
export function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  if (!(secretFields.has(field) || looksSecret(field) || isMarkedSecret(field) || replacesSecretField(field)))
    return false;
  markSecret(field);
  if (field.value.length >= MIN_SECRET_CHARS && typedByField.get(field) !== field.value) {
    typedByField.set(field, field.value);
    masking.secrets.push(field.value);
  }
  return true;
}

/** Return the names of the secret fields in GET forms, which put their values into the URL. */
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

/** Whether a field is for an e-mail address or phone number, so that even a malformed value is masked. */
export function isContactField(field: Element): boolean {
  return (
    rules.contacts &&
    field.matches("input:is([type=email], [type=tel], [autocomplete~=email], [autocomplete*=tel])")
  );
}

export const mask = (text: string): string => maskText(text, masking);
export const maskUrl = (address: string): string => maskAddress(address, masking);
export const privateSpansIn = (text: string): Span[] => privateSpans(text, masking);

/** Whether an editor has marked the field as secret. */
function isMarkedSecret(field: Field): boolean {
  const bare = (text = "") => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  const labels = () => [...captionsOf(field), field.placeholder, field.title].map(bare);
  return rules.secretFields.some(
    ({ ref, name, attrs }) =>
      (ref && ref === refOf(field)) ||
      (attrs?.name && attrs.name === field.name) ||
      (attrs?.id && attrs.id === field.id) ||
      (bare(name) && labels().includes(bare(name))),
  );
}

/** Whether a field holds a secret's value, or stands where a secret field stood. */
function replacesSecretField(field: Field): boolean {
  if (!/^(text|textarea|tel|number|search)$/.test(field.type)) return false;
  if ([...typedByField.values(), ...rules.secrets].includes(field.value)) return true;
  return [...secretFields].some(([old, place]) => {
    if (!place || old.checkVisibility()) return false;
    const isBeside = place.parent === field.parentElement;
    const hasItsValue = field.value !== "" && field.value === (old as Field).value;
    return place.caption === captionOf(field) ? Boolean(place.caption) || isBeside : isBeside && hasItsValue;
  });
}

/** Return a field's caption, without the text of a Show button in its label. */
function captionOf(field: Element): string {
  const [label] = labelsOf(field);
  const own = [...(label?.childNodes ?? [])].find((node) => node.textContent?.trim());
  return (own?.textContent ?? captionsOf(field).join("")).trim() || field.getAttribute("name") || "";
}

function looksSecret(field: Field): boolean {
  if (field.type === "password" || SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? ""))
    return true;
  if (!/^(text|textarea|tel|number|search)$/.test(field.type)) return false;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security")))
    return true;
  // A code is often asked for in a row of boxes, one digit each.
  if (field.maxLength === 1) return true;
  return [field.name, field.id, field.placeholder, ...captionsOf(field)].some(namesASecret);
}

/** Return a field's labels, or else the text just before it, since many forms tie no label to a field. */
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
