/** Scans a document in one walk for its visible controls, headings and messages. */
import type { Element as Facts } from "../../shared/protocol";
import { gatherSecrets } from "../privacy/secrets";
import { boxOf, editorAround, isHiddenAway, isShown } from "./boxes";
import { addDialogQuestions } from "./dialog-text";
import { type AncestorContext, contextWithin, factsOf, type ScannedElement } from "./facts";
import { clearLabelCache, labelsOf } from "./labels";
import { addListItemText } from "./list-items";
import { cleanText, plainName, textOf } from "./names";
import { isNotice, reportsFailure } from "./notices";
import {
  type CursorKind,
  cursorKindOf,
  hiddenFieldFor,
  isControlRole,
  isDialogRole,
  isTextField,
  looksInteractive,
  roleOf,
} from "./roles";
import { isRendered, nthOfType, selfAndAncestors, shadowOf } from "./tree";

const MAX_ELEMENTS = 20_000;
const MAX_UNMARKED = 5;
// These tags make up most of a large page. Testing whether one is hidden costs more than skipping it would save.
const SMALL = new Set(["a", "button", "input", "span", "td"]);
const NATIVE = new Set(["a", "button", "input", "select"]);

export class ElementScan {
  readonly elements = new Map<Element, ScannedElement>();
  readonly frames: HTMLIFrameElement[] = [];
  readonly canvases: HTMLCanvasElement[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  private readonly slots = new Map<Element, AncestorContext>();
  private readonly soughtTags: Set<string | undefined>;
  private section = "";
  private notices = 0;

  /** `sought` are elements that a step uses, to include even if they do not look like controls. */
  constructor(private readonly sought: Facts[] = []) {
    clearLabelCache();
    gatherSecrets();
    this.soughtTags = new Set(sought.map(({ tag }) => tag));
    this.visitChildren(document, "", {}, undefined);
    for (const each of sought) if (!each.tag) this.addUnmarked(each);
    addListItemText(this.elements, sought);
    addDialogQuestions(this.elements);
  }

  byRef(ref: string): ScannedElement | undefined {
    return [...this.elements.values()].find(({ facts }) => facts.ref === ref);
  }

  /** Return the facts of any element, whether or not the scan included it. */
  describe(element: Element): ScannedElement {
    const known = this.elements.get(element);
    if (known) return known;
    let [context, xpath]: [AncestorContext, string] = [{}, ""];
    for (const each of [...selfAndAncestors(element)].reverse()) {
      if (each.parentNode instanceof ShadowRoot) context = inShadowOf(each.parentNode.host, context);
      xpath = `${each.parentElement ? xpath : ""}/${each.localName}[${nthOfType(each)}]`;
      context = contextWithin(each, roleOf(each), context);
    }
    const role = roleOf(element);
    return factsOf(element, {
      role: isControlRole(role) ? role : undefined,
      xpath,
      context,
      isControl: true,
    });
  }

  private visitChildren(
    parent: ParentNode,
    path: string,
    context: AncestorContext,
    cursorKind: CursorKind,
    slotted = false,
  ): void {
    const counts: Record<string, number> = Object.create(null);
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      const tag = child.localName;
      counts[tag] = (counts[tag] ?? 0) + 1;
      if (this.elements.size >= MAX_ELEMENTS || (!SMALL.has(tag) && !isRendered(child, tag))) continue;
      const ofSlot = slotted && child.assignedSlot && this.slots.get(child.assignedSlot);
      const own = ofSlot ? { ...ofSlot, shadowPath: context.shadowPath } : context;
      this.visit(child, tag, `${path}/${tag}[${counts[tag]}]`, own, cursorKind);
    }
  }

  private visit(
    element: Element,
    tag: string,
    xpath: string,
    outer: AncestorContext,
    outerCursor: CursorKind,
  ): void {
    const role = roleOf(element, tag);
    const inner = contextWithin(element, role, outer);
    const first = element.firstElementChild;
    const onlyWraps = first && NATIVE.has(first.localName) && element.firstChild === element.lastChild;
    const cursorKind = onlyWraps ? outerCursor : inner.inControl ? undefined : cursorKindOf(element);
    if (isControlRole(role)) this.addControl(element, tag, role, xpath, outer);
    else
      this.visitNonControl(
        element,
        tag,
        role,
        xpath,
        inner,
        !inner.inControl &&
          !onlyWraps &&
          tag !== "body" &&
          looksInteractive(element, cursorKind, outerCursor),
      );
    // The options of a drop-down are not on the page, and what is in an editor is its value.
    if ((tag === "select" && role !== "listbox") || role === "textbox") return;

    const noticesBefore = this.notices;
    const shadow = shadowOf(element, tag);
    if (shadow) {
      this.shadowRoots.push(shadow);
      this.visitChildren(shadow, "", inShadowOf(element, inner), cursorKind);
    }
    if (first) this.visitChildren(element, xpath, inner, cursorKind, shadow !== null);
    // Of nested messages, only the innermost is added.
    if (!inner.inControl && this.notices === noticesBefore && isNotice(element, role, Boolean(outer.row))) {
      this.addNotice(element, role, xpath, outer);
    }
  }

