/** The texts and buttons of a run, which the overlay and the panel share. */

import { isAutopilotActive } from "./autopilot";
import { currentLanguage, t, tn } from "./i18n";
import type { Button } from "./messages";
import type { CandidateView, OutputView, RunView } from "./protocol";

export function progressText(view: RunView): string {
  const { step, total, status, paused, pilot, task, loop } = view;
  if (step && (paused || pilot?.status === "held"))
    return t("Paused at step {number}", { number: step.number });
  if (step && isAgentStep(view)) return t("Step {number}", { number: step.number });
  if (task && status === "completed" && !task.conclusion?.evidence) return t("Unverified");
  if (!step) return status === "completed" ? t("Done") : t("Stopped");
  const row = loop && t("Row {number} of {total}", { number: loop.number, total: loop.total });
  const place = { number: step.number, total };
  const parts =
    pilot?.status === "working"
      ? [row, t("Doing step {number} of {total}", place)]
      : [row, t("Step {number} of {total}", place), step.optional && t("Optional")];
  return parts.filter(Boolean).join(" · ");
}

export const outputFor = ({ step, outputs }: RunView): OutputView | undefined =>
  outputs?.find(({ path }) => path === step?.output);

/** Return the line that says what to enter, or failing that gives the recorded example. */
export function valueText(view: RunView): string | undefined {
  const [{ step }, output] = [view, outputFor(view)];
  if (step && view.pilot?.status === "working") return undefined;
  if (output) return t("Copy “{label}”, and paste it here.", { label: output.label });
  if (!step && view.outputs?.length)
    return t("The composed texts are in Stepmark’s panel, and on the run’s page.");
  if (step?.value) return t("Enter: {value}", { value: step.value });
  return step?.example && t("For example: {example}", { example: step.example });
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
  if (refused)
    return t("The app refused step {number} of “{title}”. {reason}", {
      number: refused.step,
      title,
      reason: refused.reason ?? "",
    });
  if (status !== "completed" && unknownWrite)
    return t("You stopped “{title}”. Step {number} may have been saved, so check the app.", {
      title,
      number: unknownWrite.step,
    });
  if (unknownWrite && !skipped && !unverified)
    return t("“{title}” reached its end, but step {number} may not have been saved. {reason}", {
      title,
      number: unknownWrite.step,
      reason: unknownWrite.reason ?? "",
    });
  if (status !== "completed") return t("You stopped “{title}”.", { title });
  if (unverified)
    return tn(
      "“{title}” reached its end, but nothing showed that {count} step worked. Check the app.",
      "“{title}” reached its end, but nothing showed that {count} steps worked. Check the app.",
      unverified,
      { title },
    );
  if (unverified === 0 && !skipped) return t("“{title}” is done.", { title });
  if (!skipped) return t("You finished “{title}”.", { title });
  return tn(
    "You reached the end of “{title}”. {count} step was skipped.",
    "You reached the end of “{title}”. {count} steps were skipped.",
    skipped,
    { title },
  );
}

const ENGLISH_QUOTATION = /(“[^“”]+”)/;
const ANY_QUOTATION = /(“[^“”]+”|„[^„“”]+[“”]|«[^«»]+»|「[^「」]+」)/;

const splitOutsideQuotes = (sentence: string): string[] =>
  sentence.split(currentLanguage() === "en" ? ENGLISH_QUOTATION : ANY_QUOTATION);

/** Split a sentence at its quotes. Every second part is a quoted name, to be shown in bold. */
export const splitQuotes = (sentence: string): string[] =>
  splitOutsideQuotes(sentence).map((part, at) => (at % 2 ? part.replace(/^«\s*|\s*»$|^.|.$/g, "") : part));

/** Split a sentence like `splitQuotes`, but keep the quotation marks, in the parts around each name. */
export const splitInsideQuotes = (sentence: string): string[] =>
  splitOutsideQuotes(sentence).map((part, at, parts) =>
    at % 2 ? part.slice(1, -1) : (parts[at - 1]?.at(-1) ?? "") + part + (parts[at + 1]?.[0] ?? ""),
  );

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
    return [{ button, label: t("Keep what is there") }];
  if (!step || paused || (step.kind ?? "action") === "action") return [];
  if (step.kind === "repeat" && pilot?.status === "working") return [];
  if (step.kind === "compose")
    return step.phase === "ready"
      ? [{ button, label: step.hint ? t("Try again") : t("I have finished typing"), isPrimary: true }]
      : [];
  if (!(step.kind === "note" || step.kind === "manual"))
    return (step.options ?? []).map((label, option) => ({ button, label, option }));
  return [{ button, label: step.kind === "note" ? t("Got it") : t("I have done this"), isPrimary: true }];
}

