/** Plays a recording's clips as one video, with each step's box and ripple drawn over it. */
import { t } from "./i18n";
import { notify } from "./notices";

// In seconds around a step: its box is shown before it, and its ripple after.
const [BOX_BEFORE, RIPPLE_AFTER, LEAD] = [1, 0.5, 0.1];
// The ripple's radius as a share of the video's width.
const RIPPLE_RADIUS = 1 / 25;

const timeOf = (part: HTMLElement | SVGElement) => Number(part.dataset.at);

export function setUpPlayer(player: HTMLElement): void {
  const [video, svg, slider] = [
    player.querySelector("video"),
    player.querySelector("svg"),
    player.querySelector("input"),
  ];
  const toggle = player.querySelector<HTMLButtonElement>("[data-play]");
  if (!video || !svg || !slider || !toggle) return;
  const [clips, marks] = [[...player.querySelectorAll("data")], [...svg.querySelectorAll("g")]];
  const steps = [...player.querySelectorAll<HTMLButtonElement>("ol button")];
  let [clip, loading]: [HTMLDataElement?, Promise<void>?] = [];
  let [isPlaying, generation] = [false, 0];

  const load = async (wanted: HTMLDataElement) => {
    const response = await fetch(wanted.value);
    if (!response.ok) throw new Error(t("The video could not be loaded. Reload this page."));
    const address = URL.createObjectURL(await response.blob());
    if (clip !== wanted) return URL.revokeObjectURL(address);
    URL.revokeObjectURL(video.src);
    video.src = address;
    svg.setAttribute("viewBox", `0 0 ${wanted.dataset.size}`);
  };

  const seek = async (seconds: number) => {
    const [wanted, own] = [clips.findLast((each) => timeOf(each) <= seconds) ?? clips[0], ++generation];
    if (!wanted) return;
    if (wanted !== clip) {
      clip = wanted;
      loading = load(wanted).catch((error) => notify(error.message, "failure"));
    }
    await loading;
    if (own !== generation) return;
    video.currentTime = Math.max(seconds - timeOf(wanted), 0);
    if (isPlaying) await video.play().catch(() => undefined);
  };

  const draw = () => {
    const now = (clip ? timeOf(clip) : 0) + video.currentTime;
    const current = marks.findLastIndex((each) => timeOf(each) <= now + 2 * LEAD);
    const coming = marks.findIndex((each) => now < timeOf(each));
    slider.valueAsNumber = now;
    for (const [at, mark] of marks.entries()) {
      const since = now - timeOf(mark);
      const hasRipple = since >= 0 && since < RIPPLE_AFTER;
      const isShown = hasRipple || (at === coming && since >= -BOX_BEFORE);
      mark.setAttribute("visibility", isShown ? "visible" : "hidden");
      const radius = hasRipple ? (since / RIPPLE_AFTER) * RIPPLE_RADIUS * video.videoWidth : 0;
      mark.querySelector("circle")?.setAttribute("r", String(radius));
      steps[at]?.setAttribute("aria-current", String(at === current));
    }
  };
  const animate = () => {
    draw();
    if (!video.paused) requestAnimationFrame(animate);
  };

  const setPlaying = (wanted: boolean) => {
    isPlaying = wanted;
    toggle.textContent = wanted ? t("Pause") : t("Play");
    if (!wanted) video.pause();
    else void seek(video.ended && clip === clips.at(-1) ? 0 : slider.valueAsNumber);
  };

  toggle.addEventListener("click", () => setPlaying(!isPlaying));
  slider.addEventListener("input", () => seek(slider.valueAsNumber));
  for (const step of steps) {
    step.addEventListener("click", () => {
      setPlaying(false);
      void seek(Number(step.value) - LEAD);
    });
  }
  video.addEventListener("play", animate);
  video.addEventListener("seeked", draw);
  video.addEventListener("error", () =>
    notify(t("This browser cannot play the video, or it is damaged."), "failure"),
  );
  video.addEventListener("ended", () => {
    const next = clip && clips[clips.indexOf(clip) + 1];
    if (next) void seek(timeOf(next));
    else setPlaying(false);
  });
  void seek(0);
}
