/** Starts and steers the agent's tasks. Once started, a task is handled like any run. */

import type { Task } from "../../shared/api";
import { newId } from "../../shared/encoding";
import { t } from "../../shared/i18n";
import { secretsStatedIn } from "../../shared/private-text";
import { api, requireAccount } from "../base/rest";
import { state } from "../base/store";
import { loadTaskSecrets, saveTaskSecrets } from "../base/task-secrets";
import { openRun, pressButton } from "../run/lifecycle";
import { queueReport } from "../run/reports";

/** Start a task. The server gets only the names of its secrets, including any found in the goal's text. */
export async function startTask(text: string, given: Record<string, string>, tab: number): Promise<void> {
  const { origin } = new URL((await chrome.tabs.get(tab)).url ?? "");
  const found = secretsStatedIn(text).filter(
    (each) => !(/^\{\w+\}$/.test(each) || Object.values(given).includes(each)),
  );
  const secrets = { ...Object.fromEntries(found.map((each, at) => [`secret${at + 1}`, each])), ...given };
  const goal = replaceSecretsByNames(text, secrets);
  if (state.run?.view.step) throw new Error(t("Stop your run first."));
  await saveTaskSecrets(secrets);
  await openRun({ type: "task.start", id: newId(), goal, url: origin, secrets: Object.keys(secrets) }, tab);
}

/** Send the agent a message, and resume it if it was paused. */
export async function sendRemark(text: string): Promise<void> {
  const view = state.run?.view;
  if (!(view?.task && view.step)) return;
  await queueReport({
    type: "task.remark",
    id: newId(),
    execution: view.execution,
    text: replaceSecretsByNames(text, await loadTaskSecrets()),
  });
  if (view.pilot?.status === "held") await pressButton({ button: "auto" });
}

export async function saveTask(): Promise<void> {
  const { draft } = await api<Task>(`tasks/${state.run?.view.execution}/save/`, {});
  await pressButton({ button: "stop" });
  await chrome.tabs.create({ url: `${requireAccount().origin}/procedures/${draft}/edit/` });
}

function replaceSecretsByNames(text: string, secrets: Record<string, string>): string {
  return Object.entries(secrets).reduce((rest, [name, value]) => rest.replaceAll(value, `{${name}}`), text);
}
