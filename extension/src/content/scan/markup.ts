/** Sums up the parts of a control's markup that a translation leaves alone. Only checksums leave the page. */

const ICON = "[data-icon], svg, i[class], [class*=icon]";
const NAMES_AN_ICON = /icon[-_]\w/i;
const HOOK = /^(data-.+|on.+|aria-controls|value|ng-click|command)$/;
// Words for people have spaces, begin with a capital or are not ASCII. Names in code are none of these.
const CODE = /^[#.]?[a-z_$][\w$.:-]*/;

/** Return checksums of the control's icon and of what scripts know it by, joined by a dot. */
export function markupOf(element: Element, attributes: string[]): string | undefined {
  const hooks = attributes.flatMap((name) => (HOOK.test(name) ? hookOf(element, name) : []));
  // Where a component draws a bare control, its wrapper has the classes that tell it from its neighbours.
  if (element.parentElement?.childElementCount === 1)
    hooks.push(element.parentElement.getAttribute("class") ?? "");
  const sums = [checksum(element.firstElementChild ? iconOf(element) : ""), checksum(hooks.join())];
  return sums.some(Boolean) ? sums.join(".") : undefined;
}

function hookOf(element: Element, name: string): string[] {
  if (name === "value" && !element.matches("button, [type=checkbox], [type=radio]")) return [];
  const value = element.getAttribute(name) ?? "";
  const isScript = name.startsWith("on") || name === "ng-click";
  const code = CODE.exec(isScript ? value.replace(/^return /, "") : value)?.[0];
  return code && (isScript || code === value) ? [`${name}=${code}`] : [];
}

/** Return the icon in a control, and not a wrapper that only says that there is one. */
export function iconIn(control: Element): Element | null {
  const outer = control.querySelector(ICON);
  if (
    !outer?.firstElementChild ||
    outer.matches("[data-icon], svg") ||
    NAMES_AN_ICON.test(outer.getAttribute("class") ?? "")
  )
    return outer;
  const inner = iconIn(outer);
  return inner?.matches("[data-icon], [class], :has(use)") ? inner : outer;
}

function iconOf(control: Element): string {
  const icon = iconIn(control) ?? control.querySelector("img");
  if (!icon) return "";
  const picture = icon.querySelector("use")?.href.baseVal ?? icon.getAttribute("src") ?? "";
  const name = icon.getAttribute("data-icon") || icon.getAttribute("class");
  const shape = icon.querySelector("path")?.getAttribute("d") ?? "";
  return `${name} ${picture.replace(/\?.*|^.*\//g, "")} ${shape}`;
}

/** Return 12 bits of a hash that ignores numbers: enough to tell neighbours apart, too few to give a text away. */
function checksum(text: string): string {
  let sum = 0;
  for (const char of text.replace(/\d+/g, "0")) sum = (sum * 31 + char.charCodeAt(0)) % 4093;
  return text && sum.toString(36);
}
