/** Finds the point at which a drag is dropped. */
import { centre, type Point } from "../../shared/geometry";
import type { Act } from "../../shared/protocol";
import { boxOf, visiblePart } from "../scan/boxes";
import type { ElementScan } from "../scan/element-scan";
import { failed } from "./errors";
import { findControl, isInThisDocument } from "./verification";

export function dropPointFor({ destination, drop }: Act, scan: ElementScan): Point {
  if (!(destination && isInThisDocument(destination)))
    throw failed("A script cannot drag from one frame to another.");
  const { rendered } = findControl(destination, scan);
  const [x, y, width, height] = boxOf(rendered);
  const [left, top, seenWidth, seenHeight] = visiblePart(rendered, [x, y, width, height]);
  if (seenWidth <= 0 || seenHeight <= 0) throw failed("The place to drop it is out of view.");
  const [wantedX, wantedY] = drop ? [x + drop[0], y + drop[1]] : [Number.NaN, Number.NaN];
  const isInside =
    wantedX > left && wantedX < left + seenWidth && wantedY > top && wantedY < top + seenHeight;
  return isInside ? [wantedX, wantedY] : centre([left, top, seenWidth, seenHeight]);
}
