/** Tells of `confirm`, `alert` and `prompt`, and lets a run answer them. What is typed into a prompt is not read. */
import { listen, post } from "../../shared/page-world";
import { resume } from "./triggers";
import { wrap } from "./wrapping";

export function wrapDialogs(signal: AbortSignal): void {
  let isAccepted = false;
  const onAnswer = (answer: boolean) => {
    isAccepted = answer;
  };
  listen("dialog-answer", onAnswer, signal);
  for (const kind of ["alert", "confirm", "prompt"] as const) {
    wrap(window, kind, signal, (original, parts) => {
      const message = String(parts[0] ?? "");
      if (post("dialog-opens", { kind, message })) return kind === "confirm" ? isAccepted : null;
      const answer = original(...parts);
      // However long the person took, what follows is the action's doing.
      resume({ kind: "input", at: Date.now() });
      post("dialog-closed", { kind, message, accepted: answer !== false && answer !== null });
      return answer;
    });
  }
}
