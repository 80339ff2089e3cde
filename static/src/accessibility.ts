/** Label the fields in tables and make regions scrollable by keyboard, on pages that libraries draw. */
export function fixAccessibility(root: HTMLElement, scrolling: string): void {
  for (const region of root.querySelectorAll<HTMLElement>(scrolling)) region.tabIndex = 0;
  for (const field of root.querySelectorAll<HTMLInputElement>("td :is(input, select, textarea)")) {
    const name = field.name.split("-").at(-1) || field.closest("tr")?.dataset.paramName || "Value";
    if (!field.labels?.length) field.ariaLabel ??= name.replaceAll("_", " ");
  }
}
