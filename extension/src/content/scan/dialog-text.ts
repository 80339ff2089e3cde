/** Adds an in-page dialog's question to its buttons, so that they are pressed only for the recorded question. */
import type { ScannedElement } from "./facts";
import { textBlocksOf, textOf } from "./names";
import { isDialogRole } from "./roles";

// A dialog with more in it is a form, a picker or a record's details.
const MAX_CONTROLS = 5;
const MAX_LINES = 4;
const MAX_CHARS = 400;
const CHOICE = /^(button|link|checkbox|)$/;

export function addDialogQuestions(elements: Map<Element, ScannedElement>): void {
  const inDialogs = [...elements.values()].filter(({ facts }) => facts.dialog !== undefined);
  for (const { element: dialog } of inDialogs.filter(({ facts }) => isDialogRole(facts.role))) {
    const controls = inDialogs.filter(({ rendered, isControl }) => isControl && dialog.contains(rendered));
    if (controls.length > MAX_CONTROLS || !controls.every(({ facts }) => CHOICE.test(facts.role ?? "")))
      continue;
    const isOfAButton = (part: Element) =>
      controls.some(({ rendered, facts }) => facts.role !== "link" && rendered.contains(part));
    const lines = [...textBlocksOf(dialog)].filter((part) => !isOfAButton(part)).map(textOf);
    const question = lines.join(" ").trim();
    if (!question || lines.length > MAX_LINES || question.length > MAX_CHARS) continue;
    for (const { facts } of controls) facts.attrs = { ...facts.attrs, question };
  }
}
