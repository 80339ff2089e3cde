/** The buttons for "Connect", "Guide me" and in-app edits. They call the extension's bridge script. */

import type { BridgeAnswer, BridgeRequest } from "../../extension/src/shared/messages";
import { t } from "./i18n";
import { notify } from "./notices";
import { pageHeaders } from "./team";

const portal = document.querySelector<HTMLMetaElement>("meta[name=stepmark-portal]");
// In a browser that has just been opened, the bridge may come after the page.
const BRIDGE_WAIT_MS = 1000;

export function setUpExtensionButtons(): void {
  addEventListener("stepmark:bridge", showState);
  void showState();
  document.addEventListener("click", async ({ target }) => {
    const button =
      target instanceof Element &&
      target.closest("button[data-connect], button[data-guide], button[data-errand]");
    if (!(button instanceof HTMLButtonElement)) return;
    button.disabled = true;
    try {
      await connectAndAsk(requestOf(button.dataset));
    } catch (error) {
      notify(error instanceof Error ? error.message : String(error), "failure");
    }
    button.disabled = false;
  });
}

function requestOf({ guide, draft, errand }: DOMStringMap): BridgeRequest | undefined {
  if (errand) return { kind: "errand", errand: JSON.parse(errand) };
  return guide
    ? { kind: "guide", procedure: guide, draft: draft !== undefined, inputs: inputs() }
    : undefined;
}

async function connectAndAsk(request: BridgeRequest | undefined): Promise<void> {
  const current = await state();
  if (current === "missing") return location.assign(portal?.dataset.install ?? "/");
  if (current === "installed") {
    const response = await fetch(portal?.dataset.connect ?? "", { method: "POST", headers: pageHeaders() });
    if (!response.ok || response.redirected) throw new Error(t("Reload this page and try again."));
    await ask({ kind: "connect", token: (await response.json()).token });
  }
  const answer = request && (await ask(request));
  if (request?.kind === "errand") notify(t("Go on in Stepmark’s panel, beside the app."));
  if (answer?.page) location.assign(answer.page);
  else await showState();
}

/** Return the inputs that the reader has filled in on a procedure's page. */
function inputs(): Record<string, string> {
  const fields = document.querySelectorAll<HTMLInputElement>("[data-input]");
  return Object.fromEntries(Array.from(fields, ({ name, value }) => [name, value]));
}

async function state(): Promise<"missing" | "installed" | "connected"> {
  const answer = await ask({ kind: "identify" });
  if (!answer) return "missing";
  return answer.member === portal?.content ? "connected" : "installed";
}

async function showState(): Promise<void> {
  const parts = document.querySelectorAll<HTMLElement>("[data-extension]");
  if (parts.length === 0) return;
  const current = await state();
  if (current === "missing" && document.querySelector("[data-extension=missing][hidden]")) return;
  for (const part of parts) part.hidden = part.dataset.extension !== current;
}

/** Whether the bridge script is present. It cancels the probe synchronously, so a busy machine cannot hide it. */
async function hasBridge(): Promise<boolean> {
  const isAnswered = () => !dispatchEvent(new Event("stepmark:knock", { cancelable: true }));
  if (isAnswered()) return true;
  await new Promise((resolve) => setTimeout(resolve, BRIDGE_WAIT_MS));
  return isAnswered();
}

/** Send a request to the extension. Returns undefined if none is installed. */
async function ask(request: BridgeRequest): Promise<BridgeAnswer | undefined> {
  if (!(await hasBridge())) return undefined;
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<BridgeAnswer>) =>
      data.error ? reject(new Error(data.error)) : resolve(data);
    postMessage({ stepmarkRequest: request }, location.origin, [port2]);
  });
}
