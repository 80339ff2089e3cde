/** Words that the overlay and the panel share. */
import type { RunView } from "./protocol";

export function progressOf({ step, total, status }: RunView): string {
  if (step) return `Step ${step.number} of ${total}`;
  return status === "completed" ? "Done" : "Stopped";
}

export function endingOf({ status, skipped, title }: RunView): string {
  if (status !== "completed") return `You stopped “${title}”.`;
  const gaps = skipped === 1 ? "1 step was skipped" : `${skipped} steps were skipped`;
  return skipped ? `You reached the end of “${title}”. ${gaps}.` : `You finished “${title}”.`;
}

/** The parts of a sentence. Every second one is a quoted name, to be shown in bold. */
export const partsOf = (sentence: string): string[] => sentence.split(/“([^“”]+)”/);

export function offersWayThere({ step }: RunView): boolean {
  return (
    Boolean(step?.go_to) &&
    (step?.phase === "elsewhere" || step?.action === "navigate" || step?.action === "tab")
  );
}
