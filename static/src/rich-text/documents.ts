/** Converts between the stored document, which composer/text/documents.py defines, and Tiptap's JSON. */
import type { JSONContent } from "@tiptap/core";

type Mark = (typeof STYLES)[number] | { type: "link"; href: string };
type Inline =
  | { type: "text"; text: string; marks: Mark[] }
  | { type: "reference"; path: string; marks: Mark[] }
  | { type: "break" };
type Block =
  | { type: "paragraph"; children: Inline[] }
  | { type: "heading"; level: number; children: Inline[] }
  | { type: "code_block"; language: string; text: string }
  | { type: "quote"; blocks: Block[] }
  | { type: "bullet_list"; items: Block[][] }
  | { type: "ordered_list"; start: number; numbering?: string; items: Block[][] }
  | { type: "table"; rows: Inline[][][] };
export interface TextDocument {
  version: 1;
  blocks: Block[];
}

export const EMPTY: TextDocument = { version: 1, blocks: [{ type: "paragraph", children: [] }] };
const STYLES = ["bold", "italic", "strike", "superscript", "subscript", "code"] as const;
const LANGUAGE = /^[\w+#.-]{0,40}$/;

export const toEditor = ({ blocks }: TextDocument): JSONContent => ({
  type: "doc",
  content: blocks.map(nodeOf),
});
export const fromEditor = (doc: JSONContent): TextDocument => ({ version: 1, blocks: blocksIn(doc) });

function nodeOf(block: Block): JSONContent {
  const itemOf = (blocks: Block[]) => ({ type: "listItem", content: blocks.map(nodeOf) });
  switch (block.type) {
    case "paragraph":
      return { type: "paragraph", content: block.children.map(inlineNodeOf) };
    case "heading":
      return { type: "heading", attrs: { level: block.level }, content: block.children.map(inlineNodeOf) };
    case "code_block": {
      const content = block.text ? [{ type: "text", text: block.text }] : [];
      return { type: "codeBlock", attrs: { language: block.language || null }, content };
    }
    case "quote":
      return { type: "blockquote", content: block.blocks.map(nodeOf) };
    case "bullet_list":
      return { type: "bulletList", content: block.items.map(itemOf) };
    case "ordered_list":
      return {
        type: "orderedList",
        attrs: { start: block.start, type: block.numbering ?? null },
        content: block.items.map(itemOf),
      };
    case "table":
      return { type: "table", content: block.rows.map(rowNodeOf) };
  }
}

const rowNodeOf = (cells: Inline[][], index: number): JSONContent => ({
  type: "tableRow",
  content: cells.map((children) => ({
    type: index ? "tableCell" : "tableHeader",
    content: [nodeOf({ type: "paragraph", children })],
  })),
});

function inlineNodeOf(inline: Inline): JSONContent {
  if (inline.type === "break") return { type: "hardBreak" };
  const marks = inline.marks.map((each) =>
    typeof each === "string" ? { type: each } : { type: "link", attrs: { href: each.href } },
  );
  return inline.type === "text"
    ? { type: "text", text: inline.text, marks }
    : { type: "reference", attrs: { path: inline.path }, marks };
}

const blocksIn = ({ content = [] }: JSONContent): Block[] => content.map(blockOf);

function blockOf(node: JSONContent): Block {
  const { attrs = {}, content = [] } = node;
  switch (node.type) {
    case "heading":
      return { type: "heading", level: attrs.level, children: content.map(inlineOf) };
    case "codeBlock": {
      const language = LANGUAGE.test(attrs.language ?? "") ? (attrs.language ?? "") : "";
      return { type: "code_block", language, text: content.map(({ text }) => text).join("") };
    }
    case "blockquote":
      return { type: "quote", blocks: blocksIn(node) };
    case "bulletList":
      return { type: "bullet_list", items: content.map(blocksIn) };
    case "orderedList":
      return {
        type: "ordered_list",
        start: attrs.start >= 0 ? attrs.start : 1,
        numbering: /^[aAiI]$/.test(attrs.type) ? attrs.type : undefined,
        items: content.map(blocksIn),
      };
    case "table":
      return { type: "table", rows: rowsOf(content) };
    default:
      return { type: "paragraph", children: content.map(inlineOf) };
  }
}

/** Return a table's cells as a full grid. A merged cell of a pasted table leaves empty ones beside it. */
function rowsOf(rows: JSONContent[]): Inline[][][] {
  const grid: Inline[][][] = rows.map(() => []);
  for (const [top, { content: cells = [] }] of rows.entries()) {
    let left = 0;
    for (const { attrs, content: lines = [] } of cells) {
      while (grid[top]?.[left]) left += 1;
      for (const row of grid.slice(top, top + (attrs?.rowspan ?? 1)))
        for (let across = 0; across < (attrs?.colspan ?? 1); across++) row[left + across] = [];
      const inlines = lines.flatMap(({ content = [] }) => [{ type: "hardBreak" }, ...content]).slice(1);
      grid[top]?.[left]?.push(...inlines.map(inlineOf));
    }
  }
  const length = Math.max(...grid.map((row) => row.length));
  return grid.map((row) => Array.from({ length }, (_, at) => row[at] ?? []));
}

function inlineOf({ type, text = "", attrs = {}, marks: given = [] }: JSONContent): Inline {
  if (type === "hardBreak") return { type: "break" };
  const href = given.find((each) => each.type === "link")?.attrs?.href;
  const marks: Mark[] = STYLES.filter((style) => given.some((each) => each.type === style));
  if (href) marks.push({ type: "link", href });
  return type === "text" ? { type, text, marks } : { type: "reference", path: attrs.path, marks };
}
