/** Sends an element's requests one at a time. With `hx-sync`, all would wait behind one whose form is gone. */
import { onHtmx } from "./forms";

type Confirmation = CustomEvent<{ issueRequest: (isConfirmed: boolean) => void }>;

export function queueRequests(within: HTMLElement): void {
  const queue: (() => void)[] = [];
  let isBusy = false;

  within.addEventListener("htmx:confirm", (event) => {
    if (!isBusy) return;
    event.preventDefault();
    queue.push(() => (event as Confirmation).detail.issueRequest(false));
  });
  onHtmx("beforeSend", ({ elt, xhr }) => {
    if (!within.contains(elt)) return;
    isBusy = true;
    xhr.addEventListener("loadend", () => {
      isBusy = false;
      while (!isBusy && queue.length > 0) queue.shift()?.();
    });
  });
}
