/** Limits Tiptap's schema to what the stored document has. Pasted content is cut down to it too. */

import { type Editor, type Extensions, Node } from "@tiptap/core";
import { Code } from "@tiptap/extension-code";
import { Heading } from "@tiptap/extension-heading";
import { ListItem } from "@tiptap/extension-list";
import { Subscript } from "@tiptap/extension-subscript";
import { Superscript } from "@tiptap/extension-superscript";
import { Table, TableCell, TableHeader, TableRow } from "@tiptap/extension-table";
import type { Node as ProseNode } from "@tiptap/pm/model";
import { Plugin } from "@tiptap/pm/state";
import { StarterKit } from "@tiptap/starter-kit";
import { t } from "../i18n";

export const noChipInCode = () =>
  t("A code block is written exactly as it stands, so it cannot hold a value. Use inline code instead.");

export const isAddress = (href: string): boolean => /^(https?:\/\/[^/?#\s]|mailto:\S|tel:\S)\S*$/i.test(href);

export interface ReferenceOptions {
  /** Return a path's label, or undefined if the path is not available. */
  labelOf: (path: string) => string | undefined;
  refuse: (reason: string) => void;
}

export function extensionsFor(references?: ReferenceOptions): Extensions {
  const disabled = { underline: false, horizontalRule: false, trailingNode: false } as const;
  return [
    StarterKit.configure({
      ...disabled,
      code: false,
      heading: false,
      listItem: false,
      link: { openOnClick: false, autolink: false, isAllowedUri: isAddress },
    }),
    Code.extend({ excludes: "code" }),
    Superscript.extend({ excludes: "superscript subscript" }),
    Subscript.extend({ excludes: "superscript subscript" }),
    Heading.extend({ content: references ? "(text | reference)*" : "text*" }),
    ListItem.extend({ content: "block+" }),
    // Tiptap's own table has inline styles, which the Content Security Policy forbids.
    Table.extend({ renderHTML: () => ["table", ["tbody", 0]], addNodeView: undefined }).configure({
      View: null,
    }),
    TableRow,
    TableHeader.extend({ content: "paragraph+" }),
    TableCell.extend({ content: "paragraph+" }),
    ...(references ? [referenceNode(references)] : []),
  ];
}

export function insertReference(editor: Editor, path: string): boolean {
  const { state } = editor;
  if (state.selection.$from.parent.type.spec.code) return false;
  const chip = state.schema.nodeFromJSON({ type: "reference", attrs: { path } });
  editor.view.dispatch(state.tr.replaceSelectionWith(chip).scrollIntoView());
  editor.view.focus();
  return true;
}

function referenceNode({ labelOf, refuse }: ReferenceOptions): Node {
  return Node.create({
    name: "reference",
    group: "inline",
    inline: true,
    atom: true,
    addAttributes: () => ({ path: { rendered: false, parseHTML: (element) => element.dataset.path } }),
    parseHTML: () => [{ tag: "var[data-path]" }],
    renderHTML: ({ node: { attrs } }) => {
      const label = labelOf(attrs.path);
      const title = label ? attrs.path : t("This value is not available here.");
      return ["var", { "data-path": attrs.path, class: label ? "" : "unknown", title }, label ?? attrs.path];
    },
    renderText: ({ node: { attrs } }) => labelOf(attrs.path) ?? attrs.path,
    addProseMirrorPlugins: () => [keepChipsOutOfCode(() => refuse(noChipInCode()))],
  });
}

/** Refuse edits that put chips in a code block, where ProseMirror would drop them or paste their labels. */
function keepChipsOutOfCode(refuse: () => void): Plugin {
  const refusing = (isRefused: boolean) => {
    if (isRefused) refuse();
    return isRefused;
  };
  return new Plugin({
    filterTransaction(change) {
      if (!change.docChanged || change.getMeta("history$") || change.getMeta("paste")) return true;
      const [before, after] = [countContent(change.before), countContent(change.doc)];
      const isCoded = after.blocks > before.blocks || after.letters > before.letters;
      return !refusing(after.chips < before.chips && isCoded);
    },
    props: {
      handlePaste: ({ state }, { clipboardData }) =>
        refusing(
          Boolean(
            state.selection.$from.parent.type.spec.code &&
              clipboardData?.getData("text/html").includes("data-path="),
          ),
        ),
    },
  });
}

/** Count a document's chips, its code blocks and the letters in those. */
function countContent(doc: ProseNode): { chips: number; blocks: number; letters: number } {
  const counts = { chips: 0, blocks: 0, letters: 0 };
  doc.descendants(({ type, content }) => {
    if (type.name === "reference") counts.chips += 1;
    if (type.spec.code)
      Object.assign(counts, { blocks: counts.blocks + 1, letters: counts.letters + content.size });
  });
  return counts;
}
