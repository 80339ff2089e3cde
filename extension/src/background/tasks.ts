/** The agent's tasks. Once one has begun, it is carried like any run. */
import { newId } from "../shared/ids";
import { secretsGivenIn } from "../shared/private-text";
import { press, queue, takeUp } from "./guidance";
import { account, api } from "./server";
import { state } from "./store";
import { keepSecrets, keptSecrets } from "./task-secrets";

/** The secrets stay here, and the server gets their names. One in the goal's own words becomes one of them. */
export async function startTask(words: string, given: Record<string, string>, tab: number): Promise<void> {
  const { origin } = new URL((await chrome.tabs.get(tab)).url ?? "");
  const found = secretsGivenIn(words).filter(
    (each) => !(/^\{\w+\}$/.test(each) || Object.values(given).includes(each)),
  );
  const secrets = { ...Object.fromEntries(found.map((each, at) => [`secret${at + 1}`, each])), ...given };
  const goal = withNames(words, secrets);
  if (state.run?.view.step) throw new Error("Stop your run first.");
  await keepSecrets(secrets);
  await takeUp({ type: "task.start", id: newId(), goal, url: origin, secrets: Object.keys(secrets) }, tab);
}

/** Someone who tells it something wants it to go on. */
export async function remark(text: string): Promise<void> {
  const view = state.run?.view;
  if (!(view?.task && view.step)) return;
  await queue({
    type: "task.remark",
    id: newId(),
    execution: view.execution,
    text: withNames(text, await keptSecrets()),
  });
  if (view.pilot?.status === "held") await press({ button: "auto" });
}

export async function saveTask(): Promise<void> {
  const { draft } = await api<{ draft: string }>(`tasks/${state.run?.view.execution}/save/`, {});
  await press({ button: "stop" });
  await chrome.tabs.create({ url: `${account().origin}/procedures/${draft}/edit/` });
}

function withNames(text: string, secrets: Record<string, string>): string {
  return Object.entries(secrets).reduce((rest, [name, value]) => rest.replaceAll(value, `{${name}}`), text);
}
