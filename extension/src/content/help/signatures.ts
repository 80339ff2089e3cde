/** How a pin knows its control: exactly, or not at all. */
import type { Element as Facts, Signature } from "../../shared/protocol";
import type { Found } from "../page/facts";
import type { Survey } from "../page/scan";

const PARTS = ["tag", "role", "name", "field", "id", "dialog", "landmark"] as const;
// Generated ids have digits or punctuation in them, and differ from one load to the next.
const WRITTEN_BY_HAND = /^[a-z][a-z_-]*$/i;

export function signatureOf({ tag = "", role, name, attrs = {}, dialog, landmark }: Facts): Signature {
  const id = WRITTEN_BY_HAND.test(attrs.id ?? "") ? attrs.id : undefined;
  return { tag, role, name, field: attrs.name, id, dialog, landmark };
}

/** Undefined unless there is exactly one. */
export function ownerOf(signature: Signature, survey: Survey): Found | undefined {
  const [owner, twin] = [...survey.found.values()].filter(({ facts }) => {
    const own = facts.name === signature.name && signatureOf(facts);
    return own && PARTS.every((part) => own[part] === signature[part]);
  });
  return twin ? undefined : owner;
}
