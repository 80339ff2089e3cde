/** An editor points at a step's control. It is recorded as a click, which the page never hears. */
import { sleep } from "../../shared/timing";
import { isSmall, subjectOf } from "../actions/subjects";
import { allDelivered, send } from "../link";
import type { Watcher } from "../watcher";
import type { Host } from "./host";
import { part } from "./parts";
import { pick } from "./picking";

// For the page to settle, and be photographed again without the banner.
const RETAKE_MS = 1000;

export function aimAtControl(watcher: () => Watcher | undefined, stopping: AbortController): void {
  let isDone = false;
  const controlAt = (source: Element) => {
    if (isDone || source.matches("html, body, iframe, frame, canvas")) return undefined;
    const { element, isControl } = subjectOf(source, watcher()?.survey);
    return isControl || isSmall(element) ? element : undefined;
  };
  const onPick = async (control: Element, host: Host) => {
    isDone = true;
    host.stage.style.opacity = "0";
    const watching = watcher();
    watching?.rescan();
    await sleep(RETAKE_MS);
    watching?.report("click", watching.prepare(control));
    await allDelivered();
    void send({ kind: "aimed" });
  };
  const banner = part("p", "card banner", "Click the step’s control. The app will not notice. Esc cancels.");
  pick({ banner, subjectOf: controlAt, onPick }, stopping);
}
