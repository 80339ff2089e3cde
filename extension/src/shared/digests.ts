/** Lets the server find a text in what it has, without being sent the text. `core/screen/digests.py` is its twin. */
const WORDS = 3;
const MOST = 2000;
// As for the echoes of a masked part.
const LEAST_CHARS = 5;

/** One for each run of three words. A lone word among other lines is a label, unless it has a digit. */
export function digestsOf(lines: string[]): Promise<string[]> {
  const runs = lines.flatMap((line) => {
    const words =
      line
        .normalize("NFKC")
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? [];
    const isALabel = words.length === 1 && lines.length > 1 && !/\d/.test(line);
    if (isALabel || words.join(" ").length < LEAST_CHARS) return [];
    return words
      .slice(0, Math.max(words.length - WORDS + 1, 1))
      .map((_, at) => words.slice(at, at + WORDS).join(" "));
  });
  return Promise.all([...new Set(runs)].slice(0, MOST).map(digestOf));
}

async function digestOf(text: string): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return Array.from(digest.slice(0, 5), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
