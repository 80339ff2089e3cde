import { useEffect, useRef } from "preact/hooks";
import type { Status } from "../shared/messages";
import { Command, Sentence } from "./parts";

export function Recorder({ status: { recording, steps, unsent, blurred, errand } }: { status: Status }) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (!errand) list.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [steps.length]);
  const isPaused = recording === "paused";
  return (
    <>
      <section class="card stack controls">
        <div class="actions heading">
          <h1>{isPaused ? "Paused" : "Recording"}</h1>
          <Unsent count={unsent} />
        </div>
        <div class="actions">
          {!errand && (
            <Command request={{ kind: "finalize" }} look="primary">
              Stop and finalize
            </Command>
          )}
          <Command request={{ kind: isPaused ? "resume" : "pause" }}>{isPaused ? "Resume" : "Pause"}</Command>
        </div>
        <div class="actions">
          <Command request={{ kind: "pick" }}>
            {recording === "picking" ? "Done blurring" : "Blur something"}
          </Command>
          {blurred > 0 && (
            <Command request={{ kind: "unblur" }} look="quiet">
              Stop blurring {blurred} part{blurred > 1 && "s"}
            </Command>
          )}
        </div>
        {recording === "picking" && (
          <small>
            Click in the page. Steps from now on will not show it; for earlier ones, use Redact in the portal.
          </small>
        )}
      </section>
      {steps.length === 0 && (
        <p class="callout">Do the task as you always do, in any tab. Its steps appear here.</p>
      )}
      <ol class="recorded" aria-label="Steps" ref={list}>
        {steps.map(({ id, text, sent }) => (
          <li key={id}>
            <p>
              <Sentence text={text} /> {!sent && <small>Not sent yet</small>}
            </p>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Unsent({ count }: { count: number }) {
  return (
    <span class={count ? "badge warn" : "badge good"} role="status">
      {count ? `${count} still to send` : "All sent"}
    </span>
  );
}
