/** Lists all of a run's steps, and marks the open one. */
import { useEffect, useRef } from "preact/hooks";
import type { StepSummary } from "../shared/protocol";
import { Sentence } from "./components";

const MARKS = { done: "Done", passed: "Not done", open: undefined, later: undefined };

export function StepList({ steps }: { steps: StepSummary[] }) {
  const list = useRef<HTMLOListElement>(null);
  const open = steps.find(({ status }) => status === "open")?.number;
  useEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector<HTMLElement>("[aria-current]")];
    if (box && item) box.scrollTop = item.offsetTop - box.clientHeight / 2;
  }, [open]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls has to be reachable by keyboard
    <ol class="outline" aria-label="All steps" tabIndex={0} ref={list}>
      {steps.map(({ number, instruction, status }) => (
        <li key={number} class={status} aria-current={status === "open" ? "step" : undefined}>
          <span class="number" role="img" aria-label={MARKS[status] ?? `Step ${number}`}>
            {status === "done" ? "✓" : status === "passed" ? "–" : number}
          </span>
          <Sentence text={instruction} />
        </li>
      ))}
    </ol>
  );
}
