/** Reads the OpenAPI schema as JSON on standard input, and prints src/shared/api.ts. */
import { text } from "node:stream/consumers";
import { compile } from "json-schema-to-typescript";

/** The components that the extension uses. Of a large one, only the fields that it reads. */
const USED = {
  Batch: ["id", "title", "name", "status", "reason", "counts"],
  BatchDetail: "all",
  BatchReceipt: "all",
  Me: ["id", "email", "team", "language"],
  PatchedBatchChoicesRequest: "all",
  Procedure: ["id", "title", "site"],
  RecordedEvent: ["summary"],
  Recording: ["id"],
  RowVerdictRequest: "all",
  Site: ["origins", "capture", "mask_contacts", "masked_selectors"],
  Task: ["draft"],
};

// Descriptions are left out, so that rewording one does not change the types.
const { components } = JSON.parse(await text(process.stdin), (key, value) =>
  key === "description" && typeof value === "string" ? undefined : value,
);
for (const [name, schema] of Object.entries(components.schemas)) {
  const fields = USED[name];
  if (Array.isArray(fields))
    schema.properties = Object.fromEntries(fields.map((field) => [field, schema.properties[field] ?? false]));
  // The schema calls a field with a default optional, but a response always has it.
  if (schema.properties && !name.endsWith("Request")) schema.required = Object.keys(schema.properties);
  schema.title = name;
}
const anyOf = Object.keys(USED).map((name) => ({ $ref: `#/components/schemas/${name}` }));
const types = await compile({ anyOf, components }, "Api", {
  additionalProperties: false,
  ignoreMinAndMaxItems: true,
  bannerComment: "// Generated from the OpenAPI schema by `make protocol`. Do not edit.",
  style: { printWidth: 110 },
});
process.stdout.write(types);
