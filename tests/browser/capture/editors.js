/** Real editors for the fixture pages. `held()` is the text in the editor's own model. */
import { basicSetup, EditorView as CodeMirror6 } from "codemirror";
import CodeMirror5 from "codemirror5";
import "codemirror5/lib/codemirror.css";
import { EditorState as DraftState, Editor } from "draft-js";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";

const parent = document.getElementById("editor");
const attributes = { "aria-label": "Notes" };

function Shouting() {
  const [value, setValue] = useState("");
  window.held = () => value;
  return createElement("input", {
    ...attributes,
    value,
    onChange: (event) => setValue(event.target.value.toUpperCase()),
  });
}

function Draft() {
  const [editorState, onChange] = useState(() => DraftState.createEmpty());
  window.held = () => editorState.getCurrentContent().getPlainText();
  return createElement(Editor, { editorState, onChange, ariaLabel: "Notes" });
}

const editors = {
  react: () => createRoot(parent).render(createElement(Shouting)),
  draft: () => createRoot(parent).render(createElement(Draft)),
  prosemirror: () => {
    const state = EditorState.create({ schema, plugins: [keymap(baseKeymap)] });
    const view = new EditorView(parent, { attributes, state });
    window.held = () => view.state.doc.textBetween(0, view.state.doc.content.size, "\n");
  },
  codemirror5: () => {
    const editor = CodeMirror5(parent, { screenReaderLabel: "Notes" });
    editor.setSize(400, 80);
    window.held = () => editor.getValue();
  },
  codemirror6: () => {
    const extensions = [basicSetup, CodeMirror6.contentAttributes.of(attributes)];
    const view = new CodeMirror6({ parent, extensions });
    window.held = () => view.state.doc.toString();
  },
};
editors[parent.dataset.kind]();
