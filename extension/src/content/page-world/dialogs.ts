/** Reports `confirm`, `alert` and `prompt`, and lets a run answer them. */
import { listenAcrossWorlds, postAcrossWorlds } from "../../shared/page-world";
import { setTrigger } from "./triggers";
import { wrap } from "./wrapping";

export function wrapDialogs(signal: AbortSignal): void {
  let given: boolean | string = false;
  const onAnswer = (answer: boolean | string) => {
    given = answer;
  };
  listenAcrossWorlds("dialog-answer", onAnswer, signal);
  for (const kind of ["alert", "confirm", "prompt"] as const) {
    wrap(window, kind, signal, (original, parts) => {
      const message = String(parts[0] ?? "");
      if (postAcrossWorlds("dialog-opens", { kind, message }))
        return kind === "confirm" ? given === true : typeof given === "string" ? given : null;
      const answer = original(...parts);
      // However long the person took, what follows is still caused by the action.
      setTrigger({ kind: "input", at: Date.now() });
      postAcrossWorlds("dialog-closed", {
        kind,
        message,
        accepted: answer !== false && answer !== null,
        answer: typeof answer === "string" ? answer : undefined,
      });
      return answer;
    });
  }
}
