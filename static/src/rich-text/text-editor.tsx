/** A Tiptap editor for one document, with its toolbar. */

import { type ChainedCommands, type CommandProps, Editor } from "@tiptap/core";
import { useEffect, useLayoutEffect, useReducer, useRef } from "preact/hooks";
import { t } from "../i18n";
import { notify } from "../notices";
import { ToolButton } from "./buttons";
import { fromEditor, type TextDocument, toEditor } from "./documents";
import { extensionsFor, isAddress } from "./schema";

type Change = (chain: ChainedCommands) => ChainedCommands;

/** The toolbar's buttons, by the name of the mark or node that each toggles. */
const tools = (): Record<string, [label: string, icon: string, change: Change]> => ({
  bold: [t("Bold"), "bold", (chain) => chain.toggleBold()],
  italic: [t("Italic"), "italic", (chain) => chain.toggleItalic()],
  strike: [t("Strike out"), "strikethrough", (chain) => chain.toggleStrike()],
  superscript: [t("Superscript"), "superscript", (chain) => chain.toggleSuperscript()],
  code: [t("Inline code"), "code", (chain) => chain.toggleCode()],
  heading: [t("Heading"), "heading", (chain) => chain.command(joinLines).toggleHeading({ level: 2 })],
  bulletList: [t("Bullet list"), "list", (chain) => chain.toggleBulletList()],
  orderedList: [t("Numbered list"), "list-ordered", (chain) => chain.toggleOrderedList()],
  blockquote: [t("Quote"), "text-quote", (chain) => chain.toggleBlockquote()],
  codeBlock: [t("Code block"), "square-code", (chain) => chain.toggleCodeBlock()],
});
const NEW_TABLE: Change = (chain) => chain.insertTable({ rows: 3, cols: 2 });
/** The buttons that show while the caret is in a table. */
const tableTools = (): [label: string, icon: string, change: Change][] => [
  [t("Add a row"), "between-horizontal-start", (chain) => chain.addRowAfter()],
  [t("Add a column"), "between-vertical-start", (chain) => chain.addColumnAfter()],
  [t("Delete the row"), "fold-vertical", (chain) => chain.deleteRow()],
  [t("Delete the column"), "fold-horizontal", (chain) => chain.deleteColumn()],
  [t("Delete the table"), "grid-2x2-x", (chain) => chain.deleteTable()],
];

interface TextEditorProps {
  /** The initial document. */
  document: TextDocument;
  label: string;
  /** More attributes of the editable element. */
  attributes?: Record<string, string>;
  /** Without it, the text cannot hold references. */
  labelOf?: (path: string) => string | undefined;
  onChange: (document: TextDocument) => void;
  onCreated: (editor: Editor) => void;
}

export function TextEditor(props: TextEditorProps) {
  const [element, editor, latest] = [useRef<HTMLDivElement>(null), useRef<Editor>(null), useRef(props)];
  const [, redraw] = useReducer((count: number, _: null) => count + 1, 0);
  latest.current = props;
  useLayoutEffect(() => {
    const instance = new Editor({
      element: element.current,
      extensions: extensionsFor(
        props.labelOf && {
          labelOf: (path) => latest.current.labelOf?.(path),
          refuse: (reason) => notify(reason, "failure"),
        },
      ),
      content: toEditor(latest.current.document),
      // The Content Security Policy allows no style in a page.
      injectCSS: false,
      // The other input rules would take the stars out of 5 * 3 * 2.
      enableInputRules: ["heading", "bulletList", "orderedList", "blockquote", "codeBlock"],
      enablePasteRules: false,
      editorProps: {
        attributes: () => ({
          class: "prose",
          role: "textbox",
          "aria-multiline": "true",
          "aria-label": t("Text of {label}", { label: latest.current.label }),
          dir: "auto",
          ...latest.current.attributes,
        }),
      },
      onUpdate: () => latest.current.onChange(fromEditor(instance.getJSON())),
      onTransaction: () => redraw(null),
    });
    editor.current = instance;
    latest.current.onCreated(instance);
    return () => instance.destroy();
  }, []);
  useEffect(() => editor.current?.view.setProps({}), [props.label]);
  const apply = (change: Change) =>
    editor.current && change(editor.current.chain()).run() && editor.current.view.focus();
  return (
    <div class="writer">
      <div
        class="actions"
        role="toolbar"
        aria-label={props.labelOf ? t("Format {label}", { label: props.label }) : t("Format")}
        onMouseDown={(event) => event.preventDefault()}
      >
        {Object.entries(tools()).map(([name, [label, icon, change]]) => (
          <ToolButton
            key={name}
            icon={icon}
            label={label}
            isOn={editor.current?.isActive(name)}
            onClick={() => apply(change)}
          />
        ))}
        <ToolButton
          icon="link"
          label={t("Link")}
          isOn={editor.current?.isActive("link")}
          onClick={() => apply(promptForLink(editor.current))}
        />
        {(editor.current?.isActive("table") ? tableTools() : [[t("Table"), "table", NEW_TABLE] as const]).map(
          ([label, icon, change]) => (
            <ToolButton key={label} icon={icon} label={label} onClick={() => apply(change)} />
          ),
        )}
      </div>
      <div ref={element} />
    </div>
  );
}

function promptForLink(editor: Editor | null): Change {
  const href = prompt(
    t("The link’s address. Leave it empty for no link."),
    editor?.getAttributes("link").href,
  )?.trim();
  if (href === "") return (chain) => chain.extendMarkRange("link").unsetLink();
  if (href && isAddress(href) && editor?.state.selection.empty && !editor.isActive("link"))
    return (chain) =>
      chain.insertContent({ type: "text", text: href, marks: [{ type: "link", attrs: { href } }] });
  if (href && isAddress(href)) return (chain) => chain.extendMarkRange("link").setLink({ href });
  if (href) notify(t("A link begins with https://, http://, mailto: or tel:, and has no spaces."), "failure");
  return (chain) => chain;
}

/** Replace the selection's line breaks with spaces, since a heading has no breaks. */
function joinLines({ tr }: CommandProps): boolean {
  const { $from, $to } = tr.selection;
  tr.doc.nodesBetween($from.start(), $to.end(), ({ type }, at) => {
    if (type.name === "hardBreak") tr.insertText(" ", at, at + 1);
  });
  return true;
}
