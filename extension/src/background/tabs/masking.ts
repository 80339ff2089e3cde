/** Paints over the private parts of a screenshot before it is stored or sent. */

import { dataUrlOf } from "../../shared/encoding";
import type { Point } from "../../shared/geometry";
import type { Provenance } from "../../shared/protocol";
import type { Shot } from "./screenshots";

// A flat colour, since blurred text can be recovered.
const MASK_COLOUR = "#c9c9d3";

/** Return the masked screenshot, with the provenance of exactly that image. */
export async function maskScreenshot(
  shot: Shot,
  tab: number,
): Promise<{ screenshot: string; provenance: Provenance }> {
  const [{ screenshot, size }, provenance] = await Promise.all([paintMasks(shot), shot.page.provenance(tab)]);
  return {
    screenshot,
    provenance: { ...provenance, crop_region: [...(provenance.viewport_origin ?? [0, 0]), ...size] },
  };
}

async function paintMasks({ image, masks, page }: Shot): Promise<{ screenshot: string; size: Point }> {
  const bitmap = await createImageBitmap(await (await fetch(image)).blob());
  const size: Point = [bitmap.width, bitmap.height];
  const canvas = new OffscreenCanvas(...size);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("There is no canvas to mask the screenshot on.");
  // The masks would miss on an image of another size than the viewport, as under device emulation.
  const ratio = page.top.pixelRatio;
  if (size.some((length, axis) => Math.abs(length / ratio - (page.top.viewport[axis] ?? 0)) > 2)) {
    throw new Error("The screenshot is not the size of the page.");
  }
  if (masks.length === 0) return { screenshot: image, size };
  context.drawImage(bitmap, 0, 0);
  context.fillStyle = MASK_COLOUR;
  context.scale(ratio, ratio);
  for (const mask of masks) context.fillRect(...mask);
  return {
    screenshot: await dataUrlOf(await canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 })),
    size,
  };
}
