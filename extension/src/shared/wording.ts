/** Words that the overlay and the panel share. */
import type { Button } from "./messages";
import type { CandidateView, OutputView, RunView } from "./protocol";

export function progressOf({ step, total, status, paused }: RunView): string {
  if (step && paused) return `Paused at step ${step.number}`;
  if (step) return `Step ${step.number} of ${total}${step.optional ? " · Optional" : ""}`;
  return status === "completed" ? "Done" : "Stopped";
}

export const outputFor = ({ step, outputs }: RunView): OutputView | undefined =>
  outputs?.find(({ path }) => path === step?.output);

/** What to enter, or failing that what someone once did. */
export function valueFor(view: RunView): string | undefined {
  const [{ step }, output] = [view, outputFor(view)];
  if (output) return `Copy “${output.label}”, and paste it here.`;
  if (!step && view.outputs?.length) return "Its texts are in Stepmark’s panel, and on the run’s page.";
  return step?.value ? `Enter: ${step.value}` : step?.example && `For example: ${step.example}`;
}

export function endingOf({ status, skipped, title }: RunView): string {
  if (status !== "completed") return `You stopped “${title}”.`;
  const gaps = skipped === 1 ? "1 step was skipped" : `${skipped} steps were skipped`;
  return skipped ? `You reached the end of “${title}”. ${gaps}.` : `You finished “${title}”.`;
}

/** The parts of a sentence. Every second one is a quoted name, to be shown in bold. */
export const partsOf = (sentence: string): string[] => sentence.split(/“([^“”]+)”/);

export interface Choice {
  button: Button;
  label: string;
  isPrimary?: boolean;
  option?: number;
}

/** How a step ends that is no action in the app. */
export function confirmationsOf({ step, paused }: RunView): Choice[] {
  const button = "confirm";
  if (!step || paused || (step.kind ?? "action") === "action") return [];
  if (step.kind === "compose")
    return step.phase === "ready"
      ? [{ button, label: step.hint ? "Try again" : "I have finished typing", isPrimary: true }]
      : [];
  if (step.kind === "question")
    return (step.options ?? []).map((label, option) => ({ button, label, option }));
  return [{ button, label: step.kind === "note" ? "Got it" : "I have done this", isPrimary: true }];
}

/** For someone who hesitates. */
export function briefingOf({ step }: RunView): string | undefined {
  if (!step?.briefing) return undefined;
  const { instruction, hints = [], seconds } = step.briefing;
  const time = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const reworded = instruction === step.instruction ? [] : [instruction];
  return [...reworded, ...hints, `It takes about ${time}.`].join(" ");
}

export const PIN_NAMES = { menu: "Help menu", launcher: "Launcher", tip: "Field tip" };

/** What the person can do about this step, beside skipping it and stopping. */
export function offerOf({ step, paused }: RunView): Choice | undefined {
  if (!step) return undefined;
  if (paused) return { button: "resume", label: "Resume", isPrimary: true };
  if ((step.kind ?? "action") !== "action") return undefined;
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
export function advisedOf({ step }: RunView): Choice | undefined {
  if (!step?.advised_step) return undefined;
  const way = step.advised_step < step.number ? "Go back to" : "Skip to";
  return { button: "follow", label: `${way} step ${step.advised_step}` };
}

export const RECORDED = "When it was recorded";
export const nameOf = ({ label }: CandidateView): string => label || "No label";
export const detailOf = ({ nearby, suggested }: CandidateView): string =>
  [suggested && "Suggested", nearby].filter(Boolean).join(" · ");
