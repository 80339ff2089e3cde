/** Copies to the clipboard for the portal, the panel and the card. The Clipboard API is missing on plain HTTP. */
import type { OutputView } from "./protocol";

export type CopyFormat = "markdown" | "text" | "html";
/** Text by media type. */
export type ClipboardContent = Record<string, string>;

export function clipboardContentOf(
  output: Partial<Pick<OutputView, CopyFormat>>,
  format: CopyFormat,
): ClipboardContent {
  const { text = "", html = "" } = output;
  return format === "html"
    ? { "text/plain": text, "text/html": html }
    : { "text/plain": output[format] ?? "" };
}

/** Copy content, bypassing the page's own handlers. It works only during a click or a key press. */
export function copyNow(content: ClipboardContent): boolean {
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    for (const [type, text] of Object.entries(content)) event.clipboardData?.setData(type, text);
  };
  addEventListener("copy", fill, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", fill, true);
  return isCopied;
}
