/** Keeps quiet for a moment about a missing control or a wrong page, since a page that loads has both. */
import type { RunView } from "../../shared/protocol";

const GRACE_MS = 1200;

let grace: { step: string; until: number; timer?: number } | undefined;

/** Return the view, as still looking if it has only just become lost. `onOver` is called when the wait ends. */
export function withoutEarlyAlarm(view: RunView, onOver: () => void): RunView {
  const { step, execution, pilot } = view;
  clearTimeout(grace?.timer);
  if (!(step?.phase === "lost" || step?.phase === "elsewhere") || pilot || step.is_reviewed) {
    grace = undefined;
    return view;
  }
  const key = `${execution} ${step.number}`;
  // A hint that follows a longer wait, or a choice to make, is news and is not held back.
  const isNews = step.advice || step.candidates?.length || step.pointing;
  if (grace?.step !== key) grace = { step: key, until: Date.now() + GRACE_MS };
  if (isNews || Date.now() >= grace.until) return view;
  grace.timer = setTimeout(onOver, grace.until - Date.now() + 1);
  return {
    ...view,
    step: { ...step, phase: "looking", hint: undefined, can_point: false, recorded: undefined },
  };
}
