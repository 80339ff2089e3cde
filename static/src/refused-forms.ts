/** When the server sends a refused form back to its page, shows the reason in that form with what was typed. */
const KEY = "stepmark-form";
const TYPED =
  ":is(input, select, textarea)[name]:not([type=hidden], [type=password], [type=file], [autocomplete=one-time-code])";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Sent = { action: string | null; index: number; fields: [name: string, value: string][] };

const fieldsOf = (form: HTMLFormElement) =>
  [...form.elements].filter((each): each is Field => each.matches(TYPED));
const isTickable = (field: Field): field is HTMLInputElement =>
  field.type === "checkbox" || field.type === "radio";
const formsTo = (action: string | null) =>
  [...document.forms].filter((each) => each.getAttribute("action") === action);

export function setUpRefusedForms(): void {
  const sent = sessionStorage.getItem(KEY);
  const notice = document.querySelector("[data-refusal]");
  sessionStorage.removeItem(KEY);
  if (sent && notice) restore(JSON.parse(sent), notice);
  document.addEventListener("submit", ({ target: form, defaultPrevented }) => {
    if (defaultPrevented || !(form instanceof HTMLFormElement) || form.getAttribute("method") !== "post")
      return;
    const action = form.getAttribute("action");
    const filled = fieldsOf(form).filter((each) => !isTickable(each) || each.checked);
    const fields = filled.map(({ name, value }) => [name, value]);
    sessionStorage.setItem(KEY, JSON.stringify({ action, index: formsTo(action).indexOf(form), fields }));
  });
}

function restore({ action, index, fields }: Sent, notice: Element): void {
  const form = formsTo(action)[index];
  // A form that is only a button has no room for it.
  if (!form || fieldsOf(form).length === 0 || form.closest("[popover]")) return;
  for (const field of fieldsOf(form)) {
    const at = fields.findIndex(
      ([name, value]) => name === field.name && (!isTickable(field) || value === field.value),
    );
    const [, value] = (at < 0 ? undefined : fields.splice(at, 1)[0]) ?? [];
    if (isTickable(field)) field.checked = value !== undefined;
    else if (value !== undefined) field.value = value;
  }
  form.append(Object.assign(notice, { className: "error refusal", role: "alert" }));
  form.closest("details")?.setAttribute("open", "");
  notice.scrollIntoView({ block: "center" });
}
