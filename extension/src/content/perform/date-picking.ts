/** Picks a date in a field's calendar as a person does, since many pickers ignore or forbid typing. */
import { centre } from "../../shared/geometry";
import { boxOf } from "../scan/boxes";
import { type Calendar, calendarNear, fieldBeside } from "../scan/calendars";
import { type Day, languagesOf, pickedDates, readDays, readMonth } from "../scan/dates";
import { controlFor } from "../scan/roles";
import { rawValueOf } from "../scan/states";
import { selfAndAncestors } from "../scan/tree";
import { nextFrame } from "./actionability";
import { failed } from "./errors";
import { click } from "./mouse";

// Time for a picker to open, to turn its page or to write its field.
const REACTION_MS = 700;
// Enough to reach a date of birth one month at a time.
const MAX_TURNS = 1500;

/** Enters dates in one field. Create it before the field is clicked. */
export class DatePicker {
  private readonly languages: string[];
  private readonly days: Day[];
  /** A calendar that was on the page already, and so is not this field's. */
  private readonly unrelated?: Element;

  constructor(
    private readonly field: () => Element,
    private readonly text: string,
    private readonly shouldContinue: () => boolean,
  ) {
    this.languages = languagesOf(field());
    this.days = field().matches("input:is([type=text], :not([type]))") ? readDays(text, this.languages) : [];
    const isFocused = field().matches(":focus");
    this.unrelated = this.days.length > 0 && !isFocused ? calendarNear(field())?.popup : undefined;
  }

  /** Pick the date. Returns false if the text has to be typed. `maySave` rules out trying a second reading. */
  async pick(maySave: boolean): Promise<boolean> {
    const [isAmbiguous, canType] = [this.days.length > 1, !this.field().matches("[readonly]")];
    if (this.days.length === 0 || (isAmbiguous && maySave && canType) || !(await this.open())) return false;
    for (const day of isAmbiguous && maySave ? [] : this.days) {
      if (!((await this.open()) && (await this.turnTo(day.month)))) continue;
      if (await this.choose(day)) return true;
    }
    if (canType) return false;
    const doubt = "“{value}” may be two dates. Write it as year-month-day.";
    throw failed(isAmbiguous ? doubt : "The calendar does not offer “{value}”.", { value: this.text });
  }

  private get calendar(): Calendar | undefined {
    const found = calendarNear(this.field());
    return found?.popup === this.unrelated ? undefined : found;
  }

  /** Open the calendar: by the field, or by the button beside a field that takes no typing. */
  private async open(): Promise<boolean> {
    await nextFrame();
    if (this.calendar || !this.field().matches("[readonly]")) return this.calendar !== undefined;
    for (const opener of [undefined, this.field(), buttonBeside(this.field())]) {
      if (opener) await press(opener);
      if (await becomesTrue(() => this.calendar !== undefined)) return true;
    }
    return false;
  }

  private get month(): number | undefined {
    const { calendar } = this;
    return calendar && readMonth(headingOf(calendar), this.languages);
  }

  /** Turn the calendar's pages. What each arrow does is learnt by pressing it. */
  private async turnTo(wanted: number): Promise<boolean> {
    const moves = new Map<number, number>();
    for (let turn = 0; turn < MAX_TURNS && this.shouldContinue(); turn++) {
      const [shown, arrows] = [this.month, arrowsOf(this.calendar, this.languages)];
      // With no heading to read, the field's value will show whether it was the right month.
      if (shown === wanted || shown === undefined) return shown !== undefined || turn === 0;
      const gap = wanted - shown;
      const [known] = [...moves]
        .filter(([, move]) => move / gap > 0 && move / gap <= 1)
        .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
      const untried = [...arrows.keys()].filter((each) => !moves.has(each));
      const index = known?.[0] ?? (gap > 0 ? untried.at(-1) : untried[0]);
      const arrow = arrows[index ?? -1];
      if (index === undefined || !arrow) return false;
      await press(arrow);
      await becomesTrue(() => this.month !== shown && this.month !== undefined);
      moves.set(index, (this.month ?? shown) - shown);
    }
    return false;
  }

  /** Click the day, and return whether the field then holds the date that was asked for. */
  private async choose(day: Day): Promise<boolean> {
    const cell = this.calendar?.days[day.day - 1];
    if (!cell) return false;
    await press(cell);
    const held = () => rawValueOf(this.field()) ?? "";
    // “02.03.2031” and “02/03/2031” are most likely two days, so the field has to spell it as it was given.
    const spelling = (text: string) => text.replace(/\b0|\s/g, "");
    const isRight = () =>
      this.days.length > 1
        ? spelling(held()) === spelling(this.text)
        : readDays(held(), this.languages).some((each) => each.month === day.month && each.day === day.day);
    if (!(await becomesTrue(isRight))) return false;
    pickedDates.set(this.field(), { held: held(), given: this.text });
    return true;
  }
}

/** Return what stands above a calendar's days, with the values of any fields for the month and the year. */
function headingOf({ popup, days: [first] }: Calendar): string {
  const [walker, parts] = [document.createTreeWalker(popup), [] as string[]];
  for (let node = walker.nextNode(); node && node !== first; node = walker.nextNode()) {
    const holder = node instanceof Element ? node : node.parentElement;
    if (!holder?.checkVisibility() || holder.closest("option")) continue;
    parts.push((node instanceof Text ? node.data : node === holder && rawValueOf(holder)) || "");
  }
  return parts.join(" ").replace(/(\d) +(?=[年月년월])/g, "$1");
}

/** Return the controls above a calendar's days that name no month, year or day, from left to right. */
function arrowsOf(calendar: Calendar | undefined, languages: string[]): Element[] {
  const top = Math.min(...(calendar?.days ?? []).map((each) => boxOf(each)[1]));
  const isAbove = (each: Element) =>
    each.checkVisibility() && boxOf(each)[2] > 0 && centre(boxOf(each))[1] < top;
  const isArrow = (each: Element) =>
    !(each.matches("input, select") || each.querySelector("input, select") || /\d/.test(each.textContent)) &&
    readMonth(`${each.textContent} 2000`, languages) === undefined;
  const parts = [...(calendar?.popup.querySelectorAll("*") ?? [])].filter(isAbove);
  const controls = new Set(parts.flatMap((each) => (each.matches("a") ? each : (controlFor(each) ?? []))));
  return [...controls]
    .filter((each) => calendar?.popup.contains(each) && isAbove(each) && isArrow(each) && !submits(each))
    .sort((a, b) => boxOf(a)[0] - boxOf(b)[0]);
}

function buttonBeside(field: Element): Element | undefined {
  for (const holder of [...selfAndAncestors(field)].slice(1, 3)) {
    const controls = new Set([...holder.querySelectorAll("*")].flatMap((each) => controlFor(each) ?? []));
    const buttons = [...controls].filter((each) => each !== field && each.checkVisibility());
    if (buttons.length > 0) return buttons.length === 1 ? buttons.find(isOpenerOf(field)) : undefined;
  }
  return undefined;
}

// A button with words on it may do anything. A picker's has only an icon.
const isOpenerOf = (field: Element) => (button: Element) =>
  fieldBeside(button) === field && !submits(button) && !/\p{L}/u.test(button.textContent);

const submits = (control: Element) =>
  control instanceof HTMLButtonElement && control.type === "submit" && control.form !== null;

const press = (hit: Element) => click({ hit, point: centre(boxOf(hit)) });

async function becomesTrue(holds: () => boolean): Promise<boolean> {
  for (const deadline = performance.now() + REACTION_MS; !holds(); await nextFrame())
    if (performance.now() > deadline) return false;
  return true;
}
