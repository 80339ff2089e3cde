export type Point = [x: number, y: number];

/** Call `handle` during a drag on an SVG, with points in the image's own pixels and clamped to it. */
export function onDrag(svg: SVGSVGElement, handle: (from: Point, to: Point) => void): void {
  const inImage = ({ clientX, clientY }: PointerEvent): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    const { width, height } = svg.viewBox.baseVal;
    return [Math.round(Math.min(Math.max(x, 0), width)), Math.round(Math.min(Math.max(y, 0), height))];
  };
  svg.addEventListener("pointerdown", (down) => {
    const from = inImage(down);
    svg.setPointerCapture(down.pointerId);
    svg.onpointermove = (move) => handle(from, inImage(move));
    handle(from, from);
  });
  svg.addEventListener("lostpointercapture", () => {
    svg.onpointermove = null;
  });
}

export function rectBetween([left, top]: Point, [x, y]: Point): number[] {
  return [Math.min(left, x), Math.min(top, y), Math.abs(x - left), Math.abs(y - top)];
}
