/** One walk over a document for its visible controls, headings and messages. */
import { intersection, isEmpty, type Rect } from "../../shared/geometry";
import type { Element as Facts } from "../../shared/protocol";
import { maskUrl } from "../privacy/secrets";
import { boxOf, isHiddenAway, isOccluded, isShown, viewportRect } from "./boxes";
import { dialogName, Labels, nameOf, textOf, tidy } from "./names";
import { isNotice, reportsFailure } from "./notices";
import { refOf } from "./refs";
import { hasHand, invitesPointer, isControlRole, isDialogRole, isLandmarkRole, roleOf } from "./roles";
import { stateOf } from "./states";
import { isRendered, parentOf, shadowOf } from "./tree";

const MOST_ELEMENTS = 20_000;
const NEARBY_CHARS = 80;
const KEPT_ATTRIBUTES = /^(id|name|class|href|alt|type|placeholder|title|data-(testid|test|test-id|cy|qa))$/;

/** What an element has from those around it. */
interface Setting {
  landmark?: string;
  dialog?: string;
  row?: () => string;
  shadowPath?: string[];
  inControl?: boolean;
  hand?: boolean;
}

export interface Found {
  element: Element;
  /** What is drawn for it: itself, or the label of a field that is hidden away. */
  face: Element;
  facts: Facts & { ref: string; rect_px: Rect };
  isControl: boolean;
}

export class Survey {
  readonly found = new Map<Element, Found>();
  readonly frames: HTMLIFrameElement[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  private readonly labels = new Labels();
  private readonly slots = new Map<Element, Setting>();
  private readonly viewport = viewportRect();
  private section = "";
  private notices = 0;

  /** `adopted` are controls that look like none, but that someone has used. */
  constructor(private readonly adopted: Pick<WeakSet<Element>, "has">) {
    this.visitChildren(document, "", {});
  }

  private visitChildren(parent: ParentNode, path: string, setting: Setting, slotted = false): void {
    const counts: Record<string, number> = Object.create(null);
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      const tag = child.localName;
      counts[tag] = (counts[tag] ?? 0) + 1;
      if (this.found.size >= MOST_ELEMENTS || !isRendered(child, tag)) continue;
      const own = (slotted && child.assignedSlot && this.slots.get(child.assignedSlot)) || setting;
      const inherited = own === setting ? own : { ...own, shadowPath: setting.shadowPath };
      this.visit(child, tag, `${path}/${tag}[${counts[tag]}]`, inherited);
    }
  }

  private visit(element: Element, tag: string, xpath: string, outer: Setting): void {
    const role = roleOf(element, tag);
    const inner = this.enter(element, tag, role, xpath, outer);
    if (tag === "iframe" || tag === "frame") this.frames.push(element as HTMLIFrameElement);
    if (tag === "slot") this.slots.set(element, inner);
    // The options of a drop-down are not on the page, and what is in an editor is its value.
    if ((tag === "select" && role !== "listbox") || role === "textbox") return;

    const noticesBefore = this.notices;
    const shadow = shadowOf(element, tag);
    if (shadow) {
      this.shadowRoots.push(shadow);
      const host = element.id ? `${tag}#${element.id}` : tag;
      this.visitChildren(shadow, "", { ...inner, shadowPath: [...(outer.shadowPath ?? []), tidy(host)] });
    }
    this.visitChildren(element, xpath, inner, shadow !== null);
    // Of messages within messages, the innermost is the one to read.
    if (!inner.inControl && this.notices === noticesBefore && isNotice(element, role, Boolean(outer.row))) {
      this.addNotice(element, role, xpath, outer);
    }
  }

