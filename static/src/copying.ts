/** To the clipboard and to paper. The Clipboard API is missing on plain HTTP, where many teams first try a server. */
import { onClick } from "./clicks";
import { notify } from "./notices";

const KINDS = ["text/html", "text/plain"];

export function offerCopying(): void {
  onClick("[data-print]", () => print());
  onClick("[data-copy]", (button) => {
    button.parentElement?.querySelector("input")?.select();
    if (document.execCommand("copy")) notify("Copied.");
  });
  onClick("[data-copy-from]", (button) => {
    notify("Copying…");
    copy(fetch(button.dataset.copyFrom ?? "").then((response) => response.json())).then(
      () => notify("Copied. Paste it into your article."),
      () => notify("That could not be copied. Try again, or export it as HTML.", "failure"),
    );
  });
}

async function copy(coming: Promise<Record<string, string>>): Promise<void> {
  if (navigator.clipboard) {
    // At once, while the click still counts as permission.
    const parts = KINDS.map((type) => [type, coming.then((each) => new Blob([each[type] ?? ""], { type }))]);
    return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(parts))]);
  }
  const content = await coming;
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    for (const type of KINDS) event.clipboardData?.setData(type, content[type] ?? "");
  };
  document.addEventListener("copy", fill, { once: true });
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error("The browser refused.");
}
