/** For the portal, the panel and the card. The Clipboard API is missing on plain HTTP. */
import type { OutputView } from "./protocol";

export type Form = "markdown" | "text" | "html";
/** By their media types. */
export type Content = Record<string, string>;

export const FORMS: Record<Form, string> = { markdown: "Markdown", text: "Plain text", html: "Rich text" };

export function contentOf(output: Partial<Pick<OutputView, Form>>, form: Form): Content {
  const { text = "", html = "" } = output;
  return form === "html" ? { "text/plain": text, "text/html": html } : { "text/plain": output[form] ?? "" };
}

/** Only during a click or a key press. The page's own handlers are kept out of it. */
export function copyNow(content: Content): boolean {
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
