/** Crop, arrows and text. Each is a row of fields, which dragging on the screenshot fills in. */
import { onClick } from "./clicks";
import { between, onDrag } from "./dragging";

// Of the crop's width, as core/screen/framing.py has them.
const [LINE, LETTERS] = [1 / 190, 1 / 34];
// In pixels. Anything smaller was a click.
const LEAST_DRAG = 16;

const fieldsOf = (row: Element) => [...row.querySelectorAll<HTMLInputElement>("[type=number]")];
const numbersOf = (row: Element) => fieldsOf(row).map((field) => field.valueAsNumber || 0);

export function markUp(form: HTMLFormElement): void {
  const [svg, rows] = [form.querySelector<SVGSVGElement>(".canvas svg"), form.querySelector(".marks")];
  const crop = rows?.firstElementChild;
  if (!svg || !rows || !crop) return;
  const { width, height } = svg.viewBox.baseVal;
  const draw = () => {
    const [, , across = width] = numbersOf(crop);
    const shapes = [...rows.querySelectorAll<HTMLElement>(".mark")].flatMap((row) => shapesOf(row, across));
    svg.querySelector("g")?.replaceChildren(...shapes);
  };
  const set = (row: Element, numbers: number[]) => {
    for (const [at, field] of fieldsOf(row).entries()) field.value = String(Math.round(numbers[at] ?? 0));
    draw();
  };

  form.addEventListener("input", draw);
  form.addEventListener("focusin", ({ target }) => choose((target as Element).closest(".mark")));
  onDrag(svg, (from, to) => {
    const row = rows.querySelector<HTMLElement>(".mark:has(:checked)");
    const [, , across = 0, down = 0] = between(from, to);
    if (row?.dataset.kind === "caption") set(row, to);
    else if (row === crop && Math.min(across, down) > LEAST_DRAG) set(crop, between(from, to));
    else if (row && row !== crop && Math.max(across, down) > LEAST_DRAG) set(row, [...from, ...to]);
  });
  onClick("[data-zoom]", ({ dataset }) => {
    const [left = 0, top = 0, across = 0, down = 0] = numbersOf(crop);
    const marker = svg.querySelector<SVGRectElement>(".marker")?.getBBox();
    const [x, y] = marker
      ? [marker.x + marker.width / 2, marker.y + marker.height / 2]
      : [left + across / 2, top + down / 2];
    const side = (middle: number, length: number, most: number): [number, number] => {
      const size = Math.min(Math.max(length * Number(dataset.zoom), LEAST_DRAG), most);
      return [Math.min(Math.max(middle - size / 2, 0), most - size), size];
    };
    const [[newLeft, newAcross], [newTop, newDown]] = [side(x, across, width), side(y, down, height)];
    set(crop, [newLeft, newTop, newAcross, newDown]);
  });
  onClick("[data-add]", ({ dataset }) => {
    const template = form.querySelector<HTMLTemplateElement>(`template[data-kind=${dataset.add}]`);
    const row = template?.content.firstElementChild?.cloneNode(true) as Element;
    const [left = 0, top = 0, across = 0, down = 0] = numbersOf(crop);
    set(
      rows.appendChild(row),
      [0.2, 0.4].flatMap((share) => [left + share * across, top + share * down]),
    );
    row.querySelector<HTMLElement>("input:not([type=radio])")?.focus({ preventScroll: true });
  });
  onClick("[data-remove]", (button) => {
    button.closest(".mark")?.remove();
    choose(crop);
    draw();
  });
  draw();

  function shapesOf(row: HTMLElement, across: number): SVGElement[] {
    const [a = 0, b = 0, c = 0, d = 0] = numbersOf(row);
    if (row === crop)
      return [
        shape("path", { class: "outside", d: `M0 0H${width}V${height}H0Z M${a} ${b}h${c}v${d}h${-c}Z` }),
      ];
    if (row.dataset.kind === "caption") {
      const text = shape("text", { x: a, y: b, "font-size": Math.max(8, across * LETTERS) });
      return [
        Object.assign(text, { textContent: row.querySelector<HTMLInputElement>("[name=text]")?.value }),
      ];
    }
    const [line, back] = [Math.max(2, across * LINE), Math.atan2(b - d, a - c)];
    const barb = (turn: number) => [
      c + 5 * line * Math.cos(back + turn),
      d + 5 * line * Math.sin(back + turn),
    ];
    const points = [a, b, c, d, ...barb(-0.5), c, d, ...barb(0.5)].join(" ");
    return [
      shape("polyline", { class: "arrow behind", points, "stroke-width": line + 4 }),
      shape("polyline", { class: "arrow", points, "stroke-width": line }),
    ];
  }
}

function choose(row: Element | null): void {
  const radio = row?.querySelector<HTMLInputElement>("[type=radio]");
  if (radio) radio.checked = true;
}

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
