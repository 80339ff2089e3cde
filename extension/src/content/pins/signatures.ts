/** Identifies a pin's control by a signature, which has to match exactly. */
import type { Element as Facts, Signature } from "../../shared/protocol";
import type { ElementScan } from "../scan/element-scan";
import type { ScannedElement } from "../scan/facts";

const PARTS = ["tag", "role", "name", "field", "id", "dialog", "landmark"] as const;
// Generated ids have digits or punctuation in them, and differ from one load to the next.
const STABLE_ID = /^[a-z][a-z_-]*$/i;

export function signatureOf({ tag = "", role, name, attrs = {}, dialog, landmark }: Facts): Signature {
  const id = STABLE_ID.test(attrs.id ?? "") ? attrs.id : undefined;
  return { tag, role, name, field: attrs.name, id, dialog, landmark };
}

/** Return the element with this signature, or undefined unless there is exactly one. */
export function findBySignature(signature: Signature, scan: ElementScan): ScannedElement | undefined {
  const [match, duplicate] = [...scan.elements.values()].filter(({ facts }) => {
    const own = facts.name === signature.name && signatureOf(facts);
    return own && PARTS.every((part) => own[part] === signature[part]);
  });
  return duplicate ? undefined : match;
}
