/** Lets an editor pick a step's control. That is recorded as a click, which the page never gets. */
import { t } from "../../shared/i18n";
import { sleep } from "../../shared/timing";
import { intendedElement, isSmall } from "../capture/pointer-targets";
import type { Watcher } from "../capture/watcher";
import { allDelivered, send } from "../messaging";
import { listTargetOf } from "../scan/lists";
import { createElement } from "./elements";
import type { OverlayHost } from "./host";
import { startPicker } from "./picker";

// Time for the page to settle and be captured again without the banner.
const RETAKE_MS = 1000;

export function pickStepTarget(watcher: () => Watcher | undefined, controller: AbortController): void {
  let isDone = false;
  const controlAt = (source: Element) => {
    if (isDone || source.matches("html, body, iframe, frame, canvas")) return undefined;
    const { element, isControl } = intendedElement(source, watcher()?.scan);
    return isControl || isSmall(element) ? element : undefined;
  };
  const onPick = async (control: Element, host: OverlayHost) => {
    isDone = true;
    host.stage.style.opacity = "0";
    const watching = watcher();
    watching?.rescan();
    await sleep(RETAKE_MS);
    const snapshot = watching?.beginAction(control);
    if (watching && snapshot?.target) {
      snapshot.target.in_list = listTargetOf(control, watching.read().scan);
      watching.report("click", snapshot);
    }
    await allDelivered();
    void send({ kind: "target-picked" });
  };
  const banner = createElement(
    "p",
    "card banner",
    t("Click what the step is about. The app will not notice. Esc cancels."),
  );
  startPicker({ banner, intendedElement: controlAt, onPick }, controller);
}
