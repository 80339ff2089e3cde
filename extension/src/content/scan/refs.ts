/** Issues the ids by which the server refers to this document and its elements. */
import { newId } from "../../shared/encoding";

export const DOCUMENT_ID = newId(4);

const refs = new WeakMap<Element, string>();
let count = 0;

export function refOf(element: Element): string {
  let ref = refs.get(element);
  if (!ref) {
    ref = `${DOCUMENT_ID}.${++count}`;
    refs.set(element, ref);
  }
  return ref;
}
