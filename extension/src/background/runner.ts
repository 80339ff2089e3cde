/** What `stepmark run` calls, through the debugger of a browser that it has started. No page can reach this. */
import { type Point, placedPoint } from "../shared/geometry";
import { newId } from "../shared/ids";
import type { Press } from "../shared/messages";
import type { RunView } from "../shared/protocol";
import { sleep } from "../shared/timing";
import { tell } from "./acting";
import { connect } from "./connection";
import { callIn } from "./duties";
import { press, takeUp } from "./guidance";
import { lastSeen } from "./pages";
import { inTurn } from "./requests";
import { currentStatus } from "./status";
import { type State, save, state, waiting } from "./store";

const POLL_MS = 5;

const runner = {
  connect: ({ server, token }: { server: string; token: string }) => inTurn(() => connect(server, token)),

  /** With `inPlace`, in the tab that is in front. */
  takeUp: ({
    question,
    standIn,
    inPlace,
  }: {
    question: Parameters<typeof takeUp>[0];
    standIn?: State["standIn"];
    inPlace?: boolean;
  }) =>
    inTurn(async () => {
      await save({ standIn });
      const [tab] = inPlace ? await chrome.tabs.query({ active: true, windowType: "normal" }) : [];
      await takeUp({ ...question, id: newId() }, tab?.id);
    }),

  /** Resolves once the server has had it. */
  async press(pressed: Press): Promise<void> {
    await inTurn(() => press(pressed));
    for (let left = 1000; left > 0 && waiting.some(({ report }) => report.type === "run.press"); left--)
      await sleep(POLL_MS);
  },

  /** As soon as there is a later view, or after so long. */
  async news({ revision, milliseconds }: { revision: number; milliseconds: number }) {
    const deadline = Date.now() + milliseconds;
    const isNews = (view?: RunView) => !view || view.revision > revision;
    while (!isNews(state.run?.view) && Date.now() < deadline) await sleep(POLL_MS);
    const { view, tab } = state.run ?? {};
    const url = tab === undefined ? undefined : (await chrome.tabs.get(tab).catch(() => undefined))?.url;
    return { view, url, problem: isNews(view) ? undefined : (await currentStatus()).problem };
  },

  /** Scrolls to the step's control, gives a field the focus, and says where it is in the viewport. */
  async present(): Promise<Point | undefined> {
    const [ref, tab] = [state.run?.view.step?.highlight, state.run?.tab];
    if (!ref || tab === undefined) return undefined;
    const point = await tell<Point>(tab, { type: "present", ref });
    const part = lastSeen(tab)?.partOf(ref.slice(0, ref.lastIndexOf(".")));
    return point && part ? placedPoint(point, part) : undefined;
  },

  /** Has the page report what was typed, without waiting for a pause. */
  conclude: () => state.run?.tab !== undefined && callIn(state.run.tab, "conclude"),
};

Object.assign(globalThis, { runner });
