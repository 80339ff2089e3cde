/** Edits a screenshot's crop, arrows and text. Each is a row of fields, which dragging on the screenshot fills in. */
import { onClick } from "./clicks";
import { onDrag, rectBetween } from "./dragging";

// The line width and font size as shares of the crop's width, as in core/screen/framing.py.
const [LINE, LETTERS] = [1 / 190, 1 / 34];
// A drag of fewer pixels was a click.
const MIN_DRAG = 16;

const fieldsOf = (row: Element) => [...row.querySelectorAll<HTMLInputElement>("[type=number]")];
const numbersOf = (row: Element) => fieldsOf(row).map((field) => field.valueAsNumber || 0);

export function setUpMarkup(form: HTMLFormElement): void {
  const [svg, rows] = [form.querySelector<SVGSVGElement>(".canvas svg"), form.querySelector(".marks")];
  const crop = rows?.firstElementChild;
  if (!svg || !rows || !crop) return;
  const { width, height } = svg.viewBox.baseVal;
  const draw = () => {
    const [, , boxWidth = width] = numbersOf(crop);
    const shapes = [...rows.querySelectorAll<HTMLElement>(".mark")].flatMap((row) => shapesOf(row, boxWidth));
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
    const [, , boxWidth = 0, boxHeight = 0] = rectBetween(from, to);
    if (row?.dataset.kind === "caption") set(row, to);
    else if (row === crop && Math.min(boxWidth, boxHeight) > MIN_DRAG) set(crop, rectBetween(from, to));
    else if (row && row !== crop && Math.max(boxWidth, boxHeight) > MIN_DRAG) set(row, [...from, ...to]);
  });
  onClick("[data-zoom]", ({ dataset }) => {
    const [left = 0, top = 0, boxWidth = 0, boxHeight = 0] = numbersOf(crop);
    const marker = svg.querySelector<SVGRectElement>(".marker")?.getBBox();
    const [x, y] = marker
      ? [marker.x + marker.width / 2, marker.y + marker.height / 2]
      : [left + boxWidth / 2, top + boxHeight / 2];
    const side = (middle: number, length: number, limit: number): [number, number] => {
      const size = Math.min(Math.max(length * Number(dataset.zoom), MIN_DRAG), limit);
      return [Math.min(Math.max(middle - size / 2, 0), limit - size), size];
    };
    const [[newLeft, newWidth], [newTop, newHeight]] = [side(x, boxWidth, width), side(y, boxHeight, height)];
    set(crop, [newLeft, newTop, newWidth, newHeight]);
  });
  onClick("[data-add]", ({ dataset }) => {
    const template = form.querySelector<HTMLTemplateElement>(`template[data-kind=${dataset.add}]`);
    const row = template?.content.firstElementChild?.cloneNode(true) as Element;
    const [left = 0, top = 0, boxWidth = 0, boxHeight = 0] = numbersOf(crop);
    set(
      rows.appendChild(row),
      [0.2, 0.4].flatMap((share) => [left + share * boxWidth, top + share * boxHeight]),
    );
    row.querySelector<HTMLElement>("input:not([type=radio])")?.focus({ preventScroll: true });
  });
  onClick("[data-remove]", (button) => {
    button.closest(".mark")?.remove();
    choose(crop);
    draw();
  });
  draw();

  function shapesOf(row: HTMLElement, boxWidth: number): SVGElement[] {
    const [a = 0, b = 0, c = 0, d = 0] = numbersOf(row);
    if (row === crop)
      return [
        shape("path", { class: "outside", d: `M0 0H${width}V${height}H0Z M${a} ${b}h${c}v${d}h${-c}Z` }),
      ];
    if (row.dataset.kind === "caption") {
      const text = shape("text", { x: a, y: b, "font-size": Math.max(8, boxWidth * LETTERS) });
      return [
        Object.assign(text, { textContent: row.querySelector<HTMLInputElement>("[name=text]")?.value }),
      ];
    }
    const [line, back] = [Math.max(2, boxWidth * LINE), Math.atan2(b - d, a - c)];
    const arrowHead = (turn: number) => [
      c + 5 * line * Math.cos(back + turn),
      d + 5 * line * Math.sin(back + turn),
    ];
    const points = [a, b, c, d, ...arrowHead(-0.5), c, d, ...arrowHead(0.5)].join(" ");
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