  private addControl(
    element: Element,
    tag: string,
    role: string | undefined,
    xpath: string,
    context: AncestorContext,
  ): void {
    if (tag === "input" && labelShownInstead(element)) return;
    const editor = tag === "textarea" ? editorAround(element) : undefined;
    if (editor) hiddenFieldFor.set(editor, element);
    this.add(element, role, xpath, context, true, editor);
  }

  private visitNonControl(
    element: Element,
    tag: string,
    role: string | undefined,
    xpath: string,
    context: AncestorContext,
    isInteractive: boolean,
  ): void {
    if (tag === "iframe" || tag === "frame") this.frames.push(element as HTMLIFrameElement);
    if (tag === "slot") this.slots.set(element, context);
    if (role === "heading" || tag === "legend" || tag === "caption") this.section = textOf(element);
    const field = tag === "label" && (element as HTMLLabelElement).control;
    if (tag === "canvas") this.canvases.push(element as HTMLCanvasElement);
    else if (field && labelShownInstead(field) === element)
      this.add(field, roleOf(field), xpath, context, true, element);
    else if (isDialogRole(role)) this.add(element, role, xpath, context, false);
    else if (isInteractive || (this.soughtTags.has(tag) && this.isSought(element)))
      this.add(element, undefined, xpath, context, true);
    else if (role === "heading") this.add(element, role, xpath, context, false);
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

  /** Add the elements that a condition refers to only by text or selector. */
  private addUnmarked({ text, selector }: Facts): void {
    const isUsable = selector && CSS.supports(`selector(${selector})`);
    const all = isUsable
      ? [...document.querySelectorAll(selector)]
      : text
        ? elementsWithText(text, document.body)
        : [];
    for (const element of all.slice(0, MAX_UNMARKED)) {
      if (!this.elements.has(element) && isShown(element, boxOf(element)))
        this.elements.set(element, { ...this.describe(element), isControl: !text });
    }
  }

  private addNotice(
    element: Element,
    role: string | undefined,
    xpath: string,
    context: AncestorContext,
  ): void {
    if (this.elements.has(element) || !element.textContent.trim()) return;
    const failed = reportsFailure(element);
    const found = this.add(element, failed ? "alert" : (role ?? "status"), xpath, context, false);
    if (found && failed) found.facts.state = { invalid: true };
    if (found) this.notices += 1;
  }

  private add(
    element: Element,
    role: string | undefined,
    xpath: string,
    context: AncestorContext,
    isControl: boolean,
    rendered = element,
  ): ScannedElement | undefined {
    const box = boxOf(rendered);
    if (!isShown(rendered, box)) return undefined;
    const found = factsOf(element, { role, xpath, context, isControl, rendered, box, section: this.section });
    this.elements.set(element, found);
    return found;
  }
}

/** Return the innermost elements that show this text, other than fields. */
function elementsWithText(text: string, within: Element | null): Element[] {
  const says = within?.textContent.replace(/\s+/g, " ").toLowerCase().includes(text.toLowerCase());
  if (!(within && says && isRendered(within)) || isTextField(within) || within.localName === "select")
    return [];
  const parts = [...within.children].filter((each) =>
    each.textContent.toLowerCase().includes(text.toLowerCase()),
  );
  return parts.length > 0 ? parts.flatMap((each) => elementsWithText(text, each)) : [within];
}

function labelShownInstead(field: Element): Element | undefined {
  const labels = labelsOf(field);
  if (labels.length === 0 || !field.matches("[type=checkbox], [type=radio], [type=file]")) return undefined;
  return isHiddenAway(field) ? labels.find((label) => label.checkVisibility()) : undefined;
}

function inShadowOf(host: Element, context: AncestorContext): AncestorContext {
  return {
    ...context,
    shadowPath: [
      ...(context.shadowPath ?? []),
      cleanText(host.id ? `${host.localName}#${host.id}` : host.localName),
    ],
  };
}
