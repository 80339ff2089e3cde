/** An editor points at where a pin goes. */
import { MASK } from "../../shared/private-text";
import { send } from "../link";
import { part, write } from "../overlay/parts";
import { pick } from "../overlay/picking";
import { Changes } from "../page/changes";
import { controlFor } from "../page/roles";
import { Survey } from "../page/scan";
import { lineageOf } from "../page/tree";
import { maskUrl } from "../privacy/secrets";
import { ownerOf, signatureOf } from "./signatures";

export function pickWhereToPin(stopping: AbortController): void {
  const banner = part("p", "card banner", "Click the control or heading that the pin goes on. Esc cancels.");
  let survey: Survey | undefined;
  new Changes(() => {
    survey = undefined;
  }, stopping.signal);
  const subjectOf = (source: Element) => {
    survey ??= new Survey();
    const { found } = survey;
    return [controlFor(source), ...lineageOf(source)].find((each) => each && found.has(each)) ?? undefined;
  };
  const onPick = (subject: Element) => {
    const now = new Survey();
    const signature = signatureOf(now.describe(subject).facts);
    const isNamed = [signature.name, signature.field, signature.id].some((each) => each && each !== MASK);
    if (isNamed && ownerOf(signature, now))
      void send({ kind: "pin", signature, url: maskUrl(location.href) });
    else write(banner, "Nothing tells that one from others for sure. Click another, or press Esc.");
  };
  pick({ banner, subjectOf, onPick }, stopping);
}
