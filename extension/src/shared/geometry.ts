/** Points, rectangles, and transforms between frames. */
export type Point = [x: number, y: number];
export type Rect = [x: number, y: number, width: number, height: number];

/** How a frame's coordinates map onto its parent's. */
export interface FrameTransform {
  origin: Point;
  scale: Point;
  /** The visible part of the frame. */
  clip: Rect;
}

export const rectOf = ({ x, y, width, height }: DOMRectReadOnly): Rect => [x, y, width, height];
export const centre = ([x, y, width, height]: Rect): Point => [x + width / 2, y + height / 2];
export const isEmpty = ([, , width, height]: Rect): boolean => width <= 0 || height <= 0;
export const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const translate = ([x, y, width, height]: Rect, by: Point): Rect => [
  x + by[0],
  y + by[1],
  width,
  height,
];

export function inflate([x, y, width, height]: Rect, by: number): Rect {
  return [x - by, y - by, width + 2 * by, height + 2 * by];
}

export function intersection(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
  const [right, bottom] = [Math.min(a[0] + a[2], b[0] + b[2]), Math.min(a[1] + a[3], b[1] + b[3])];
  return [x, y, Math.max(right - x, 0), Math.max(bottom - y, 0)];
}

/** The smallest rectangle that holds both. */
export function boundingRect(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
  return [x, y, Math.max(a[0] + a[2], b[0] + b[2]) - x, Math.max(a[1] + a[3], b[1] + b[3]) - y];
}

export function mapRect([x, y, width, height]: Rect, { origin, scale }: FrameTransform): Rect {
  return [origin[0] + x * scale[0], origin[1] + y * scale[1], width * scale[0], height * scale[1]];
}

export function mapPoint(point: Point, transform: FrameTransform): Point {
  return centre(mapRect([...point, 0, 0], transform));
}

/** Return the transform of a frame within a frame. */
export function composeTransforms(inner: FrameTransform, outer: FrameTransform): FrameTransform {
  return {
    origin: mapPoint(inner.origin, outer),
    scale: [inner.scale[0] * outer.scale[0], inner.scale[1] * outer.scale[1]],
    clip: intersection(mapRect(inner.clip, outer), outer.clip),
  };
}

export function contains([x, y, width, height]: Rect, [pointX, pointY]: Point): boolean {
  return pointX >= x && pointX <= x + width && pointY >= y && pointY <= y + height;
}
