/** What is reported of one element. Nothing private gets past this. */
import { intersection, isEmpty, type Rect } from "../../shared/geometry";
import { MASK } from "../../shared/private-text";
import type { Element as Facts } from "../../shared/protocol";
import { hasOwnLabel, isMasked, rules } from "../privacy/rules";
import { maskUrl } from "../privacy/secrets";
import { boxOf, isOccluded, viewportRect } from "./boxes";
import { captionOf } from "./captions";
import { formAttributesOf } from "./forms";
import { dialogName, nameOf, subjectIn, textOf, tidy } from "./names";
import { refOf } from "./refs";
import { isControlRole, isDialogRole, isLandmarkRole } from "./roles";
import { stateOf } from "./states";
import { drawnChildren, parentOf } from "./tree";
import { isInActionBar } from "./widgets";

export const NEARBY_CHARS = 80;
const FIELD = /^(combobox|listbox|searchbox|spinbutton|textbox)$/;
const OF_THE_APP = /^(name|class|type|target)$/;
const OF_THE_CONTENT = /^(id|href|alt|placeholder|title|data-(testid|test|test-id|cy|qa))$/;

/** What an element has from those around it. */
export interface Setting {
  landmark?: string;
  dialog?: string;
  row?: () => string;
  shadowPath?: string[];
  inControl?: boolean;
}

export interface Found {
  element: Element;
  /** What is drawn for it: itself, or what stands in for a field that is hidden away. */
  face: Element;
  facts: Facts & { ref: string; rect_px: Rect };
  isControl: boolean;
}

interface Sighting {
  role: string | undefined;
  xpath: string;
  setting: Setting;
  isControl: boolean;
  face?: Element;
  box?: Rect;
  /** The last heading before it. */
  section?: string;
}

export function settingWithin(element: Element, role: string | undefined, outer: Setting): Setting {
  if (!role) return outer;
  if (isControlRole(role)) return outer.inControl ? outer : { ...outer, inControl: true };
  if (isLandmarkRole(role)) return { ...outer, landmark: role };
  if (isDialogRole(role)) return { ...outer, dialog: dialogName(element) };
  return role === "row" ? { ...outer, row: subjectOf(element) } : outer;
}

export function factsOf(element: Element, sighting: Sighting): Found {
  const { role, xpath, setting, isControl, face = element, box = boxOf(face), section } = sighting;
  const isHidden = isMasked(element) || (rules.labelsOnly && !hasOwnLabel(element, role));
  const name = isDialogRole(role) ? setting.dialog : isHidden ? MASK : nameOf(element, role);
  const inView = isControl ? intersection(box, viewportRect()) : undefined;
  const attributes = element.getAttributeNames();
  const [own, ofForm] = [attributesOf(element, attributes, isHidden), formAttributesOf(element)];
  const attrs = ofForm ? { ...own, ...ofForm } : own;
  const icon = isControl && !/[\p{L}\p{N}•]/u.test(name ?? "") && iconIn(face);
  const facts = {
    ref: refOf(element),
    tag: element.localName,
    role,
    name: name || undefined,
    text:
      (!name && FIELD.test(role ?? "") && captionOf(face)) ||
      (!isHidden && ownWords(element, role)) ||
      undefined,
    attrs: icon ? { ...attrs, icon } : attrs,
    nearby: (isControl && ((!name && wordsAround(face)) || section)) || undefined,
    xpath: xpath.slice(-1000),
    shadow_path: setting.shadowPath,
    landmark: setting.landmark,
    dialog: setting.dialog,
    // The week that a calendar's day stands in says nothing about it.
    row: (setting.row && !/^\d\d?$/.test(name ?? "") && setting.row()) || undefined,
    state: isControl ? stateOf(element, attributes) : undefined,
    occluded: (inView && !isEmpty(inView) && isOccluded(face, inView)) || undefined,
    rect_px: box,
  };
  return { element, face, facts, isControl };
}

function attributesOf(element: Element, names: string[], isHidden: boolean): Facts["attrs"] {
  let kept: Facts["attrs"];
  for (const name of names) {
    const isKept = OF_THE_APP.test(name) || (!isHidden && OF_THE_CONTENT.test(name));
    const value = isKept && element.getAttribute(name);
    if (!value) continue;
    kept ??= {};
    kept[name] = name === "href" ? maskUrl(value) : tidy(value);
  }
  return kept;
}

/** What a button shows, if its name comes from `aria-label`. Either may change while the other stays. */
function ownWords(element: Element, role: string | undefined): string {
  const words = role === "button" && element.hasAttribute("aria-label") ? textOf(element) : "";
  return /\p{L}/u.test(words) ? words : "";
}

/** What the page's code calls the picture on a control that has no words. */
function iconIn(face: Element): string {
  const inner = face.firstElementChild && face.querySelector("[data-icon], svg, i[class], [class*=icon]");
  const picture = isInActionBar(face) ? face : inner;
  if (!picture) return "";
  const symbol = picture.querySelector("use")?.href.baseVal.split("#")[1];
  return tidy(
    picture.getAttribute("data-icon") || symbol || picture.getAttribute("class") || "",
    NEARBY_CHARS,
  );
}

/** What a table's row is about, worked out once and only if it has controls. */
function subjectOf(row: Element): () => string {
  let subject: string | undefined;
  const find = () => {
    if (row.parentElement?.localName === "thead" || row.firstElementChild?.role === "columnheader") return "";
    const cells = drawnChildren(row).filter((node) => node instanceof Element);
    const header = cells.find((cell) => cell.localName === "th" || cell.role === "rowheader");
    for (const cell of header ? [header, ...cells] : cells) {
      const text = subjectIn(cell);
      if (text) return text.slice(0, NEARBY_CHARS);
    }
    return "";
  };
  return () => (subject ??= find());
}

/** For a control with no name, the nearest words. Those in a field are its value. */
function wordsAround(face: Element): string {
  let holder = parentOf(face);
  for (let level = 0; holder && level < 3; level++, holder = parentOf(holder)) {
    const text = textOf(holder);
    if (text) return text.slice(0, NEARBY_CHARS);
  }
  return "";
}
