/** Hashes text so that the server can find it without being sent it. `core/screen/digests.py` is the other half. */
import { toHex } from "./encoding";

const WORDS_PER_DIGEST = 3;
const MAX_DIGESTS = 2000;
// The same minimum as for masking a blurred part's text elsewhere on the page.
const MIN_CHARS = 5;

/** Return a digest for each run of three words. A lone word with no digit among other lines is a label, and skipped. */
export function digestsOf(lines: string[]): Promise<string[]> {
  const phrases = lines.flatMap((line) => {
    const words =
      line
        .normalize("NFKC")
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? [];
    const isALabel = words.length === 1 && lines.length > 1 && !/\d/.test(line);
    if (isALabel || words.join(" ").length < MIN_CHARS) return [];
    return words
      .slice(0, Math.max(words.length - WORDS_PER_DIGEST + 1, 1))
      .map((_, at) => words.slice(at, at + WORDS_PER_DIGEST).join(" "));
  });
  return Promise.all([...new Set(phrases)].slice(0, MAX_DIGESTS).map(digestOf));
}

async function digestOf(text: string): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return toHex(digest.slice(0, 5));
}
