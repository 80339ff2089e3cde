/** The API that `stepmark run` calls by name through the debugger of its own browser. No page can reach it. */

import { newId } from "../../shared/encoding";
import { mapPoint, type Point } from "../../shared/geometry";
import type { ButtonPress } from "../../shared/messages";
import type { RunView } from "../../shared/protocol";
import { sleep } from "../../shared/timing";
import { connect } from "../base/connection";
import { inEventOrder } from "../base/event-order";
import { currentStatus } from "../base/status";
import { pendingReports, type State, save, state } from "../base/store";
import { lastClicked } from "../run/acts";
import { openRun, pressButton } from "../run/lifecycle";
import { socket } from "../run/reports";
import { callInTab, findTab, sendToTab } from "../tabs/injection";
import { lastScannedPage } from "../tabs/pages";

const POLL_MS = 5;

export const runner = {
  connect: ({ server, token }: { server: string; token: string }) =>
    inEventOrder(() => connect(server, token, true)),

  /** Start or resume a run. With `inPlace`, it uses the active tab. */
  takeUp: ({
    question,
    standIn,
    inPlace,
  }: {
    question: Parameters<typeof openRun>[0];
    standIn?: State["standIn"];
    inPlace?: boolean;
  }) =>
    inEventOrder(async () => {
      await save({ standIn });
      const [tab] = inPlace ? await chrome.tabs.query({ active: true, windowType: "normal" }) : [];
      await openRun({ ...question, id: newId() }, tab?.id);
    }),

  /** Press one of the run's buttons, and wait until the server has the press. */
  async press(pressed: ButtonPress): Promise<void> {
    await inEventOrder(() => pressButton(pressed));
    for (
      let left = 1000;
      left > 0 && pendingReports.some(({ report }) => report.type === "run.press");
      left--
    )
      await sleep(POLL_MS);
  },

  /** Wait for a view newer than `revision`, or until the timeout, and return the current one. */
  async news({ revision, milliseconds }: { revision: number; milliseconds: number }) {
    const deadline = Date.now() + milliseconds;
    const isNewer = (view?: RunView) => !view || view.revision > revision;
    while (!isNewer(state.run?.view) && Date.now() < deadline) await sleep(POLL_MS);
    const { view, tab } = state.run ?? {};
    const url = (await findTab(tab))?.url;
    const problem = isNewer(view) ? undefined : (await currentStatus()).problem;
    return { view, url, problem, isCutOff: Boolean(view?.step) && !socket.isOpen };
  },

  /** Scroll to the step's control, focus it if it is a field, and return its point in the viewport. */
  present: () => pointOf(state.run?.view.step?.highlight),

  /** Return the point of the control that was clicked last, if that is still in sight. */
  lastClick: () => pointOf(lastClicked(), true),

  /** Make the page report what was typed, without waiting for a pause. */
  conclude: () => state.run?.tab !== undefined && callInTab(state.run.tab, "conclude"),
};

async function pointOf(ref: string | undefined, asItIs = false): Promise<Point | undefined> {
  const tab = state.run?.tab;
  if (!ref || tab === undefined) return undefined;
  const point = await sendToTab<Point>(tab, { type: "present", ref, asItIs }).catch(() => undefined);
  const part = lastScannedPage(tab)?.frameOf(ref.slice(0, ref.lastIndexOf(".")));
  return point && part ? mapPoint(point, part) : undefined;
}
