/** Takes each line's document through the editor's real schema, and prints what comes back. */
import { createInterface } from "node:readline";
import { getSchema } from "@tiptap/core";
import { fromEditor, toEditor } from "../../static/src/rich-text/documents";
import { extensionsFor } from "../../static/src/rich-text/schema";

const schema = getSchema(extensionsFor({ labelOf: () => undefined, refuse: () => undefined }));

createInterface({ input: process.stdin }).on("line", (line) => {
  try {
    const doc = schema.nodeFromJSON(toEditor(JSON.parse(line)));
    doc.check();
    console.log(JSON.stringify(fromEditor(doc.toJSON())));
  } catch (error) {
    console.log(JSON.stringify(String(error)));
  }
});
