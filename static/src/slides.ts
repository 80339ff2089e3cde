/** Shows one step at a time. The URL names the step, so that a link can lead to a slide. */

import { onClick } from "./clicks";
import { t } from "./i18n";

const RIGHTWARDS = document.dir === "rtl" ? -1 : 1;
const SLIDE_KEYS: Record<string, number> = {
  ArrowLeft: -RIGHTWARDS,
  PageUp: -1,
  ArrowRight: RIGHTWARDS,
  PageDown: 1,
};

export function showSlides(deck: HTMLElement): void {
  const slides = [...deck.querySelectorAll(".steps > li")];
  const [progress, place] = [deck.querySelector("progress"), deck.querySelector("output")];
  let current = 0;
  const show = (index: number) => {
    current = Math.min(Math.max(index, 0), slides.length - 1);
    for (const [at, slide] of slides.entries()) slide.classList.toggle("current", at === current);
    if (progress) progress.value = current + 1;
    if (place) place.value = t("{number} of {total}", { number: current + 1, total: slides.length });
    history.replaceState(null, "", `#${slides[current]?.id}`);
  };
  onClick("[data-turn]", ({ dataset }) => show(current + Number(dataset.turn)));
  addEventListener("keydown", ({ key, target, altKey }) => {
    if (SLIDE_KEYS[key] && !altKey && !(target instanceof HTMLTextAreaElement))
      show(current + SLIDE_KEYS[key]);
  });
  show(slides.findIndex(({ id }) => `#${id}` === location.hash));
}
