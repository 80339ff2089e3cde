/** The box below a draft's steps, in which the next one is typed. */
import { onHtmx } from "./forms";

export function setUpNextStep(form: HTMLFormElement): void {
  const text = () => form.querySelector<HTMLElement>("[contenteditable]");
  const isFilled = () => Boolean(text()?.textContent?.trim());

  form.addEventListener("submit", () => text()?.focus());
  onHtmx("beforeSend", ({ elt, xhr }) => {
    const input = form.querySelector("input");
    if (elt !== form || !input) return;
    const sent = input.value;
    // It is emptied at once, since people go straight on with the next step.
    form.reset();
    xhr.addEventListener("loadend", () => {
      if (xhr.status === 200) return;
      const blocks = [sent, ...(isFilled() ? [input.value] : [])].flatMap((each) => JSON.parse(each).blocks);
      input.value = JSON.stringify({ version: 1, blocks });
      input.dispatchEvent(new Event("restore", { bubbles: true }));
    });
  });
  // Publishing and leaving wait for the request that this starts.
  document.addEventListener(
    "click",
    ({ target, isTrusted }) => {
      const leaves = target instanceof Element && target.closest("#whole :is(a, .primary)");
      if (leaves && isTrusted && isFilled()) form.requestSubmit();
    },
    true,
  );
  addEventListener("beforeunload", (event) => isFilled() && event.preventDefault());
}
