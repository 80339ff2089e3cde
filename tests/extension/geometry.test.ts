import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { TabPage } from "../../extension/src/background/tabs/pages";
import { composeTransforms, intersection, isEmpty, mapRect } from "../../extension/src/shared/geometry";

const offset = fc.integer({ min: -3000, max: 3000 });
const length = fc.integer({ min: 1, max: 2000 });
const rect = fc.tuple(offset, offset, length, length);
const scale = fc.constantFrom(0.5, 0.8, 1, 1.25, 2);
const frame = fc.record({ origin: fc.tuple(offset, offset), scale: fc.tuple(scale, scale), clip: rect });

const isNear = (a, b) => a.every((each, index) => Math.abs(each - b[index]) < 0.02);
const layout = (document, more) => ({
  document,
  viewport: [1200, 800],
  scroll: [0, 0],
  frames: [],
  masks: [],
  ...more,
});

test("a frame in a frame is the one placement after the other", () => {
  fc.assert(
    fc.property(rect, frame, frame, (box, inner, outer) =>
      isNear(mapRect(box, composeTransforms(inner, outer)), mapRect(mapRect(box, inner), outer)),
    ),
  );
});

test("no more of a nested frame is seen than of the frame around it", () => {
  fc.assert(
    fc.property(frame, frame, (inner, outer) => {
      const { clip } = composeTransforms(inner, outer);
      return isEmpty(clip) || isNear(intersection(clip, outer.clip), clip);
    }),
  );
});

test("a target in any chain of frames is placed in the scrolled top document", () => {
  fc.assert(
    fc.property(rect, fc.array(frame, { maxLength: 4 }), fc.tuple(offset, offset), (box, frames, scroll) => {
      const layouts = [...frames, undefined].map((each, depth) =>
        layout(`${depth}`, {
          isTop: depth === 0,
          scroll,
          frames: each ? [{ ...each, document: `${depth + 1}`, name: "f" }] : [],
        }),
      );
      const target = TabPage.of(layouts).toPageTarget({ dom: { rect_px: box } }, `${frames.length}`);
      const [x, y, width, height] = frames.reduceRight((inner, each) => mapRect(inner, each), box);
      return isNear(target.dom.rect_px, [x + scroll[0], y + scroll[1], width, height]);
    }),
  );
});

test("a frame that has not answered is masked whole", () => {
  const silent = { origin: [10, 20], scale: [1, 1], clip: [10, 20, 300, 200], name: "f" };
  assert.deepEqual(TabPage.of([layout("top", { isTop: true, frames: [silent] })]).masks, [
    [10, 20, 300, 200],
  ]);
});
