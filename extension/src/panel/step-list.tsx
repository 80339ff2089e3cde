/** Lists all of a run's steps, and marks the open one. */

import { useEffect, useRef } from "preact/hooks";
import { t } from "../shared/i18n";
import type { StepSummary } from "../shared/protocol";
import { Sentence } from "./components";

const marks = () => ({ done: t("Done"), passed: t("Not done"), open: undefined, later: undefined });

export function StepList({ steps }: { steps: StepSummary[] }) {
  const list = useRef<HTMLOListElement>(null);
  const open = steps.find(({ status }) => status === "open")?.number;
  useEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current]")];
    if (box && item) box.scrollTop = item.offsetTop - box.clientHeight / 2;
  }, [open]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls has to be reachable by keyboard
    <ol class="outline" aria-label={t("All steps")} tabIndex={0} ref={list}>
      {steps.map(({ number, instruction, status }) => (
        <li key={number} class={status} aria-current={status === "open" ? "step" : undefined}>
          <span class="number" role="img" aria-label={marks()[status] ?? t("Step {number}", { number })}>
            {status === "done" ? "✓" : status === "passed" ? "–" : number}
          </span>
          <Sentence text={instruction} />
        </li>
      ))}
    </ol>
  );
}
