import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { ScreenDiffer } from "../../extension/src/shared/screen-diff";

const elements = fc.array(
  fc.record({ name: fc.constantFrom("a", "b", "c", "d", "e") }, { noNullPrototype: true }),
);

test("the earlier screen and the difference make the later one", () => {
  fc.assert(
    fc.property(elements, elements, (first, second) => {
      const differences = new ScreenDiffer();
      differences.prepare("run", "1", { elements: first }).sent();
      const { parts } = differences.prepare("run", "2", { elements: second }).body.changes;
      assert.deepEqual(
        parts.flatMap((part) => (Array.isArray(part) ? first.slice(part[0], part[0] + part[1]) : part)),
        second,
      );
    }),
  );
});

test("a screen goes whole until the server has one of the same stream", () => {
  const differences = new ScreenDiffer();
  differences.prepare("one", "1", {});
  assert.equal(differences.prepare("one", "2", {}).body.changes, undefined);
  differences.prepare("one", "2", {}).sent();
  assert.equal(differences.prepare("other", "3", {}).body.changes, undefined);
});
