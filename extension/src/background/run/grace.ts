/** Keeps quiet for a moment about a missing control or a wrong page, since a page that loads has both. */
import type { RunView } from "../../shared/protocol";
import { state } from "../base/store";
import { isLoading } from "../tabs/effects/request-log";

const GRACE_MS = 1200;
// A single-page app fetches its parts one after another. One that polls never stops, so the wait has an end.
const LONGEST_GRACE_MS = 6000;

let grace: { step: string; began: number; until: number; timer?: number } | undefined;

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
  const [now, tab] = [Date.now(), state.run?.tab];
  if (grace?.step !== key) grace = { step: key, began: now, until: now + GRACE_MS };
  else if (tab !== undefined && isLoading(tab, now - 2 * GRACE_MS))
    grace.until = Math.min(now + GRACE_MS, grace.began + LONGEST_GRACE_MS);
  if (isNews || now >= grace.until) return view;
  grace.timer = setTimeout(onOver, grace.until - now + 1);
  return {
    ...view,
    step: { ...step, phase: "looking", hint: undefined, can_point: false, recorded: undefined },
  };
}
