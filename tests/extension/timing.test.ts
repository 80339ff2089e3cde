import assert from "node:assert/strict";
import { test } from "node:test";
import { sleep } from "../../extension/src/shared/timing";

test("a time long past is no wait, though a browser's timer would wrap it round", (context) => {
  const timer = context.mock.method(globalThis, "setTimeout", () => 0);
  void sleep(-1.8e12);
  assert.equal(timer.mock.calls[0]?.arguments[1], 0);
});
