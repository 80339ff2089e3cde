/** Reports which control the person means for a step, and what it looks like now and looked like when recorded. */
import { dataUrlOf, newId } from "../../shared/encoding";
import type { ActionSnapshot } from "../../shared/messages";
import type { DescribeControl, RecordedPicture } from "../../shared/protocol";
import { request } from "../base/rest";
import { state } from "../base/store";
import { maskScreenshot } from "../tabs/masking";
import { lastScannedPage } from "../tabs/pages";
import { captureControl } from "../tabs/screenshots";
import { followToTab } from "./observations";
import { queueReport } from "./reports";

// A screenshot fails if the page moves meanwhile. The person's next action waits behind each try.
const SCREENSHOT_ATTEMPTS = 2;
const MARKER_COLOUR = "#5b4bdb";

type Description = Pick<DescribeControl, "target" | "provenance" | "screenshot">;

export async function reportChosenControl(ref: string, step: number): Promise<void> {
  const execution = state.run?.view.execution;
  if (execution) await queueReport({ type: "run.choose", id: newId(), execution, step, ref });
}

export async function reportPointedControl(
  tab: number,
  snapshot: ActionSnapshot,
  step: number,
): Promise<void> {
  await followToTab(tab);
  const [execution, control] = [state.run?.view.execution, await describeWithoutScreenshot(tab, snapshot)];
  if (execution && control)
    await queueReport({ type: "run.point", id: newId(), execution, step, ...control });
}

export async function reportControlDescription(
  tab: number,
  snapshot: ActionSnapshot,
  step: number,
): Promise<void> {
  const { view } = state.run ?? {};
  if (state.run?.tab !== tab || view?.step?.number !== step || !view.step.describe) return;
  let control: Description | undefined;
  for (let shot = 0; shot < SCREENSHOT_ATTEMPTS && !control; shot++)
    control = await describeWithScreenshot(tab, snapshot).catch(() => undefined);
  control ??= await describeWithoutScreenshot(tab, snapshot);
  if (control)
    await queueReport({ type: "run.describe", id: newId(), execution: view.execution, step, ...control });
}

/** Return the current step's recorded screenshot, cropped and marked, as a data URL. */
export async function recordedPicture(): Promise<string | undefined> {
  const recorded = state.run?.view.step?.recorded;
  const response = recorded && (await request(recorded.path).catch(() => undefined));
  if (!recorded || !response?.ok) return undefined;
  return dataUrlOf(await cropAndMark(await createImageBitmap(await response.blob()), recorded));
}

async function describeWithScreenshot(
  tab: number,
  snapshot: ActionSnapshot,
): Promise<Description | undefined> {
  const { shot, target: seen } = (await captureControl(tab, snapshot)) ?? {};
  const target = seen && shot?.page.toPageTarget(seen, snapshot.layout.document);
  return shot && target && { target, ...(await maskScreenshot(shot, tab)) };
}

async function describeWithoutScreenshot(
  tab: number,
  { layout, target: seen }: ActionSnapshot,
): Promise<Description | undefined> {
  const page = lastScannedPage(tab, layout);
  const target = seen && page?.toPageTarget(seen, layout.document);
  return page && target && { target, provenance: await page.provenance(tab) };
}

function cropAndMark(image: ImageBitmap, { view: [left, top, width, height], marker }: RecordedPicture) {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("There is no canvas to draw the screenshot on.");
  context.translate(-left, -top);
  context.drawImage(image, 0, 0);
  if (marker) {
    Object.assign(context, { strokeStyle: MARKER_COLOUR, lineWidth: width / 120 });
    context.roundRect(...marker, width / 70);
    context.stroke();
  }
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}
