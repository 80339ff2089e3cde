/** The Copy and Print buttons. The Clipboard API is missing on plain HTTP, where many teams first try a server. */

import {
  type ClipboardContent,
  type CopyFormat,
  clipboardContentOf,
  copyNow,
} from "../../extension/src/shared/clipboard";
import { onClick } from "./clicks";
import { t } from "./i18n";
import { notify } from "./notices";

const MEDIA_TYPES = ["text/html", "text/plain"];

export function setUpCopyButtons(): void {
  onClick("[data-print]", () => print());
  onClick("[data-copy]", (button) => {
    button.parentElement?.querySelector("input")?.select();
    if (document.execCommand("copy")) notify(t("Copied."));
  });
  onClick("[data-copy-as]", ({ dataset, parentElement }) => {
    if (copyNow(clipboardContentOf(parentElement?.dataset ?? {}, dataset.copyAs as CopyFormat)))
      notify(t("Copied."));
  });
  onClick("[data-copy-from]", (button) => {
    notify(t("Copying…"));
    copy(fetch(button.dataset.copyFrom ?? "").then((response) => response.json())).then(
      () => notify(t("Copied. Paste it into your article.")),
      () => notify(t("That could not be copied. Try again, or export it as HTML."), "failure"),
    );
  });
}

async function copy(content: Promise<ClipboardContent>): Promise<void> {
  if (navigator.clipboard) {
    // Write at once, while the click still counts as permission.
    const parts = MEDIA_TYPES.map((type) => [
      type,
      content.then((each) => new Blob([each[type] ?? ""], { type })),
    ]);
    return navigator.clipboard.write([new ClipboardItem(Object.fromEntries(parts))]);
  }
  if (!copyNow(await content)) throw new Error("The browser refused.");
}
