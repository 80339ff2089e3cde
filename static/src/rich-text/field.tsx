/** `<rich-text>`: a form field that edits a document. It takes the place of the text area inside it. */
import type { Editor } from "@tiptap/core";
import { render } from "preact";
import { type TextDocument, toEditor } from "./documents";
import { TextEditor } from "./text-editor";

// A page may have hundreds of fields. So many get their editors at once, and the rest a little later.
const AT_ONCE = 25;

/** The field that last had the focus. When the page draws it again, the new one takes over its caret. */
let focused: RichText | undefined;
let mounted = 0;

class RichText extends HTMLElement {
  private readonly input = Object.assign(document.createElement("input"), { type: "hidden" });
  private attributesOfText: Record<string, string> = {};
  private editor?: Editor;
  private hasChanged = false;
  /** The caret of the field that this one has replaced, which may have had more text. */
  private caret?: number;

  connectedCallback(): void {
    const area = this.querySelector("textarea");
    if (!area) return;
    const { name = "", label = "", document: value = "" } = this.dataset;
    this.attributesOfText = { id: area.id, "aria-label": label, "data-placeholder": area.placeholder };
    area.replaceWith(Object.assign(this.input, { name, value }));
    const replaced = focused?.attributesOfText.id === area.id ? focused : undefined;
    const takesFocus = Boolean(replaced?.contains(document.activeElement));
    [this.caret, this.hasChanged] = [replaced?.editor?.state.selection.head, replaced?.hasChanged ?? false];
    this.addEventListener("focusin", () => (focused = this));
    this.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.hasChanged || (relatedTarget instanceof Node && this.contains(relatedTarget))) return;
      this.hasChanged = false;
      this.input.dispatchEvent(new Event("change", { bubbles: true }));
    });
    this.addEventListener("restore", () => this.show(this.input.value));
    this.addEventListener("insert", (event) => {
      const text = (event as CustomEvent<string>).detail;
      const chain = this.editor?.chain();
      chain
        ?.focus(this.editor?.state.selection.from === 1 ? "end" : null)
        .insertContent({ type: "text", text })
        .run();
    });
    this.closest("form")?.addEventListener("reset", () => this.show(value));
    if (mounted === 0) queueMicrotask(() => (mounted = 0));
    const turn = replaced ? 0 : Math.floor(mounted++ / AT_ONCE);
    if (turn) setTimeout(() => this.isConnected && this.mount(), turn * 50);
    else this.mount();
    if (takesFocus) this.editor?.view.focus();
  }

  disconnectedCallback(): void {
    // A step that is moved is connected again at once.
    queueMicrotask(() => this.isConnected || (this.lastElementChild && render(null, this.lastElementChild)));
  }

  private mount(): void {
    const onChange = (changed: TextDocument) => {
      [this.input.value, this.hasChanged] = [JSON.stringify(changed), true];
      this.input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const onCreated = (editor: Editor) => {
      this.editor = editor;
      this.restoreCaret();
    };
    render(
      <TextEditor
        document={JSON.parse(this.input.value)}
        label={this.dataset.label ?? ""}
        attributes={this.attributesOfText}
        onChange={onChange}
        onCreated={onCreated}
      />,
      this.appendChild(document.createElement("div")),
    );
  }

  private show(value: string): void {
    this.input.value = value;
    this.editor?.commands.setContent(toEditor(JSON.parse(value)), { emitUpdate: false });
    this.restoreCaret();
  }

  private restoreCaret(): void {
    if (this.caret) this.editor?.commands.setTextSelection(this.caret);
  }
}

customElements.define("rich-text", RichText);
