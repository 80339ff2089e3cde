/** One walk over a document for its visible controls, headings and messages. */
import type { Element as Facts } from "../../shared/protocol";
import { gatherSecrets } from "../privacy/secrets";
import { boxOf, editorAround, isHiddenAway, isShown } from "./boxes";
import { noteDialogText } from "./dialog-text";
import { type Found, factsOf, type Setting, settingWithin } from "./facts";
import { forgetLabels, labelsOf } from "./labels";
import { plainName, textOf, tidy } from "./names";
import { isNotice, reportsFailure } from "./notices";
import { tellTwinsApart } from "./records";
import {
  type Hand,
  handOver,
  invitesPointer,
  isControlRole,
  isDialogRole,
  isTextField,
  roleOf,
  standIns,
} from "./roles";
import { isRendered, lineageOf, placeOf, shadowOf } from "./tree";

const MOST_ELEMENTS = 20_000;
const MOST_UNMARKED = 5;
// Most of a large page is these. Asking whether one is hidden costs more than passing over it would save.
const SMALL = new Set(["a", "button", "input", "span", "td"]);
const NATIVE = new Set(["a", "button", "input", "select"]);

export class Survey {
  readonly found = new Map<Element, Found>();
  readonly frames: HTMLIFrameElement[] = [];
  readonly canvases: HTMLCanvasElement[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  private readonly slots = new Map<Element, Setting>();
  private readonly soughtTags: Set<string | undefined>;
  private section = "";
  private notices = 0;

  /** `sought` are controls that look like none, but that a step uses. */
  constructor(private readonly sought: Facts[] = []) {
    forgetLabels();
    gatherSecrets();
    this.soughtTags = new Set(sought.map(({ tag }) => tag));
    this.visitChildren(document, "", {}, undefined);
    for (const each of sought) if (!each.tag) this.addUnmarked(each);
    tellTwinsApart(this.found);
    noteDialogText(this.found);
  }

  /** The facts of any element, whether or not the walk took note of it. */
  describe(element: Element): Found {
    const known = this.found.get(element);
    if (known) return known;
    let [setting, xpath]: [Setting, string] = [{}, ""];
    for (const each of [...lineageOf(element)].reverse()) {
      if (each.parentNode instanceof ShadowRoot) setting = inShadowOf(each.parentNode.host, setting);
      xpath = `${each.parentElement ? xpath : ""}/${each.localName}[${placeOf(each)}]`;
      setting = settingWithin(each, roleOf(each), setting);
    }
    const role = roleOf(element);
    return factsOf(element, {
      role: isControlRole(role) ? role : undefined,
      xpath,
      setting,
      isControl: true,
    });
  }

  private visitChildren(
    parent: ParentNode,
    path: string,
    setting: Setting,
    hand: Hand,
    slotted = false,
  ): void {
    const counts: Record<string, number> = Object.create(null);
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      const tag = child.localName;
      counts[tag] = (counts[tag] ?? 0) + 1;
      if (this.found.size >= MOST_ELEMENTS || (!SMALL.has(tag) && !isRendered(child, tag))) continue;
      const ofSlot = slotted && child.assignedSlot && this.slots.get(child.assignedSlot);
      const own = ofSlot ? { ...ofSlot, shadowPath: setting.shadowPath } : setting;
      this.visit(child, tag, `${path}/${tag}[${counts[tag]}]`, own, hand);
    }
  }

  private visit(element: Element, tag: string, xpath: string, outer: Setting, outerHand: Hand): void {
    const role = roleOf(element, tag);
    const inner = settingWithin(element, role, outer);
    const first = element.firstElementChild;
    const onlyWraps = first && NATIVE.has(first.localName) && element.firstChild === element.lastChild;
    const hand = onlyWraps ? outerHand : inner.inControl ? undefined : handOver(element);
    if (isControlRole(role)) this.addControl(element, tag, role, xpath, outer);
    else
      this.consider(
        element,
        tag,
        role,
        xpath,
        inner,
        !inner.inControl && !onlyWraps && tag !== "body" && invitesPointer(element, hand, outerHand),
      );
    // The options of a drop-down are not on the page, and what is in an editor is its value.
    if ((tag === "select" && role !== "listbox") || role === "textbox") return;

    const noticesBefore = this.notices;
    const shadow = shadowOf(element, tag);
    if (shadow) {
      this.shadowRoots.push(shadow);
      this.visitChildren(shadow, "", inShadowOf(element, inner), hand);
    }
    if (first) this.visitChildren(element, xpath, inner, hand, shadow !== null);
    // Of messages within messages, the innermost is the one to read.
    if (!inner.inControl && this.notices === noticesBefore && isNotice(element, role, Boolean(outer.row))) {
      this.addNotice(element, role, xpath, outer);
    }
  }

