/** Dragging over a screenshot fills in the form's four numbers, which can also be typed. */
const SIDES = ["x", "y", "width", "height"] as const;

export function markRegion(form: HTMLFormElement): void {
  const [svg, mark] = [form.querySelector("svg"), form.querySelector("rect")];
  const fields = SIDES.map((name) => form.elements.namedItem(name) as HTMLInputElement);
  if (!svg || !mark) return;

  const draw = () => {
    for (const field of fields) mark.setAttribute(field.name, String(Math.max(field.valueAsNumber || 0, 0)));
  };
  const inImage = ({ clientX, clientY }: PointerEvent): [number, number] => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM()?.inverse());
    const { width, height } = svg.viewBox.baseVal;
    return [Math.round(Math.min(Math.max(x, 0), width)), Math.round(Math.min(Math.max(y, 0), height))];
  };

  form.addEventListener("input", draw);
  svg.addEventListener("pointerdown", (down) => {
    const [left, top] = inImage(down);
    svg.setPointerCapture(down.pointerId);
    svg.onpointermove = (move) => {
      const [x, y] = inImage(move);
      const region = [Math.min(left, x), Math.min(top, y), Math.abs(x - left), Math.abs(y - top)];
      for (const [side, field] of fields.entries()) field.value = String(region[side]);
      draw();
    };
  });
  svg.addEventListener("lostpointercapture", () => {
    svg.onpointermove = null;
    fields[0]?.dispatchEvent(new Event("change", { bubbles: true }));
  });
  draw();
}