/** Return the extra explanation for someone who hesitates at a step. */
export function briefingText({ step }: RunView): string | undefined {
  if (!step?.briefing) return undefined;
  const { instruction, hints = [], seconds } = step.briefing;
  const time =
    seconds < 90
      ? t("It takes about {seconds} s.", { seconds })
      : t("It takes about {minutes} min.", { minutes: Math.round(seconds / 60) });
  const reworded = instruction === step.instruction ? [] : [instruction];
  return [...reworded, ...hints, time].join(" ");
}

/** Whether the step is the agent's own, which can be declined but not gone back to. */
export const isAgentStep = ({ task }: RunView): boolean => Boolean(task && !task.run);

export const declineLabel = ({ pilot }: RunView): string | undefined =>
  pilot?.status === "asking" ? t("No, don’t") : pilot?.status === "handed" ? t("Skip") : undefined;

/** Return the step's main button, other than Skip and Stop. */
export function stepButton({ step, paused, pilot }: RunView): ButtonSpec | undefined {
  if (!step) return undefined;
  if (paused) return { button: "resume", label: t("Resume"), isPrimary: true };
  if (pilot?.status === "working") return { button: "hold", label: t("Let me take over") };
  if (pilot?.status === "asking") return { button: "approve", label: t("Yes, do it"), isPrimary: true };
  if (/^(note|manual|question|compose)$/.test(step.kind ?? "")) return undefined;
  if (step.go_to && (step.phase === "elsewhere" || step.action === "navigate" || step.action === "tab"))
    return { button: "go", label: t("Take me there"), isPrimary: true };
  if (step.pointing) return { button: "cancel", label: t("Cancel") };
  if (!step.can_point) return undefined;
  if (step.picked) return { button: "undo", label: t("Undo my choice") };
  if (step.candidates?.length) return { button: "point", label: t("Point at another") };
  return step.phase === "lost"
    ? { button: "point", label: t("Point at it"), isPrimary: true }
    : { button: "point", label: t("Not this one?") };
}

/** Return the button that resumes a paused autopilot. */
export function resumeAutopilotButton({ step, paused, pilot, can_pilot }: RunView): ButtonSpec | undefined {
  if (!(step && can_pilot && pilot?.status === "held") || paused) return undefined;
  return { button: pilot.is_one_step ? "do" : "auto", label: t("Continue for me"), isPrimary: true };
}

/** Return what blocks the step, or the question that is asked about it. */
export function hintText({ step, pilot }: RunView): string | undefined {
  if (pilot?.status === "working") return step?.kind === "wait" ? step.hint : undefined;
  if (pilot?.status === "needs_inputs") return t("Give the inputs in Stepmark’s panel.");
  if (pilot?.approval) return pilot.approval.question ?? t("This may change or send data. Shall I do it?");
  if (!pilot?.handover) return pilot?.reason ?? step?.hint;
  const usesHandoverText = pilot.handover.kind !== "doubt" || !(step?.candidates?.length || step?.pointing);
  return t("Over to you. {reason}", { reason: usesHandoverText ? pilot.handover.words : (step?.hint ?? "") });
}

/** Return the button that goes to the step that an adviser recommends. */
export function adviceButton({ step }: RunView): ButtonSpec | undefined {
  if (!step?.advised_step) return undefined;
  const number = step.advised_step;
  const label =
    number < step.number ? t("Go back to step {number}", { number }) : t("Skip to step {number}", { number });
  return { button: "follow", label };
}

export const recordedCaption = (): string => t("When it was recorded");
export const candidateName = ({ label }: CandidateView): string => label || t("No label");
export const candidateDetail = ({ nearby, suggested }: CandidateView): string =>
  [suggested && t("Suggested"), nearby].filter(Boolean).join(" · ");
