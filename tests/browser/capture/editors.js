/** Real editors for the fixture pages. */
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
  return createElement("input", {
    ...attributes,
    value,
    onChange: (event) => setValue(event.target.value.toUpperCase()),
  });
}

function Draft() {
  const [editorState, onChange] = useState(() => DraftState.createEmpty());
  return createElement(Editor, { editorState, onChange, ariaLabel: "Notes" });
}

const editors = {
  react: () => createRoot(parent).render(createElement(Shouting)),
  draft: () => createRoot(parent).render(createElement(Draft)),
  prosemirror: () =>
    new EditorView(parent, {
      attributes,
      state: EditorState.create({ schema, plugins: [keymap(baseKeymap)] }),
    }),
  codemirror5: () => CodeMirror5(parent, { screenReaderLabel: "Notes" }).setSize(400, 80),
  codemirror6: () =>
    new CodeMirror6({ parent, extensions: [basicSetup, CodeMirror6.contentAttributes.of(attributes)] }),
};
editors[parent.dataset.kind]();
