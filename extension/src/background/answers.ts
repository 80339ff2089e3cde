/** What a run asks about a control that is in doubt: which one is meant, and what it looks like now. */
import { newId } from "../shared/ids";
import type { Moment } from "../shared/messages";
import type { DescribeControl, RecordedPicture } from "../shared/protocol";
import { shootControl } from "./camera";
import { dataUrlOf, develop } from "./darkroom";
import { followTo, queue } from "./guidance";
import { lastSeen } from "./pages";
import { request } from "./server";
import { state } from "./store";

// A shot fails if the page moves meanwhile. The person's next action waits behind each try.
const SHOTS = 2;
const MARKER = "#5b4bdb";

type Description = Pick<DescribeControl, "target" | "provenance" | "screenshot">;

export async function choose(ref: string, step: number): Promise<void> {
  const execution = state.run?.view.execution;
  if (execution) await queue({ type: "run.choose", id: newId(), execution, step, ref });
}

export async function point(tab: number, moment: Moment, step: number): Promise<void> {
  await followTo(tab);
  const [execution, control] = [state.run?.view.execution, await unpictured(tab, moment)];
  if (execution && control) await queue({ type: "run.point", id: newId(), execution, step, ...control });
}

export async function describe(tab: number, moment: Moment, step: number): Promise<void> {
  const { view } = state.run ?? {};
  if (state.run?.tab !== tab || view?.step?.number !== step || !view.step.describe) return;
  let control: Description | undefined;
  for (let shot = 0; shot < SHOTS && !control; shot++)
    control = await pictured(tab, moment).catch(() => undefined);
  control ??= await unpictured(tab, moment);
  if (control)
    await queue({ type: "run.describe", id: newId(), execution: view.execution, step, ...control });
}

/** The open step's control as it was recorded, as a data URL. */
export async function recordedPicture(): Promise<string | undefined> {
  const recorded = state.run?.view.step?.recorded;
  const response = recorded && (await request(recorded.path).catch(() => undefined));
  if (!recorded || !response?.ok) return undefined;
  return dataUrlOf(await marked(await createImageBitmap(await response.blob()), recorded));
}

async function pictured(tab: number, moment: Moment): Promise<Description | undefined> {
  const { shot, target: seen } = (await shootControl(tab, moment)) ?? {};
  const target = seen && shot?.page.placeTarget(seen, moment.layout.document);
  return shot && target && { target, ...(await develop(shot, tab)) };
}

async function unpictured(tab: number, { layout, target: seen }: Moment): Promise<Description | undefined> {
  const page = lastSeen(tab, layout);
  const target = seen && page?.placeTarget(seen, layout.document);
  return page && target && { target, provenance: await page.provenance(tab) };
}

function marked(image: ImageBitmap, { view: [left, top, width, height], marker }: RecordedPicture) {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("There is no canvas to draw the screenshot on.");
  context.translate(-left, -top);
  context.drawImage(image, 0, 0);
  if (marker) {
    Object.assign(context, { strokeStyle: MARKER, lineWidth: width / 120 });
    context.roundRect(...marker, width / 70);
    context.stroke();
  }
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.92 });
}
