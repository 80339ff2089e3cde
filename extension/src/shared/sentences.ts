/** The sentences that the server stores and translates. To add one, list it in core/screen/client_sentences.py. */
import { fill } from "./i18n";
import type { Sentence } from "./protocol";

export type Template = Sentence["message"];

/** A sentence in English, with its parts if it has values. */
export interface Reason {
  reason: string;
  sentence?: Sentence;
}

export function because(message: Template, values?: Record<string, string>): Reason {
  return values ? { reason: fill(message, values), sentence: { message, values } } : { reason: message };
}

/** Return the fields in which a recording's gap gives its cause. */
export function gapCause(message: Template, values?: Record<string, string>) {
  const { reason, sentence } = because(message, values);
  return { value: reason, sentence };
}