  private addControl(
    element: Element,
    tag: string,
    role: string | undefined,
    xpath: string,
    setting: Setting,
  ): void {
    if (tag === "input" && labelStandingIn(element)) return;
    const editor = tag === "textarea" ? editorAround(element) : undefined;
    if (editor) standIns.set(editor, element);
    this.add(element, role, xpath, setting, true, editor);
  }

  private consider(
    element: Element,
    tag: string,
    role: string | undefined,
    xpath: string,
    setting: Setting,
    invites: boolean,
  ): void {
    if (tag === "iframe" || tag === "frame") this.frames.push(element as HTMLIFrameElement);
    if (tag === "slot") this.slots.set(element, setting);
    if (role === "heading" || tag === "legend" || tag === "caption") this.section = textOf(element);
    const field = tag === "label" && (element as HTMLLabelElement).control;
    if (tag === "canvas") this.canvases.push(element as HTMLCanvasElement);
    else if (field && labelStandingIn(field) === element)
      this.add(field, roleOf(field), xpath, setting, true, element);
    else if (isDialogRole(role)) this.add(element, role, xpath, setting, false);
    else if (invites || (this.soughtTags.has(tag) && this.isSought(element)))
      this.add(element, undefined, xpath, setting, true);
    else if (role === "heading") this.add(element, role, xpath, setting, false);
  }

  private isSought(element: Element): boolean {
    return this.sought.some(({ tag, name, selector }) => {
      if (tag !== element.localName) return false;
      if (selector && CSS.supports(`selector(${selector})`) && element.matches(selector)) return true;
      const isNamed = (each: Element) =>
        each.localName === tag && each.textContent.length < 1000 && plainName(each) === name;
      return Boolean(name) && isNamed(element) && ![...element.children].some(isNamed);
    });
  }

  /** What a check is about, known only by its words or its selector. */
  private addUnmarked({ text, selector }: Facts): void {
    const isUsable = selector && CSS.supports(`selector(${selector})`);
    const all = isUsable ? [...document.querySelectorAll(selector)] : text ? saying(text, document.body) : [];
    for (const element of all.slice(0, MOST_UNMARKED)) {
      if (!this.found.has(element) && isShown(element, boxOf(element)))
        this.found.set(element, { ...this.describe(element), isControl: !text });
    }
  }

  private addNotice(element: Element, role: string | undefined, xpath: string, setting: Setting): void {
    if (this.found.has(element) || !element.textContent.trim()) return;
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
    if (!isShown(face, box)) return undefined;
    const found = factsOf(element, { role, xpath, setting, isControl, face, box, section: this.section });
    this.found.set(element, found);
    return found;
  }
}

/** The innermost elements that show these words, other than fields. */
function saying(text: string, within: Element | null): Element[] {
  const says = within?.textContent.replace(/\s+/g, " ").toLowerCase().includes(text.toLowerCase());
  if (!(within && says && isRendered(within)) || isTextField(within) || within.localName === "select")
    return [];
  const parts = [...within.children].filter((each) =>
    each.textContent.toLowerCase().includes(text.toLowerCase()),
  );
  return parts.length > 0 ? parts.flatMap((each) => saying(text, each)) : [within];
}

function labelStandingIn(field: Element): Element | undefined {
  const labels = labelsOf(field);
  if (labels.length === 0 || !field.matches("[type=checkbox], [type=radio], [type=file]")) return undefined;
  return isHiddenAway(field) ? labels.find((label) => label.checkVisibility()) : undefined;
}

function inShadowOf(host: Element, setting: Setting): Setting {
  return {
    ...setting,
    shadowPath: [
      ...(setting.shadowPath ?? []),
      tidy(host.id ? `${host.localName}#${host.id}` : host.localName),
    ],
  };
}
