/** Where a drag is let go. */
import { centre, type Point } from "../../shared/geometry";
import type { Act } from "../../shared/protocol";
import { boxOf, clipped } from "../page/boxes";
import type { Survey } from "../page/scan";
import { bind, isHere } from "./binding";
import { failed } from "./refusals";

export function dropFor({ destination, drop }: Act, survey: Survey): Point {
  if (!(destination && isHere(destination))) throw failed("A script cannot drag from one frame to another.");
  const { face } = bind(destination, survey);
  const [x, y, width, height] = boxOf(face);
  const [left, top, across, down] = clipped(face, [x, y, width, height]);
  if (across <= 0 || down <= 0) throw failed("Where it has to be dropped is out of sight.");
  const [wantedX, wantedY] = drop ? [x + drop[0], y + drop[1]] : [Number.NaN, Number.NaN];
  const isInside = wantedX > left && wantedX < left + across && wantedY > top && wantedY < top + down;
  return isInside ? [wantedX, wantedY] : centre([left, top, across, down]);
}
