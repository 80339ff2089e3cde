/** Reduces a response to its shape: its keys, its booleans and a checksum of its status, but none of its text. */
import type { Effect } from "./protocol";

type Shape = NonNullable<Effect["shape"]>;

const MAX_KEYS = 100;
const MAX_DEPTH = 3;
// An object with more keys than this is a record. A smaller one says how the request went.
const ENVELOPE_KEYS = 5;
// A key that looks like code. Any other may be a record's id, or an address.
const IDENTIFIER = /^[a-z_$][a-zA-Z_$-]{0,38}\d?$|^[A-Z][a-zA-Z_]{0,38}$/;
// Words for failure, which only add caution.
const FAILURE = /^(err|error|fail|failed|failure|ng|nok)$/i;
// A status as in {"status": "queued"} or {"code": 200}, and not a sentence or a name.
const STATUS_WORD = /^([a-z][a-zA-Z_-]{0,19}|[A-Z_]{1,20}|200)$/;
// A plain sentence, and not markup, an address or an id.
const SENTENCE = /^(?!\S*\d\S*$)[^<>/{}=@]{2,200}$/;
const QUOTED = /["'“„«「‘].*["'”“»」’]/;
const QUERY = /^\s*(#.*\s*)*(\{|query\b|fragment\b)/;

/** Return a value's shape, outer keys first. A list has its first object's, and any other value the one key `$`. */
export function shapeOf(response: unknown): Shape {
  const first: unknown = Array.isArray(response) && isObject(response[0]) ? response[0] : response;
  if (!isObject(first)) return { $: kindOf(first) };
  const entries: [string, Shape[string]][] = [];
  let level: [string, Record<string, unknown>][] = [["", first]];
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const found = level.flatMap(([outer, object]) =>
      Object.entries(object)
        .filter(([key]) => IDENTIFIER.test(key))
        .map(([key, value]): [string, unknown] => [outer + key, value]),
    );
    entries.push(
      ...found.slice(0, MAX_KEYS).map(([key, value]): (typeof entries)[0] => [key, kindOf(value)]),
    );
    level = found.flatMap(([key, value]): typeof level => (isObject(value) ? [[`${key}.`, value]] : []));
  }
  return Object.fromEntries(entries.slice(0, MAX_KEYS));
}

/** Return a response's shape. A flag that only echoes the request's JSON is data, and is marked `sent`. */
export function shapeOfResponse(response: unknown, body: unknown): Shape {
  const named = ([key, kind]: [string, string]) => `${key.split(".").at(-1)} ${kind}`;
  const sent = Object.entries(shapeOf(typeof body === "string" ? parseJson(body) : undefined));
  const flags = new Set(sent.filter(([, kind]) => kind === "true" || kind === "false").map(named));
  const shape = shapeOf(response);
  const entries = Object.entries(shape).map(([key, kind]) => [
    key,
    flags.has(named([key, kind])) ? "sent" : kind,
  ]);
  const checksums = statusChecksums(response, body).filter(([key]) => shape[key] === "filled");
  return Object.fromEntries([...entries, ...checksums]);
}

/** Return checksums of a short response's status words, or of its only sentence. */
function statusChecksums(response: unknown, body: unknown): [string, string][] {
  const values = isObject(response) ? Object.entries(response) : [["$", response] as const];
  if (values.length > ENVELOPE_KEYS) return [];
  const sent = textOf(body).toLowerCase();
  const sentWords = new Set(sent.split(/[^\p{L}\d_-]+/u));
  const isAlone = values.filter(([, value]) => kindOf(value) !== "empty").length === 1;
  return values.flatMap(([key, value]): [string, string][] => {
    const text = typeof value === "object" ? "" : String(value);
    if (sentWords.has(text.toLowerCase())) return [];
    if (STATUS_WORD.test(text)) return [[key, `word-${checksum(text)}`]];
    const wording = isAlone && SENTENCE.test(text) && withoutRecordData(text, sentWords);
    return wording ? [[key, `text-${checksum(wording)}`]] : [];
  });
}

function textOf(body: unknown): string {
  if (body instanceof FormData) return String([...body]);
  const data = typeof body === "string" ? parseJson(body) : undefined;
  return data ? JSON.stringify(data) : String([...new URLSearchParams(String(body))]);
}

/** Strip from a sentence what names the record: quotations, numbers and the words that were sent. */
function withoutRecordData(sentence: string, sentWords: Set<string>): string {
  // Some writing systems put no spaces around a name.
  const unspaced = [...sentWords].filter((each) => /[^\p{Script=Latin}\d_-]/u.test(each));
  const rest = unspaced.reduce((text, each) => text.replaceAll(each, " "), sentence.toLowerCase());
  const words = rest.replace(QUOTED, " ").match(/[\p{L}\d_-]+/gu) ?? [];
  return words.filter((each) => !sentWords.has(each) && !/\d/.test(each)).join("");
}

/** Hash a text to one byte, which tells “done” from “denied” in any language and is too little to spell either. */
const checksum = (text: string) => [...text].reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) % 251, 0);

/** Whether a request's body holds nothing but GraphQL queries. */
export function isGraphQlQuery(body: unknown): boolean {
  const operations = [typeof body === "string" ? parseJson(body) : undefined].flat();
  const isQuery = (each: unknown) =>
    isObject(each) &&
    typeof each.query === "string" &&
    QUERY.test(each.query) &&
    !/\bmutation\b/.test(each.query);
  return operations.length > 0 && operations.every(isQuery);
}

/** Parse JSON, or return undefined. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function kindOf(value: unknown): Shape[string] {
  if (typeof value === "boolean") return value ? "true" : "false";
  if (value === 0) return "zero";
  if (typeof value === "string" && FAILURE.test(value)) return "error";
  const isEmpty = !value || (typeof value === "object" && Object.keys(value).length === 0);
  return isEmpty ? "empty" : "filled";
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
