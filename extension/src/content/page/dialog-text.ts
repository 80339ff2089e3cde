/** What a dialog in the page asks, so that its button is pressed only for the recorded question. */
import type { Found } from "./facts";
import { partsOf, textOf } from "./names";
import { isDialogRole } from "./roles";

// A dialog with more in it is a form, a picker or a record's details.
const MOST_CONTROLS = 5;
const MOST_PARTS = 4;
const MOST_CHARS = 400;
const CHOICE = /^(button|link|checkbox|)$/;

export function noteDialogText(everything: Map<Element, Found>): void {
  const inDialogs = [...everything.values()].filter(({ facts }) => facts.dialog !== undefined);
  for (const { element: dialog } of inDialogs.filter(({ facts }) => isDialogRole(facts.role))) {
    const controls = inDialogs.filter(({ face, isControl }) => isControl && dialog.contains(face));
    if (controls.length > MOST_CONTROLS || !controls.every(({ facts }) => CHOICE.test(facts.role ?? "")))
      continue;
    const isOfAButton = (part: Element) =>
      controls.some(({ face, facts }) => facts.role !== "link" && face.contains(part));
    const lines = [...partsOf(dialog)].filter((part) => !isOfAButton(part)).map(textOf);
    const question = lines.join(" ").trim();
    if (!question || lines.length > MOST_PARTS || question.length > MOST_CHARS) continue;
    for (const { facts } of controls) facts.attrs = { ...facts.attrs, question };
  }
}
