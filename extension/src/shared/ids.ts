/** `crypto.randomUUID` is missing in pages served over plain HTTP. */
export function newId(bytes = 16): string {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
