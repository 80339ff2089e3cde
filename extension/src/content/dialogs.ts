/**
 * The one script in the page's own world, and only during a recording.
 *
 * No event tells of `confirm`, `alert` and `prompt`, so they are wrapped. What is typed into a prompt is not read.
 */
type Dialog = (message?: string, ...rest: unknown[]) => unknown;

const page = window as unknown as Record<string, Dialog>;
const wrapped = new Map<string, { original: Dialog; wrapper: Dialog }>();

addEventListener("stepmark:watch-dialogs", (event) => {
  // This script may have been injected more than once.
  event.stopImmediatePropagation();
  for (const name of ["alert", "confirm", "prompt"]) {
    const original = page[name];
    if (!original || wrapped.has(name)) continue;
    const wrapper: Dialog = (...parts) => {
      dispatchEvent(new Event("stepmark:dialog-opens"));
      const answer = original.apply(window, parts);
      const detail = JSON.stringify({
        message: String(parts[0] ?? ""),
        accepted: answer !== false && answer !== null,
      });
      dispatchEvent(new CustomEvent("stepmark:dialog-closed", { detail }));
      return answer;
    };
    wrapped.set(name, { original, wrapper });
    page[name] = wrapper;
  }
});

addEventListener("stepmark:leave-dialogs", () => {
  for (const [name, { original, wrapper }] of wrapped) if (page[name] === wrapper) page[name] = original;
  wrapped.clear();
});

export {};
