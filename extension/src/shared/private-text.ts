/** Finds and masks what must not leave a page, in text and in URLs. */
import { safeDecode } from "./encoding";
export const MASK = "•••";

export type Span = [start: number, end: number];

export interface MaskingOptions {
  /** Values that are private wherever they turn up. */
  secrets: string[];
  /** Whether e-mail addresses and phone numbers are private. */
  contacts: boolean;
  /** Whether all content is private, including every value in a URL. */
  labelsOnly: boolean;
  /** The names of secret fields, which a form may put into the next page's URL. */
  parameters: string[];
}

// As short as a PIN.
const MIN_SECRET_CHARS = 4;
// A shorter secret is masked only where it is a whole word.
const MIN_SUBSTRING_CHARS = 6;
const EMAIL = /[\p{L}\p{N}._%+-]{1,64}(?:@|%40)[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+/gu;
const CARD = /(?<!\d\.?)\d(?:(?: {1,40}|-)?\d){12,40}(?!\d)/g;
const CARD_GROUPS = /^(1[3-9]|4,4,4,[1-4]|4,4,4,4,[1-3]|4,6,[45])$/;
// Only the first groups of a card number, as in a field while it is typed.
const CARD_START = /^[2-6]\d{3}(?:(?: \d{4}){1,2}|(?:-\d{4}){2})(?:[ -]\d{0,3})?$/g;
// A phone number with a country code, an area code in brackets, a trunk zero, or North American grouping.
const PHONE =
  /(?:(?<!\d)\+\d(?:[ ().-]{0,2}\d){7,14}|\(\d{2,5}\)(?:[ .-]?\d){6,9}|(?<![\w./-]|\d:)(?:0\d{1,4}(?:[ /-]?\d){7,9}|0\d(?:\.\d\d){4}|(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}))(?!\d|:\d)/g;
/** Secrets that are recognised by the words around them, or by a known prefix. */
const LABELLED_SECRETS = [
  /(?<=\b(?:(?:verification|security|confirmation|one-time|log-?in|sign-in|access|your) (?:pass)?code|OTP|PIN)\b\D{0,12})\d{3}[ -]?\d{1,5}(?!\d)/gi,
  /\b\d{3}[ -]?\d{1,5}(?= is your [\w -]{0,30}(?:code|OTP|PIN)\b)/gi,
  /(?<=\b(?:password|passphrase|secret|token|(?:api|access|secret) key)(?::| is:?) {1,3})(?=\S*(?:\d|\w[-_]\w))\S{6,}/gi,
  /\b(?:[sr]k[_-](?:live|test|proj)[_-]|gh[pousr]_|xox[abprs]-|glpat-|stepmark_|AKIA)[\w-]{12,}/g,
];
const STATED_SECRET =
  /\b(?:pass(?:word|phrase|code)|pwd|secret|token|api key)( is |: ?|= ?| (?:to |as )?)(?:["“](.{4,200}?)["”]|(\S{4,}))/giu;
const NOT_A_PLAIN_WORD = /\d|\w[-_!#$%&*]|[a-z][A-Z]/;
export const SECRET_LABEL_HINT = /code|otp|pin|pass|secret|token|key|[_-]\w{12}|AKIA/i;
const DATE = /^\d\d[/-]\d\d[/-]\d{4}/;
const SIGNED_TOKEN = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g;
const ADDRESS = /\bhttps?:\/\/[^\s"'<>]+/g;
const PARAMETER = /([?&#;])([^=&#?;]+)=([^&#;]*)/g;
const SECRET_PARAMETER =
  /token|secret|passw|pwd|credential|signature|session|invit|apikey|saml|nonce|jwt|(?:^|[^a-z])(?:auth|code|key|[th]?otp|pass|pw|pin|sid|sig)$/i;
// A long token with no word breaks: a reset link's key, but not a UUID or a slug.
const KEY = /(?<![A-Za-z0-9])(?=[A-Za-z0-9]*\d)(?=[A-Za-z0-9]*[A-Za-z])[A-Za-z0-9]{20,}/;
const MIXED_KEY = /^(?=.*\d)(?=(?:.*[a-z][A-Z]){3})[\w-]{24,}=*$/;

/** Return the private spans of a text, in order and not overlapping. */
export function privateSpans(text: string, { secrets, contacts }: MaskingOptions): Span[] {
  const spans: Span[] = [];
  if (text.length < MIN_SECRET_CHARS || (secrets.length === 0 && !/[\d@:_-]|eyJ/.test(text))) return spans;
  const add = (pattern: RegExp, accept: (found: string) => boolean = () => true) => {
    for (const { 0: found, index } of text.matchAll(pattern)) {
      if (accept(found)) spans.push([index, index + found.length]);
    }
  };
  if (contacts && /@|%40/.test(text)) add(EMAIL);
  if (SECRET_LABEL_HINT.test(text)) for (const pattern of LABELLED_SECRETS) add(pattern);
  if (/\d(?:\D{0,2}\d){7}/.test(text)) {
    if (contacts) add(PHONE, (found) => !DATE.test(found));
    spans.push(...cardSpans(text));
    add(CARD_START);
  }
  if (text.includes("eyJ")) add(SIGNED_TOKEN);
  if (text.includes("://")) {
    for (const { 0: address, index } of text.matchAll(ADDRESS)) {
      spans.push(...tokenSpans(address).map(([start, end]): Span => [index + start, index + end]));
    }
  }
  for (const secret of secrets) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
      const around = text.charAt(at - 1) + text.charAt(at + secret.length);
      if (secret.length >= MIN_SUBSTRING_CHARS || !/\w/.test(around)) spans.push([at, at + secret.length]);
    }
  }
  return mergeSpans(spans);
}

export function labelledSecretsIn(text: string): string[] {
  return LABELLED_SECRETS.flatMap((pattern) => text.match(pattern) ?? []);
}

/** Return the secrets that a sentence states, as in "sign in with the password hunter2". */
export function secretsStatedIn(text: string): string[] {
  const given = Array.from(text.matchAll(STATED_SECRET)).flatMap(([, link = "", quoted, bare = ""]) => {
    const word = bare.replace(/[.,;]$/, "");
    return quoted ?? (/[:=]/.test(link) || NOT_A_PLAIN_WORD.test(word) ? word : []);
  });
  const labelled = labelledSecretsIn(text).filter((each) => !given.some((own) => each.includes(own)));
  return [...new Set([...given, ...labelled])];
}

export function maskText(text: string, masking: MaskingOptions): string {
  return maskSpans(text, privateSpans(text, masking));
}

/** Mask the private parts of an absolute or relative URL. */
export function maskAddress(address: string, masking: MaskingOptions): string {
  if (/^(data|blob|javascript|mailto|tel|sms):/i.test(address)) return address.replace(/:.*/s, ":");
  const bare = address.replace(/^(\w+:\/\/)[^/?#]*@/, "$1");
  const masked = maskSpans(
    bare,
    mergeSpans(
      tokenSpans(bare, (name) => masking.labelsOnly || masking.parameters.includes(safeDecode(name))),
    ),
  );
  // Each part is tested decoded, since a URL can spell "a b@c" in several ways.
  const start = masked.match(/^\w+:\/\/[^/?#]*/)?.[0] ?? "";
  const rest = masked.slice(start.length).replace(/[^/?&#=;]+/g, (part) => {
    const variants = [safeDecode(part), safeDecode(part.replaceAll("+", " "))];
    return variants.some((variant) => privateSpans(variant, masking).length > 0) ? MASK : part;
  });
  return (start + rest).slice(0, 8000);
}

function tokenSpans(address: string, isPrivate = (_name: string) => false): Span[] {
  const spans: Span[] = [];
  for (const { 0: whole, 2: name = "", 3: value = "", index } of address.matchAll(PARAMETER)) {
    const inner = safeDecode(value);
    const isSecret =
      isPrivate(name) ||
      SECRET_PARAMETER.test(name.replace(/([a-z])([A-Z])/g, "$1_$2")) ||
      (inner !== value && tokenSpans(inner).length > 0);
    if (value && isSecret) spans.push([index + whole.length - value.length, index + whole.length]);
  }
  const host = address.match(/^\w+:\/\/[^/?#]*/)?.[0].length ?? 0;
  const login = address.slice(0, host).match(/(?<=\/\/).+(?=@)/);
  if (login?.index) spans.push([login.index, login.index + login[0].length]);
  for (const { 0: part, index } of address.matchAll(/[^/?&#=;]+/g)) {
    if (index >= host && (KEY.test(part) || MIXED_KEY.test(part))) spans.push([index, index + part.length]);
  }
  return spans;
}

/** Find card numbers. One may run on into the numbers around it, so every stretch of groups is tried. */
function cardSpans(text: string): Span[] {
  return Array.from(text.matchAll(CARD)).flatMap(({ 0: found, index }): Span[] => {
    const groups = found.split(/[ -]+/);
    const variants = groups.flatMap((_, first) =>
      [1, 3, 4, 5].map((count) => groups.slice(first, first + count)),
    );
    const isCard = (variant: string[]) =>
      CARD_GROUPS.test(String(variant.map(({ length }) => length))) && isCardNumber(variant.join(""));
    return variants.some(isCard) ? [[index, index + found.length]] : [];
  });
}

/** Whether the digits have a card's length and pass the Luhn check. */
function isCardNumber(digits: string): boolean {
  const weighted = [...digits].reverse().map((digit, place) => Number(digit) * (1 + (place % 2)));
  const sum = weighted.reduce((total, each) => total + (each > 9 ? each - 9 : each), 0);
  return /^[2-6]\d{12,18}$/.test(digits) && sum % 10 === 0;
}

function mergeSpans(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

function maskSpans(text: string, spans: Span[]): string {
  return spans.reduceRight((rest, [start, end]) => rest.slice(0, start) + MASK + rest.slice(end), text);
}
