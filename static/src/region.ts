/** Fills in a region form's four numbers from a drag over the screenshot. They can also be typed. */
import { onDrag, rectBetween } from "./dragging";

const SIDES = ["x", "y", "width", "height"] as const;

export function setUpRegionPicker(form: HTMLFormElement): void {
  const [svg, mark] = [form.querySelector("svg"), form.querySelector("rect")];
  const fields = SIDES.map((name) => form.elements.namedItem(name) as HTMLInputElement);
  if (!svg || !mark) return;

  const draw = () => {
    for (const field of fields) mark.setAttribute(field.name, String(Math.max(field.valueAsNumber || 0, 0)));
  };

  form.addEventListener("input", draw);
  onDrag(svg, (from, to) => {
    for (const [side, field] of fields.entries()) field.value = String(rectBetween(from, to)[side]);
    draw();
  });
  svg.addEventListener("lostpointercapture", () =>
    fields[0]?.dispatchEvent(new Event("change", { bubbles: true })),
  );
  draw();
}
