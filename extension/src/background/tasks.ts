/** The agent's tasks. Once one has begun, it is carried like any run. */
import { newId } from "../shared/ids";
import { press, queue, takeUp } from "./guidance";
import { account, api } from "./server";
import { state } from "./store";

export async function startTask(goal: string, tab: number): Promise<void> {
  const { origin } = new URL((await chrome.tabs.get(tab)).url ?? "");
  await takeUp({ type: "task.start", id: newId(), goal, url: origin }, tab);
}

/** Someone who tells it something wants it to go on. */
export async function remark(text: string): Promise<void> {
  const view = state.run?.view;
  if (!(view?.task && view.step)) return;
  await queue({ type: "task.remark", id: newId(), execution: view.execution, text });
  if (view.pilot?.status === "held") await press({ button: "auto" });
}

export async function saveTask(): Promise<void> {
  const { draft } = await api<{ draft: string }>(`tasks/${state.run?.view.execution}/save/`, {});
  await press({ button: "stop" });
  await chrome.tabs.create({ url: `${account().origin}/procedures/${draft}/edit/` });
}
