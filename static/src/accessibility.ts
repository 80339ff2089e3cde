/** Label the fields in tables and make regions scrollable by keyboard, on pages that libraries draw. */
export function fixAccessibility(root: HTMLElement, scrolling: string): void {
  for (const region of root.querySelectorAll<HTMLElement>(scrolling)) region.tabIndex = 0;
  for (const field of root.querySelectorAll<HTMLInputElement>("td :is(input, select, textarea)")) {
    const name = field.name.split("-").at(-1) || field.closest("tr")?.dataset.paramName || "Value";
    if (!field.labels?.length)
      field.ariaLabel ??= (field.name && headingOf(field)) || name.replaceAll("_", " ");
  }
}

/** Return the heading of a field's column, which is in the reader's language. */
function headingOf(field: Element): string | undefined {
  const column = field.closest("td")?.cellIndex ?? -1;
  return field.closest("table")?.tHead?.rows[0]?.cells[column]?.textContent?.trim();
}
