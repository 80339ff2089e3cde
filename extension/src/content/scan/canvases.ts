/** Detects drawing on a canvas by sampling its pixels, since drawing causes no mutation. */
const SAMPLE_MS = 400;
const SAMPLE_PX = 96;
// A smaller canvas is a spinner or a sparkline.
const MIN_CANVAS_PX = 150;

export function watchCanvases(
  canvases: () => HTMLCanvasElement[],
  onDrawn: () => void,
  signal: AbortSignal,
): void {
  const last = new WeakMap<Element, number>();
  const timer = setInterval(() => {
    if (document.visibilityState !== "visible") return;
    for (const canvas of canvases()) {
      if (Math.min(canvas.clientWidth, canvas.clientHeight) < MIN_CANVAS_PX) continue;
      const [before, now] = [last.get(canvas), digestOf(canvas)];
      last.set(canvas, now);
      if (before !== undefined && before !== now) onDrawn();
    }
  }, SAMPLE_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** Hash a canvas's pixels. Returns 0 for one that an image from another origin has tainted. */
function digestOf(canvas: HTMLCanvasElement): number {
  const sample = new OffscreenCanvas(SAMPLE_PX, SAMPLE_PX).getContext("2d", { willReadFrequently: true });
  if (!sample) return 0;
  try {
    sample.imageSmoothingQuality = "medium";
    sample.drawImage(canvas, 0, 0, SAMPLE_PX, SAMPLE_PX);
    const pixels = new Int32Array(sample.getImageData(0, 0, SAMPLE_PX, SAMPLE_PX).data.buffer);
    return pixels.reduce((digest, pixel) => (Math.imul(digest, 31) + pixel) | 0, 0);
  } catch {
    return 0;
  }
}