  /** Notes the element if it is of interest, and answers with the setting for those in it. */
  private enter(
    element: Element,
    tag: string,
    role: string | undefined,
    xpath: string,
    outer: Setting,
  ): Setting {
    if (isControlRole(role)) {
      if (!(tag === "input" && this.standIn(element))) this.add(element, role, xpath, outer, true);
      return outer.inControl ? outer : { ...outer, inControl: true };
    }
    if (isLandmarkRole(role)) return { ...outer, landmark: role };
    if (isDialogRole(role)) {
      const dialog = dialogName(element);
      const found = this.add(element, role, xpath, outer, false);
      if (found) found.facts.name = dialog;
      return { ...outer, dialog };
    }
    if (role === "heading" || tag === "legend" || tag === "caption") this.section = textOf(element);
    if (role === "heading") this.add(element, role, xpath, outer, false);
    if (element instanceof HTMLLabelElement && element.control && this.standIn(element.control) === element) {
      this.add(element.control, roleOf(element.control), xpath, outer, true, element);
    }
    const setting = role === "row" ? { ...outer, row: subjectOf(element) } : outer;
    const hand = !outer.inControl && hasHand(element);
    const invites = !outer.inControl && tag !== "body" && invitesPointer(element, hand, Boolean(outer.hand));
    if (invites || tag === "canvas" || this.adopted.has(element)) {
      this.add(element, role === "heading" ? role : undefined, xpath, setting, true);
    }
    return hand === Boolean(outer.hand) ? setting : { ...setting, hand };
  }

  private standIn(field: Element): Element | undefined {
    const labels = this.labels.of(field);
    if (labels.length === 0 || !field.matches("[type=checkbox], [type=radio], [type=file]")) return undefined;
    return isHiddenAway(field) ? labels.find((label) => label.checkVisibility()) : undefined;
  }

  private addNotice(element: Element, role: string | undefined, xpath: string, setting: Setting): void {
    if (this.found.has(element) || !textOf(element)) return;
    const failed = reportsFailure(element);
    const found = this.add(element, failed ? "alert" : (role ?? "status"), xpath, setting, false);
    if (found && failed) found.facts.state = { invalid: true };
    if (found) this.notices += 1;
  }

  private add(
    element: Element,
    role: string | undefined,
    xpath: string,
    setting: Setting,
    isControl: boolean,
    face = element,
  ): Found | undefined {
    const box = boxOf(face);
    if (!isShown(face, box) && !this.adopted.has(element)) return undefined;
    const name = nameOf(element, role, this.labels);
    const inView = intersection(box, this.viewport);
    const facts = {
      ref: refOf(element),
      tag: element.localName,
      role,
      name: name || undefined,
      attrs: attributesOf(element),
      nearby: (isControl && ((!name && wordsAround(element)) || this.section)) || undefined,
      xpath: xpath.slice(-1000),
      shadow_path: setting.shadowPath,
      landmark: setting.landmark,
      dialog: setting.dialog,
      row: setting.row?.() || undefined,
      state: isControl ? stateOf(element) : undefined,
      occluded: (isControl && !isEmpty(inView) && isOccluded(face, inView)) || undefined,
      rect_px: box,
    };
    const found = { element, face, facts, isControl };
    this.found.set(element, found);
    return found;
  }
}

function attributesOf(element: Element): Facts["attrs"] {
  let kept: Facts["attrs"];
  for (const name of element.getAttributeNames()) {
    const value = KEPT_ATTRIBUTES.test(name) && element.getAttribute(name);
    if (!value) continue;
    kept ??= {};
    kept[name] = name === "href" ? maskUrl(value) : tidy(value);
  }
  return kept;
}

/** What a table's row is about, worked out once and only if it has controls. */
function subjectOf(row: Element): () => string {
  let subject: string | undefined;
  const find = () => {
    if (row.parentElement?.localName === "thead" || row.querySelector("[role=columnheader]")) return "";
    const header = row.querySelector(":scope > th, [role=rowheader]");
    for (const cell of header ? [header, ...row.children] : row.children) {
      const text = textOf(cell);
      if (text) return text.slice(0, NEARBY_CHARS);
    }
    return "";
  };
  return () => (subject ??= find());
}

/** For a control with no name, the nearest words. */
function wordsAround(element: Element): string {
  let holder = parentOf(element);
  for (let level = 0; holder && level < 3; level++, holder = parentOf(holder)) {
    const text = textOf(holder);
    if (text) return text.slice(0, NEARBY_CHARS);
  }
  return "";
}
