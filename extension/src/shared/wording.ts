/** The texts and buttons of a run, which the overlay and the panel share. */
import { isAutopilotActive } from "./autopilot";
import type { Button } from "./messages";
import type { CandidateView, OutputView, RunView } from "./protocol";

export function progressText(view: RunView): string {
  const { step, total, status, paused, pilot, task, loop } = view;
  if (step && (paused || pilot?.status === "held")) return `Paused at step ${step.number}`;
  if (step && isAgentStep(view)) return `Step ${step.number}`;
  if (task && status === "completed" && !task.conclusion?.evidence) return "Unverified";
  const row = loop ? `Row ${loop.number} of ${loop.total} · ` : "";
  if (step && pilot?.status === "working") return `${row}Doing step ${step.number} of ${total}`;
  if (step) return `${row}Step ${step.number} of ${total}${step.optional ? " · Optional" : ""}`;
  return status === "completed" ? "Done" : "Stopped";
}

export const outputFor = ({ step, outputs }: RunView): OutputView | undefined =>
  outputs?.find(({ path }) => path === step?.output);

/** Return the line that says what to enter, or failing that gives the recorded example. */
export function valueText(view: RunView): string | undefined {
  const [{ step }, output] = [view, outputFor(view)];
  if (step && view.pilot?.status === "working") return undefined;
  if (output) return `Copy “${output.label}”, and paste it here.`;
  if (!step && view.outputs?.length)
    return "The composed texts are in Stepmark’s panel, and on the run’s page.";
  return step?.value ? `Enter: ${step.value}` : step?.example && `For example: ${step.example}`;
}

export function endingText(view: RunView): string {
  if (!view.result) return outcomeText(view);
  const isPlain = view.status === "completed" && !(view.skipped || view.unverified);
  return isPlain ? view.result : `${outcomeText(view)} ${view.result}`;
}

/** Return the lines that say what an approval is for. */
export const approvalLines = ({ pilot }: RunView): string[] => [
  ...(pilot?.approval?.details ?? []),
  ...(pilot?.approval?.rows ?? []).map((row, at) => `${at + 1}. ${row}`),
];

function outcomeText({ status, skipped, title, unverified, task, writes }: RunView): string {
  const { words, evidence, doubt } = task?.conclusion ?? {};
  if (words) return [words, evidence ?? doubt].filter(Boolean).join(" ");
  const refused = writes?.find(({ outcome }) => outcome === "refused");
  const unknownWrite = writes?.find(({ outcome, reason }) => outcome === "unknown" && reason);
  if (refused) return `The app refused step ${refused.step} of “${title}”. ${refused.reason}`;
  if (status !== "completed" && unknownWrite)
    return `You stopped “${title}”. Step ${unknownWrite.step} may have been saved, so check the app.`;
  if (unknownWrite && !skipped && !unverified)
    return `“${title}” reached its end, but step ${unknownWrite.step} may not have been saved. ${unknownWrite.reason}`;
  if (status !== "completed") return `You stopped “${title}”.`;
  const steps = unverified === 1 ? "1 step" : `${unverified} steps`;
  if (unverified)
    return `“${title}” reached its end, but nothing showed that ${steps} worked. Check the app.`;
  if (unverified === 0 && !skipped) return `“${title}” is done.`;
  const gaps = skipped === 1 ? "1 step was skipped" : `${skipped} steps were skipped`;
  return skipped ? `You reached the end of “${title}”. ${gaps}.` : `You finished “${title}”.`;
}

/** Split a sentence at its quotes. Every second part is a quoted name, to be shown in bold. */
export const splitQuotes = (sentence: string): string[] => sentence.split(/“([^“”]+)”/);

export interface ButtonSpec {
  button: Button;
  label: string;
  isPrimary?: boolean;
  option?: number;
}

/** Return the buttons that complete a step without an action in the app, such as a note or a question. */
export function confirmButtons({ step, paused, pilot }: RunView): ButtonSpec[] {
  const button = "confirm";
  if (step?.can_keep && !paused && !isAutopilotActive(pilot))
    return [{ button, label: "Keep what is there" }];
  if (!step || paused || (step.kind ?? "action") === "action") return [];
  if (step.kind === "repeat" && pilot?.status === "working") return [];
  if (step.kind === "compose")
    return step.phase === "ready"
      ? [{ button, label: step.hint ? "Try again" : "I have finished typing", isPrimary: true }]
      : [];
  if (!(step.kind === "note" || step.kind === "manual"))
    return (step.options ?? []).map((label, option) => ({ button, label, option }));
  return [{ button, label: step.kind === "note" ? "Got it" : "I have done this", isPrimary: true }];
}

/** Return the extra explanation for someone who hesitates at a step. */
export function briefingText({ step }: RunView): string | undefined {
  if (!step?.briefing) return undefined;
  const { instruction, hints = [], seconds } = step.briefing;
  const time = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
  const reworded = instruction === step.instruction ? [] : [instruction];
  return [...reworded, ...hints, `It takes about ${time}.`].join(" ");
}

/** Whether the step is the agent's own, which can be declined but not gone back to. */
export const isAgentStep = ({ task }: RunView): boolean => Boolean(task && !task.run);

export const declineLabel = ({ pilot }: RunView): string | undefined =>
  pilot?.status === "asking" ? "No, don’t" : pilot?.status === "handed" ? "Skip" : undefined;

export const PIN_NAMES = { menu: "Help menu", launcher: "Launcher", tip: "Field tip" };

/** Return the step's main button, other than Skip and Stop. */
export function stepButton({ step, paused, pilot }: RunView): ButtonSpec | undefined {
  if (!step) return undefined;
  if (paused) return { button: "resume", label: "Resume", isPrimary: true };
  if (pilot?.status === "working") return { button: "hold", label: "Let me take over" };
  if (pilot?.status === "asking") return { button: "approve", label: "Yes, do it", isPrimary: true };
  if (/^(note|manual|question|compose)$/.test(step.kind ?? "")) return undefined;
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

/** Return the button that resumes a paused autopilot. */
export function resumeAutopilotButton({ step, paused, pilot, can_pilot }: RunView): ButtonSpec | undefined {
  if (!(step && can_pilot && pilot?.status === "held") || paused) return undefined;
  return { button: pilot.is_one_step ? "do" : "auto", label: "Continue for me", isPrimary: true };
}

/** Return what blocks the step, or the question that is asked about it. */
export function hintText({ step, pilot }: RunView): string | undefined {
  if (pilot?.status === "working") return step?.kind === "wait" ? step.hint : undefined;
  if (pilot?.status === "needs_inputs") return "Give the inputs in Stepmark’s panel.";
  if (pilot?.approval) return pilot.approval.question ?? "This may change or send data. Shall I do it?";
  if (!pilot?.handover) return pilot?.reason ?? step?.hint;
  const usesHandoverText = pilot.handover.kind !== "doubt" || !(step?.candidates?.length || step?.pointing);
  return `Over to you. ${usesHandoverText ? pilot.handover.words : step?.hint}`;
}

/** Return the button that goes to the step that an adviser recommends. */
export function adviceButton({ step }: RunView): ButtonSpec | undefined {
  if (!step?.advised_step) return undefined;
  const way = step.advised_step < step.number ? "Go back to" : "Skip to";
  return { button: "follow", label: `${way} step ${step.advised_step}` };
}

export const RECORDED_CAPTION = "When it was recorded";
export const candidateName = ({ label }: CandidateView): string => label || "No label";
export const candidateDetail = ({ nearby, suggested }: CandidateView): string =>
  [suggested && "Suggested", nearby].filter(Boolean).join(" · ");
