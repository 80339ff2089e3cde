/** Runs only in the portal, and forwards its requests, such as "Connect" and "Guide me", to the background. */
import { askBackground, type BridgeAnswer, errorMessage } from "../shared/messages";

declare global {
  var stepmarkBridge: (() => boolean) | undefined;
}

// A script outlives the extension that injected it, as after an update.
const { runtime } = chrome;
const isAlive = () => Boolean(runtime.id);

if (!globalThis.stepmarkBridge?.()) {
  globalThis.stepmarkBridge = isAlive;
  addEventListener("stepmark:knock", (event) => isAlive() && event.preventDefault());
  addEventListener("message", async ({ source, data, ports: [port] }) => {
    if (source !== window || !data?.stepmarkRequest || !port || !isAlive()) return;
    const answer = askBackground<BridgeAnswer>({ from: "bridge", message: data.stepmarkRequest });
    port.postMessage(await answer.catch((error) => ({ error: errorMessage(error) })));
  });
  dispatchEvent(new Event("stepmark:bridge"));
}
