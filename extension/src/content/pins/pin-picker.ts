/** Lets an editor pick the element that a pin goes on. */
import { t } from "../../shared/i18n";
import { MASK } from "../../shared/private-text";
import { send } from "../messaging";
import { createElement, setText } from "../overlay/elements";
import { startPicker } from "../overlay/picker";
import { maskUrl } from "../privacy/secrets";
import { ChangeTracker } from "../scan/changes";
import { ElementScan } from "../scan/element-scan";
import { controlFor } from "../scan/roles";
import { selfAndAncestors } from "../scan/tree";
import { findBySignature, signatureOf } from "./signatures";

export function pickWhereToPin(controller: AbortController): void {
  const banner = createElement(
    "p",
    "card banner",
    t("Click the control or heading that the pin goes on. Esc cancels."),
  );
  let scan: ElementScan | undefined;
  new ChangeTracker(() => {
    scan = undefined;
  }, controller.signal);
  const intendedElement = (source: Element) => {
    scan ??= new ElementScan();
    const { elements } = scan;
    return (
      [controlFor(source), ...selfAndAncestors(source)].find((each) => each && elements.has(each)) ??
      undefined
    );
  };
  const onPick = (element: Element) => {
    const now = new ElementScan();
    const signature = signatureOf(now.describe(element).facts);
    const isNamed = [signature.name, signature.field, signature.id].some((each) => each && each !== MASK);
    if (isNamed && findBySignature(signature, now))
      void send({ kind: "pin", signature, url: maskUrl(location.href) });
    else setText(banner, t("That element can’t be told apart from others. Click another, or press Esc."));
  };
  startPicker({ banner, intendedElement, onPick }, controller);
}
