/** Words that the overlay and the panel share. */
import type { Button } from "./messages";
import type { CandidateView, RunView } from "./protocol";

export function progressOf({ step, total, status, paused }: RunView): string {
  if (step && paused) return `Paused at step ${step.number}`;
  if (step) return `Step ${step.number} of ${total}${step.optional ? " · Optional" : ""}`;
  return status === "completed" ? "Done" : "Stopped";
}

/** What to enter, or failing that what someone once did. */
export function valueFor({ step }: RunView): string | undefined {
  return step?.value ? `Enter: ${step.value}` : step?.example && `For example: ${step.example}`;
}

export function endingOf({ status, skipped, title }: RunView): string {
  if (status !== "completed") return `You stopped “${title}”.`;
  const gaps = skipped === 1 ? "1 step was skipped" : `${skipped} steps were skipped`;
  return skipped ? `You reached the end of “${title}”. ${gaps}.` : `You finished “${title}”.`;
}

/** The parts of a sentence. Every second one is a quoted name, to be shown in bold. */
export const partsOf = (sentence: string): string[] => sentence.split(/“([^“”]+)”/);

export interface Offer {
  button: Button;
  label: string;
  isPrimary?: boolean;
}

/** What the person can do about this step, beside skipping it and stopping. */
export function offerOf({ step, paused }: RunView): Offer | undefined {
  if (!step) return undefined;
  if (paused) return { button: "resume", label: "Resume", isPrimary: true };
  if (step.go_to && (step.phase === "elsewhere" || step.action === "navigate" || step.action === "tab"))
    return { button: "go", label: "Take me there", isPrimary: true };
  if (step.pointing) return { button: "cancel", label: "Cancel" };
  if (!step.can_point) return undefined;
  if (step.picked) return { button: "undo", label: "Undo my choice" };
  if (step.candidates?.length) return { button: "point", label: "Point at another" };
  return step.phase === "lost"
    ? { button: "point", label: "Point at it", isPrimary: true }
    : { button: "point", label: "Not this one?" };
}

/** Where an adviser would have the person go. */
export function advisedOf({ step }: RunView): Offer | undefined {
  if (!step?.advised_step) return undefined;
  const way = step.advised_step < step.number ? "Go back to" : "Skip to";
  return { button: "follow", label: `${way} step ${step.advised_step}` };
}

export const RECORDED = "When it was recorded";
export const nameOf = ({ label }: CandidateView): string => label || "No label";
export const detailOf = ({ nearby, suggested }: CandidateView): string =>
  [suggested && "Suggested", nearby].filter(Boolean).join(" · ");
