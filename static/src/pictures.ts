/** Sends a picture that is chosen for a step, pasted into it or dropped on it. */

import { onClick } from "./clicks";
import { t } from "./i18n";
import { notify } from "./notices";

const MB = 1024 * 1024;
const onlyOnAStep = () =>
  t("A picture belongs to a step. Add the step first, then paste the picture into it.");
const onlyTheWords = () =>
  t("Only the words were pasted. Paste each picture by itself, or import the whole document.");

export function setUpPictures(editor: HTMLElement): void {
  const inputFor = ({ target }: Event) =>
    target instanceof Element
      ? target.closest(".step")?.querySelector<HTMLInputElement>("[name=picture]")
      : null;
  const send = (event: Event, transfer: DataTransfer | null) => {
    const input = inputFor(event);
    if (!transfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    if (!input) return notify(onlyOnAStep(), "failure");
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };
  // Word puts a picture of the copied words beside them.
  const hasWords = (data: DataTransfer | null) =>
    data?.types.includes("text/html") && data.getData("text/plain").trim();

  editor.addEventListener(
    "paste",
    (event) => {
      if (!hasWords(event.clipboardData)) send(event, event.clipboardData);
      else if (/<img\b/i.test(event.clipboardData?.getData("text/html") ?? "")) notify(onlyTheWords());
    },
    true,
  );
  editor.addEventListener("drop", (event) => send(event, event.dataTransfer), true);
  editor.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  onClick("[data-opens]", (button) => {
    const input = document.getElementById(button.dataset.opens ?? "") as HTMLInputElement;
    input.value = "";
    input.click();
  });
  editor.addEventListener("change", refuseIfTooLarge, true);
}

/** Refuse a file here, since the server cuts a very large request off before it knows the file's name. */
function refuseIfTooLarge(event: Event): void {
  const input = event.target;
  if (!(input instanceof HTMLInputElement && input.dataset.maxBytes)) return;
  const [file, most] = [input.files?.[0], Number(input.dataset.maxBytes)];
  if (!file || file.size <= most) return;
  event.stopPropagation();
  input.value = "";
  notify(t("{name}: The image is larger than {size} MB.", { name: file.name, size: most / MB }), "failure");
}
